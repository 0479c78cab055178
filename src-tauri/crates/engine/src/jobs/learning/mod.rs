//! A task while it is learned, from the first page to the saved route.

mod flow;
mod lines;
mod opening;
mod resuming;
mod saving;
mod state;
mod trying;

pub use state::Learning;
