//! Checks: `infer` makes one from what a step was seen to do, and `verify` holds a replay to it.

mod blocked;
mod file;
mod infer;
mod observed;
pub mod pattern;
mod question;
mod traffic;
mod value;
mod verify;

pub use blocked::{Need, blocked};
pub use file::{FILE_HEAD_BYTES, file_fault};
pub use infer::{Inferred, infer};
pub use observed::*;
pub use question::same_question;
pub use traffic::{Traffic, is_write, same_owner};
pub use value::{Arrival, holds, infer_arrival, value_is_ready};
pub use verify::{Fault, Verdict, verify};

#[cfg(test)]
mod tests;
