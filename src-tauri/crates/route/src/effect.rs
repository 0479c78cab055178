//! What a step was seen to cause. A step's effects are its check.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The method of a frame that is sent over a WebSocket.
pub const SOCKET: &str = "SOCKET";
/// The method of a GraphQL query, which only reads however it is sent.
pub const QUERY: &str = "QUERY";

pub fn is_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS" | QUERY)
}

/// In a `pattern`, `*` stands for a part that varies; in a `text`, `#` stands for a number and `#=` for the same again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Effect {
    /// The address changed.
    Address { pattern: String },
    /// A request was answered. `page` is true when the answer was a new document.
    Request {
        method: String,
        pattern: String,
        page: bool,
    },
    /// The new page has this main heading.
    Heading { text: String },
    /// A message appeared.
    Message { text: String },
    /// The browser asked this, and was told yes.
    Confirmation { text: String },
    /// A tab opened.
    Tab { pattern: String },
    /// A file came down.
    Download { extension: String },
    /// The file's first bytes were those of this kind, such as `pdf`.
    Content { format: String },
    /// The page redrew some part of itself.
    Changed,
    /// The control took this state, such as `expanded` or `checked`.
    State { name: String, on: bool },
    /// The page asked for no person, and showed no warning but those that the step tolerates.
    NoObjection,
    /// The field holds what the step put there.
    Holds,
    /// The value that is read comes with the answer to this request.
    FedBy { method: String, pattern: String },
    /// That answer holds the value.
    InAnswer,
    /// The value that is read is written late, over this text.
    Replaces { placeholder: String },
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address { pattern } => write!(f, "the address becomes {pattern}"),
            Self::Request {
                method, pattern, ..
            } if method == SOCKET => write!(f, "a frame is sent to {pattern}"),
            Self::Request {
                method, pattern, ..
            } => write!(f, "{method} {pattern} is answered"),
            Self::Heading { text } => write!(f, "the page is headed {text:?}"),
            Self::Message { text } => write!(f, "the message {text:?} appears"),
            Self::Confirmation { text } => write!(f, "the browser asks {text:?}"),
            Self::Tab { pattern } => write!(f, "a tab opens at {pattern}"),
            Self::Download { extension } if extension.is_empty() => {
                write!(f, "a file is downloaded")
            }
            Self::Download { extension } => {
                write!(f, "a {} file is downloaded", extension.to_uppercase())
            }
            Self::Content { format } => write!(f, "the file holds {}", format.to_uppercase()),
            Self::Changed => write!(f, "the page changes"),
            Self::State { name, on: true } => write!(f, "the control is {name}"),
            Self::State { name, on: false } => write!(f, "the control is not {name}"),
            Self::NoObjection => write!(f, "the page raises no objection"),
            Self::Holds => write!(f, "the field holds the value"),
            Self::FedBy { method, pattern } => {
                write!(f, "{method} {pattern} has brought the value")
            }
            Self::InAnswer => write!(f, "the answer holds the value"),
            Self::Replaces { .. } => write!(f, "the value has replaced what stood there first"),
        }
    }
}
