use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use waymark_api::{ApiError, Result};

use crate::link::{Link, Transport};
use crate::server::Server;

/// Serves MCP on standard input and output until the client closes them.
pub async fn serve_stdio() -> Result<()> {
    let link = Arc::new(Link::new(Transport::Stdio));
    // The engine starts while the client is still shaking hands. A failure is told by the first call.
    let starting = tokio::spawn({
        let link = link.clone();
        async move { link.client().await.is_ok() }
    });
    let served = match Server::new(link).serve(rmcp::transport::stdio()).await {
        Ok(running) => running
            .waiting()
            .await
            .map(drop)
            .map_err(|error| ApiError::internal(error.to_string())),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(ApiError::invalid(format!(
            "`waymark mcp` has to be started by an MCP client: {error}."
        ))),
    };
    // A `waymark stop` that follows would miss an engine that is only half started.
    let _ = starting.await;
    served
}
