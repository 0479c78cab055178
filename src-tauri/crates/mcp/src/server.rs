use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use waymark_api::{Api, ApiError, Call, ErrorCode, Origin, Reply, Result, Status, VERSION};

use crate::link::Link;
use crate::{arguments, tool};

/// Some clients give a tool 60 s.
const PATIENCE_MS: u64 = 45_000;

pub struct Server {
    link: Arc<Link>,
}

impl Server {
    pub fn new(link: Arc<Link>) -> Self {
        Self { link }
    }

    async fn run(&self, arguments: JsonObject) -> Result<Reply> {
        let call = Call {
            origin: Origin::Agent,
            patience_ms: Some(PATIENCE_MS),
            folder: std::env::current_dir().ok().map(|folder| folder.display().to_string()),
            ..arguments::read(arguments).map_err(ApiError::invalid)?
        };
        self.link.client().await?.call(call).await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("waymark", VERSION))
            .with_instructions(tool::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(vec![tool::definition()]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if request.name != tool::NAME {
            let message = format!("There is no tool {:?}. The one tool is {}.", request.name, tool::NAME);
            return Err(ErrorData::invalid_params(message, None));
        }
        let (status, text) = match self.run(request.arguments.unwrap_or_default()).await {
            Ok(reply) => (reply.status, reply.text),
            Err(error) => {
                // `error` promises that nothing was done, which a lost engine cannot.
                let status = if error.code == ErrorCode::Invalid { Status::Error } else { Status::Stopped };
                (status, format!("{}: {error}", status.word()))
            }
        };
        // Text only: some clients would send the model a structured copy as well.
        let content = vec![ContentBlock::text(text)];
        Ok(if status == Status::Error { CallToolResult::error(content) } else { CallToolResult::success(content) }
            .into())
    }
}
