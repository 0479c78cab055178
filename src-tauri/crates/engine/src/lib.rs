//! The engine of one home: it learns, replays and repairs routes, and answers the API.

mod agents;
mod batches;
mod browsers;
mod catalogue;
mod demo;
mod diagnosis;
mod driver;
mod engine;
mod jobs;
mod live;
mod log;
mod pictures;
mod schedules;
mod serve;
mod settings;
mod shared;
mod transfer;
mod uploads;

pub use diagnosis::browser_finding;
pub use engine::Engine;
pub use serve::serve;
pub use settings::Settings;
pub use shared::Shared;
pub use transfer::export_file;
