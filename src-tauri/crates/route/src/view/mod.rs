//! Page views: the page as an agent reads it, and the targets that it names in return.

mod layout;
mod outline;
mod prose;
mod refs;
mod render;
mod resolve;

pub use outline::{Kind, Node, NodeId, Outline};
pub use prose::part_of;
pub use refs::Refs;
pub use render::{BUDGET, Viewer};
pub use resolve::{resolve, resolve_with};

#[cfg(test)]
mod tests;
