//! What a route is, and every decision about one. Nothing here does IO or reads a clock.

mod effect;
mod fingerprint;
mod locator;
mod repair;
mod route;
mod step;

pub use effect::*;
pub use fingerprint::*;
pub use locator::*;
pub use repair::*;
pub use route::*;
pub use step::*;
