//! Schedules: routes that the engine runs by the clock.

mod clock;

mod firing;
mod notify;
mod registry;
mod times;

pub use clock::keep_time;
pub use firing::BeforeRun;
pub use registry::{Schedules, explain};
