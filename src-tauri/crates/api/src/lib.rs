//! The engine's one API. The command line, the MCP server and the studio are all its clients.

mod error;
mod operations;
mod types;

pub use error::*;
pub use operations::*;
pub use types::*;
