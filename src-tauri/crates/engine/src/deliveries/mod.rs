//! What leaves the engine after a run: news for notifiers, and rows for files. Each is stored, and tried until it arrives.

mod courier;
mod files;
pub mod news;
mod notifiers;
mod retries;
mod send;

pub use courier::keep_delivering;
pub use files::{add_waiting_rows, file_to_append_to, held_up, queue_rows};
pub use notifiers::{add_notifier, tell, tell_of_runs};
