//! A suite of route files: `plan` finds and chooses them, `runner` runs them, and `report` writes the files for CI.

mod callees;
mod case;
mod folder;
mod json;
mod merge;
mod plan;
pub mod report;
mod results;
mod runner;
mod shard;

pub use case::Case;
pub use folder::Folder;
pub use merge::merge;
pub use plan::{Choice, Plan};
pub use results::*;
pub use runner::{Runner, Tracing};
pub use shard::Shard;
