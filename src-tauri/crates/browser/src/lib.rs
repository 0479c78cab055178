//! Drives Chromium. It reports what it sees and sends the input that it is told to; it decides nothing
//! about routes, and has no timeouts that its caller's deadline does not bound.

mod authentication;
mod browser;
mod connection;
mod console;
mod context;
mod cookies;
mod detect;
mod document;
mod downloads;
mod element;
mod error;
mod events;
mod held;
mod inspect;
mod journal;
mod keyboard;
mod launch;
mod lists;
mod network;
mod observe;
mod person;
mod picture;
mod pointer;
mod process;
mod prose;
mod remote;
mod remote_input;
mod screencast;
mod window;

pub use authentication::Login;
pub use browser::Browser;
pub use console::Logged;
pub use context::{Context, Host, Logins};
pub use detect::find_browser;
pub use document::Document;
pub use element::*;
pub use error::{BrowserError, Result};
pub use held::Held;
pub use inspect::{Candidate, Found, Glance, Search};
pub use journal::{Questions, TabInfo};
pub use keyboard::Chord;
pub use launch::Launch;
pub use observe::Armed;
pub use person::{MenuOption, Part, Revealed};
pub use pointer::{Aim, AimFor, Landing, Point, Press};
pub use remote_input::{Mouse, Stroke};
pub use screencast::Still;
pub use window::Window;

/// The size of every tab, in CSS pixels.
pub const VIEWPORT: (u32, u32) = (1280, 800);

/// Milliseconds since the Unix epoch, as pages count them.
pub fn now() -> f64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0.0, |time| time.as_secs_f64() * 1000.0)
        + remote::clock_ahead_ms()
}
