use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;
use waymark_api::{
    Api, ApiError, Call, ErrorCode, Origin, Result, Search, Status, ToolName, VERSION,
};

use crate::PATIENCE_MS;
use crate::follow::Follower;
use crate::link::{Link, Transport};
use crate::tools::arguments::quote;
use crate::tools::{self, find, published, run, sign_in};

type Context = RequestContext<RoleServer>;

/// One client's session, or one request of a client that has none.
pub struct Server {
    link: Arc<Link>,
    ended: CancellationToken,
}

impl Server {
    pub fn new(link: Arc<Link>) -> Self {
        Self {
            link,
            ended: CancellationToken::new(),
        }
    }

    /// Nothing if there is no such tool.
    async fn answer(
        &self,
        tool: &str,
        arguments: JsonObject,
        context: &Context,
    ) -> Result<Option<(Status, String)>> {
        let call = match tool {
            run::NAME => run::read(arguments),
            sign_in::NAME => sign_in::read(arguments),
            find::NAME => {
                let words = find::read(arguments).map_err(ApiError::invalid)?;
                let found = self.link.client().await?.search(Search { words }).await?;
                return Ok(Some((Status::Ok, find::describe(&found))));
            }
            _ => {
                let client = self.link.client().await?;
                let found = client
                    .find_published(ToolName { tool: tool.into() })
                    .await?;
                let Some(found) = found else { return Ok(None) };
                published::read(&found, arguments)
            }
        };
        let call = Call {
            origin: Origin::Agent,
            patience_ms: Some(PATIENCE_MS),
            folder: self.folder(),
            secrets: waymark_api::Secrets::of_this_process(),
            ..call.map_err(ApiError::invalid)?
        };
        let client = self.link.client().await?;
        let reply = Follower::new(&client, &call)
            .send(context, self.cancellation(context))
            .await?;
        Ok(Some((reply.status, reply.text)))
    }

    /// Over HTTP the agent's working folder is unknown.
    fn folder(&self) -> Option<String> {
        let folder = std::env::current_dir()
            .ok()
            .filter(|_| matches!(self.link.transport, Transport::Stdio))?;
        Some(folder.display().to_string())
    }

    /// Resolves when the request has ended: true if the client took it back, false if the server is going away.
    async fn cancellation(&self, context: &Context) -> bool {
        context.ct.cancelled().await;
        match &self.link.transport {
            Transport::Stdio => !context.peer.is_transport_closed(),
            Transport::Http { closing, .. } => !closing.is_cancelled(),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.ended.cancel();
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_tool_list_changed()
                .build(),
        )
        .with_server_info(Implementation::new("waymark", VERSION))
        .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.link.tools().await))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let (status, text) = match self
            .answer(
                &request.name,
                request.arguments.unwrap_or_default(),
                &context,
            )
            .await
        {
            Ok(Some(answer)) => answer,
            Ok(None) => {
                let message = format!(
                    "There is no tool {}. {} runs any route.",
                    quote(&request.name),
                    run::NAME
                );
                return Err(ErrorData::invalid_params(message, None));
            }
            Err(error) => {
                // `error` promises that nothing was done, which a lost engine cannot.
                let status = if error.code == ErrorCode::Invalid {
                    Status::Error
                } else {
                    Status::Stopped
                };
                (status, format!("{}: {error}", status.word()))
            }
        };
        // Text only: some clients would send the model a structured copy as well.
        let content = vec![ContentBlock::text(text)];
        Ok(if status == Status::Error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }

    /// A client with a session hears of changes without asking.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.link.changes();
        tokio::spawn(self.ended.clone().run_until_cancelled_owned(async move {
            while changes.changed().await.is_ok()
                && context.peer.notify_tool_list_changed().await.is_ok()
            {}
        }));
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        // The SDK narrows it to the capabilities above.
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.link.changes();
        let announce = async {
            // Changes are seen only through a connection.
            let _ = self.link.client().await;
            while changes.changed().await.is_ok() {
                // It fails if the client has not asked for these.
                let _ = context.sink().notify_tool_list_changed().await;
            }
        };
        tokio::select! {
            () = announce => {}
            () = context.cancelled() => {}
        }
        Ok(())
    }
}
