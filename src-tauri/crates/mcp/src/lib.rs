//! The MCP server: it translates its tools into the engine's operations, and decides nothing.

mod follow;
mod http;
mod link;
mod openapi;
mod rest;
mod server;
pub mod setup;
mod stdio;
mod tools;

pub use http::HttpServer;
pub use stdio::serve_stdio;
pub use tools::find::describe as describe_found;

/// How long an agent's call waits for its run. Some clients give a tool 60 s.
pub const PATIENCE_MS: u64 = 45_000;
