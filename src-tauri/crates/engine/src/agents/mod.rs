//! What the engine keeps for agents besides their jobs.

mod calls;
mod offer;
mod run_of_call;
mod search;

pub use calls::RecentCalls;
pub use offer::{find_published, offer};
pub use run_of_call::is_run_of_call;
pub use search::search;
