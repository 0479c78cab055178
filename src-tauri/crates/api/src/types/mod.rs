//! What the operations take and give. Every `…_at` is in milliseconds since the Unix epoch.

mod agents;
mod batches;
mod call;
mod concerns;
mod deliveries;
mod engine;
mod live;
mod repairs;
mod routes;
mod runs;
mod schedules;
mod trace;
mod transfer;

pub use agents::*;
pub use batches::*;
pub use call::*;
pub use concerns::*;
pub use deliveries::*;
pub use engine::*;
pub use live::*;
pub use repairs::*;
pub use routes::*;
pub use runs::*;
pub use schedules::*;
pub use trace::*;
pub use transfer::*;
