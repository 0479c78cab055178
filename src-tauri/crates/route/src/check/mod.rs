//! Checks: `infer` makes one from what a step was seen to do, and `verify` holds a replay to it.

mod blocked;
mod file;
mod infer;
mod note;
mod observed;
mod page;
pub mod pattern;
mod question;
mod symptom;
mod traffic;
mod value;
mod verdict;
mod verify;

pub use blocked::blocked;
pub use file::{FILE_HEAD_BYTES, file_fault};
pub use infer::{Inferred, infer};
pub use note::{Note, NoteStyle};
pub use observed::*;
pub use page::PageReport;
pub use question::same_question;
pub use symptom::{Need, Symptom};
pub use traffic::{Traffic, is_write, same_owner};
pub use value::{Arrival, holds, infer_arrival, value_is_ready};
pub use verdict::{Fault, Ruling, Verdict};
pub use verify::verify;

#[cfg(test)]
mod tests;
