//! A run as a state machine: an [`Event`] goes in, and the next [`Command`] comes out. The engine carries each
//! command out in the browser and the database, and answers with what happened.

mod after_proof;
mod frame;
mod machine;
mod messages;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

pub use after_proof::Onward;
pub use frame::Frame;
pub use machine::Run;
pub use messages::*;
