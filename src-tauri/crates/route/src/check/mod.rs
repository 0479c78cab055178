//! Checks: `infer` makes one from what a step was seen to do, and `verify` holds a replay to it.

mod blocked;
mod file;
mod infer;
mod inspection;
mod learn_writes;
mod note;
mod observed;
mod page;
pub mod pattern;
mod question;
mod slowdown;
mod symptom;
mod traffic;
mod turned_down;
mod value;
mod verdict;
mod verify;

pub use blocked::blocked;
pub use file::{FILE_HEAD_BYTES, file_fault};
pub use infer::{Inferred, infer};
pub use inspection::{Breach, Inspection, Scrutiny};
pub use learn_writes::learn_writes;
pub use note::{Note, NoteStyle};
pub use observed::*;
pub use page::PageReport;
pub use question::same_question;
pub use slowdown::slowdown;
pub use symptom::{Need, Symptom};
pub use traffic::{Traffic, same_owner};
pub use turned_down::took_no_effect;
pub use value::{Arrival, Redraw, disbelief, feed_of, infer_arrival, is_in_answer, value_is_ready};
pub use verdict::{Fault, Ruling, Verdict};
pub use verify::{unmet_data, verify};

#[cfg(test)]
mod tests;
