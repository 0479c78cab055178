//! The process around the engine of one home: its socket, the HTTP endpoint, the login service, the demo's site and the log.

mod demo;
mod endpoint;
mod host;
mod log;
mod serve;
mod service;
mod upkeep;

pub use serve::serve;
