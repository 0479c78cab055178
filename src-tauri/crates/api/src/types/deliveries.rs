//! What the engine hands on after a run: news for a webhook or a command, and rows for a file.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Receiver {
    Webhook {
        url: String,
    },
    /// A line for the system's shell, which is started in `folder`.
    Command {
        line: String,
        folder: Option<String>,
    },
    /// A CSV or xlsx file that rows are added to.
    File {
        path: String,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    /// It broke, stopped, or waits for a person.
    #[default]
    Failure,
    /// A value differs from that of the last finished run with the same inputs and profile.
    Change,
    Always,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AddNotifier {
    pub route: String,
    pub on: Occasion,
    pub to: Receiver,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Notifier {
    pub id: i64,
    pub route: String,
    pub on: Occasion,
    pub to: Receiver,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    Waiting,
    Delivered,
    /// It has been given up, until a person has it tried again.
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Delivery {
    pub id: i64,
    pub route: String,
    pub to: Receiver,
    /// What it holds, in a few words.
    pub about: String,
    pub state: DeliveryState,
    pub tries: u32,
    /// Why its last try did not work.
    pub problem: Option<String>,
    pub made_at: i64,
    pub next_at: Option<i64>,
}

impl std::fmt::Display for Receiver {
    /// The rest of a webhook's address is often its key.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Webhook { url } => write!(
                f,
                "webhook at {}",
                waymark_route::site_of(url).unwrap_or_default()
            ),
            Self::Command { line, .. } => write!(f, "command {line}"),
            Self::File { path } => write!(f, "{path}"),
        }
    }
}
