//! Runs routes as tests. Each attempt has a browser context and a database of its own, so that it meets
//! no other and leaves the user's routes and history alone.

mod attempt;
mod browser;
mod passwords;
mod redact;
mod trace;

pub use browser::{Attempt, Test, TestBrowser};
pub use redact::Redactor;
