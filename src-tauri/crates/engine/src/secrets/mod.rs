//! Secrets: where they come from, where they may be typed, and how they are kept out of all else.

mod environment;
mod vault;

pub use environment::Environment;
pub use vault::Vault;
