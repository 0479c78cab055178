//! The engine of one home: it learns, replays and repairs routes, and answers the API.

mod agents;
mod alarm;
mod batches;
mod browsers;
mod catalogue;
mod codes;
mod deliveries;
mod diagnosis;
mod driver;
mod edits;
mod engine;
mod failure;
mod file_access;
mod jobs;
mod live;
mod pictures;
mod progress;
mod saving;
mod schedules;
mod secrets;
mod setback;
mod settings;
mod shared;
mod shared_repairs;
mod shell;
mod sites;
mod testing;
mod throwaway;
mod traces;
mod transfer;
mod unstored;

pub use diagnosis::browser_finding;
pub use engine::Engine;
pub use file_access::FolderUse;
pub use schedules::BeforeRun;
pub use settings::Settings;
pub use shared::Shared;
pub use testing::{Attempt, Redactor, Test, TestBrowser};
pub use traces::open_trace;
pub use transfer::export_file;
pub use waymark_store::{Recovery, recover};

/// In the local time zone.
pub fn today() -> jiff::civil::Date {
    jiff::ZonedDateTime::now().date()
}
