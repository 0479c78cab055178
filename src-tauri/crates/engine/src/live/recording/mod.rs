//! Recording: one task for each recording turns a person's input into steps, and watches their effects between inputs.

mod gesture;
mod keys;
mod late;
mod mouse;
mod recorder;
mod session;
mod watching;

pub use recorder::Recorder;
