//! The engine's one API. The command line, the MCP server and the studio are all its clients.

#[cfg(test)]
mod bindings;
mod client;
mod error;
mod files;
mod home;
mod launch;
mod operations;

mod server;
#[cfg(test)]
mod tests;
mod text;
mod types;
mod wire;

pub use client::{Client, Events};
pub use error::*;
pub use files::{Access, replace_file, save_csv};
pub use home::Home;
pub use launch::own_program;
pub use operations::*;
pub use server::{Listener, Presence, Responder, serve};
pub use text::{bytes_of, text_of};
pub use types::*;
pub use waymark_system::{private_file, private_folder, stop_signal};

/// The version of this build, which a client and its engine have to share.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
