//! Schedules: routes that the engine runs by the clock.

mod clock;
mod news;
mod notify;
mod registry;
mod times;

pub use clock::{BeforeRun, keep_time};
pub use registry::{Schedules, explain};
