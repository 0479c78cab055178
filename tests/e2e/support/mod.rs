//! What every end-to-end test needs: a site, and a Waymark to drive it.

pub mod office;
mod person;
#[cfg(target_os = "linux")]
pub mod processes;
mod stage;
mod until;
mod waymark;

pub use person::{Person, newest_run};
pub use stage::{Answer, Stage};
pub use until::until;
pub use waymark::{Task, Waymark, assert_reply, program};
