//! What the engine keeps for agents besides their jobs.

mod calls;
mod endpoint;
mod offer;
mod search;

pub use calls::RecentCalls;
pub use endpoint::EndpointHost;
pub use offer::offer;
pub use search::search;
