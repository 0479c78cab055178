//! Batches: a route, run once for each row of a file.

mod answer;
mod earlier;
mod plan;
mod registry;
mod repairs;
pub mod report;
mod work;

pub use registry::Batches;
