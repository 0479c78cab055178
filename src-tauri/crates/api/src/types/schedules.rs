//! Routes that the engine runs by the clock.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Inputs, RunState};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SaveSchedule {
    /// Absent: a new one.
    pub id: Option<i64>,
    pub route: String,
    /// A cron pattern, in local time.
    pub when: String,
    /// A relative date is worked out anew for each run.
    pub inputs: Inputs,
    pub profile: Option<String>,
    /// A time that was missed is left out. Otherwise one run makes up for all that were.
    pub skip_missed: bool,
    /// It rehearses the route, and sends nothing. Without inputs, it takes those of the last clean run each time.
    #[ts(as = "Option<bool>", optional)]
    pub rehearse: bool,
    /// The CSV or xlsx file that its values are added to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub append: Option<String>,
    /// It runs a batch of this file's rows that are not done yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub each: Option<String>,
    /// The folder that relative upload paths start from.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Schedule {
    pub id: i64,
    pub route: String,
    pub when: String,
    /// `when` as a sentence.
    pub when_in_words: String,
    pub inputs: Inputs,
    pub profile: String,
    pub skip_missed: bool,
    pub rehearse: bool,
    pub folder: Option<String>,
    /// The CSV or xlsx file that its values are added to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub append: Option<String>,
    /// It runs a batch of this file's rows that are not done yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub each: Option<String>,
    /// Absent while it is paused.
    pub next_at: Option<i64>,
    pub last: Option<Firing>,
}

/// What happened when a schedule was last due.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Firing {
    pub at: i64,
    pub state: RunState,
    /// Absent if no run began.
    pub run: Option<i64>,
    /// What a person should know: a failure, a repair or a changed value.
    pub news: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct PauseSchedule {
    pub id: i64,
    pub paused: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct When {
    pub when: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Times {
    pub in_words: String,
    pub next_at: Vec<i64>,
}

/// The entry that starts the engine when its user logs in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Service {
    pub installed: bool,
    pub file: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct SetService {
    pub installed: bool,
}
