//! The engine of one home: it learns, replays and repairs routes, and answers the API.

mod agents;
mod batches;
mod bench;
mod browsers;
mod catalogue;
mod diagnosis;
mod driver;
mod engine;
mod jobs;
mod live;
mod pictures;
mod schedules;
mod settings;
mod shared;
mod traces;
mod transfer;
mod uploads;

pub use bench::{Attempt, Bench, Redactor, Test};
pub use diagnosis::browser_finding;
pub use engine::Engine;
pub use schedules::BeforeRun;
pub use settings::Settings;
pub use shared::Shared;
pub use traces::open_trace;
pub use transfer::export_file;
pub use waymark_store::{Recovery, recover};

/// In the local time zone.
pub fn today() -> jiff::civil::Date {
    jiff::ZonedDateTime::now().date()
}
