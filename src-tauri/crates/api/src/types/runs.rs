use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Inputs, Origin, Setback, Values};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Running,
    Paused,
    Done,
    /// A dry run or a rehearsal came as far as it may.
    Rehearsed,
    Broken,
    Stopped,
    Waiting,
}

impl RunState {
    /// It rests at a step, and may go on from there.
    pub fn stands_still(self) -> bool {
        matches!(self, Self::Paused | Self::Broken | Self::Waiting)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunSummary {
    pub id: i64,
    pub route_id: i64,
    pub route: String,
    pub task: String,
    pub site: String,
    pub version: u32,
    pub profile: String,
    pub origin: Origin,
    pub state: RunState,
    /// Why it did not reach its end, in a sentence.
    pub cause: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub setback: Option<Box<Setback>>,
    pub started_at: i64,
    /// Absent while it is going.
    pub took_ms: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RunDetail {
    #[serde(flatten)]
    pub summary: RunSummary,
    pub inputs: Inputs,
    #[ts(type = "Record<string, unknown>")]
    pub values: Values,
    /// The names in `values` that are paths of downloaded files.
    pub downloads: Vec<String>,
    /// The steps that it has reached, in order.
    pub steps: Vec<StepOutcome>,
    /// The reply that it ended with.
    pub reply: Option<String>,
    /// What its lists and loops have left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub caveats: Vec<String>,
}

/// What one run that ended `done` has read, without its tables and files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Reading {
    pub run: i64,
    pub started_at: i64,
    pub profile: String,
    pub inputs: Inputs,
    #[ts(type = "Record<string, unknown>")]
    pub values: Values,
    /// The names whose values differ from those of the last run before it with the same profile and inputs.
    pub changed: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepState {
    Running,
    Passed,
    /// It passed with a repair that the engine found.
    Healed,
    /// It passed with a repair from an agent or a person.
    Repaired,
    Skipped,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepOutcome {
    pub step_id: u32,
    /// Its place in the route, from 1.
    pub number: u32,
    pub intent: String,
    pub state: StepState,
    pub took_ms: u64,
    /// What it tried and saw.
    pub log: Vec<String>,
    /// For a failed step.
    pub expected: Option<String>,
    pub seen: Option<String>,
    /// It would send another write than it did, which its repairer has to confirm.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub needs_confirming: bool,
    pub picture: Option<i64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ListRuns {
    pub route: Option<String>,
    pub state: Option<RunState>,
    pub origin: Option<Origin>,
    /// Only runs with a smaller id, for the next page.
    pub before: Option<i64>,
    /// Absent: 100.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StartRun {
    pub route: String,
    pub inputs: Inputs,
    pub profile: Option<String>,
    /// Pause in front of the step with this id.
    pub pause_before: Option<u32>,
    /// Run even though a risky step of the last run may have taken effect. Without it, that is a `conflict`.
    pub restart: bool,
    pub dry_run: bool,
    #[ts(as = "Option<bool>", optional)]
    pub rehearse: bool,
    /// The full path of the CSV or xlsx file that its values are added to.
    #[ts(optional)]
    pub append: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RunCommand {
    /// Pause in front of the next step.
    Pause,
    /// Do one step and pause again.
    Step,
    Resume,
    RunTo {
        step_id: u32,
    },
    Stop,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ControlRun {
    pub run: i64,
    pub command: RunCommand,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Picture {
    /// A JPEG in base64.
    pub jpeg: String,
}
