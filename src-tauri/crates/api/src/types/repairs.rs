use serde::{Deserialize, Serialize};
use ts_rs::TS;
use waymark_route::{Change, Policy, Stakes};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// The engine, with no model.
    Waymark,
    Agent,
    Person,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RepairState {
    Pending,
    Approved,
    Rejected,
    /// A later repair or edit of the same step took its place.
    Superseded,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Repair {
    pub id: i64,
    /// The route's name.
    pub route: String,
    pub task: String,
    /// The step's place in the route, from 1.
    pub step: u32,
    pub state: RepairState,
    pub change: Change,
    /// `change.before` and `change.after` as step lines.
    pub before_line: String,
    pub after_line: Option<String>,
    /// Why this control or check was chosen.
    pub reason: String,
    /// What the old and the new control have in common, and what not, in words.
    pub agrees: Vec<String>,
    pub differs: Vec<String>,
    pub author: Author,
    /// What the check saw, in words. Absent if the repair has not been tried.
    pub check_result: Option<String>,
    pub before_picture: Option<i64>,
    pub after_picture: Option<i64>,
    /// Runs that used it and reached their end.
    pub clean_runs: u32,
    pub run: Option<i64>,
    pub made_at: i64,
    pub decided_at: Option<i64>,
    /// The repair of the same control in another route, which this one is a copy of.
    pub shared_from: Option<i64>,
    /// The other pending repairs of that control.
    pub shared_with: Vec<SharedRepair>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SharedRepair {
    pub id: i64,
    pub route: String,
    pub step: u32,
}

impl Repair {
    /// Whether a run may use it while it is pending. Nobody has seen a copy at work in its own route, so it may not write.
    pub fn is_usable(&self, policy: Policy) -> bool {
        self.change.usable_while_pending(policy)
            && (self.shared_from.is_none() || self.change.before.stakes() == Stakes::Reads)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ApproveRepairs {
    pub ids: Vec<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ListRepairs {
    pub route: Option<String>,
    /// Also those that are no longer pending.
    pub all: bool,
}
