//! Drives Chromium. It reports what it sees and sends the input that it is told to; it decides nothing
//! about routes, and has no timeouts that its caller's deadline does not bound.

mod answers;
mod authentication;
mod browser;
mod clock;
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
mod interception;
mod journal;
mod keyboard;
mod launch;
mod lists;
mod network;
mod network_event;
mod observe;
mod person;
mod picture;
mod pointer;
mod process;
mod profile_copy;
mod prose;
mod remote;
mod remote_input;
mod screencast;
mod socket_hook;
mod sockets;
mod still;
mod timers;
mod window;
mod wire_events;
mod write_guard;

pub use authentication::Login;
pub use browser::Browser;
pub use clock::now;
pub use console::Logged;
pub use context::{Context, Host, Logins};
pub use detect::find_browser;
pub use document::Document;

pub use element::*;
pub use error::{BrowserError, Result};
pub use inspect::{Candidate, Found, Glance, Search};
pub use journal::{Held, Questions, TabInfo};
pub use keyboard::Chord;
pub use launch::{Launch, VIEWPORT};
pub use observe::Armed;
pub use person::{MenuOption, Part, Revealed};
pub use pointer::{Aim, AimFor, Landing, Point, Press};
pub use profile_copy::copy_profile;
pub use remote_input::{Mouse, Stroke};
pub use still::Still;
pub use timers::Timers;
pub use window::Window;
pub use write_guard::WriteGuard;
