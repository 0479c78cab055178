use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{BatchSummary, Inputs, RunSummary, StepOutcome};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Nothing {}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Id {
    pub id: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct EngineInfo {
    pub version: String,
    pub pid: u32,
    pub home: String,
    /// The path of the browser that it would start.
    pub browser: Option<String>,
    /// Why there is none, with the fix.
    pub browser_problem: Option<String>,
    pub profiles: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Demo {
    pub url: String,
    /// The name of the route that has been learned on it.
    pub route: String,
    /// Values to run it with.
    pub inputs: Inputs,
    pub design: DemoDesign,
    /// How many meter readings the site has received.
    pub readings: u32,
}

/// The looks of the demo site, each of which shows one thing that a replay has to cope with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DemoDesign {
    #[default]
    Original,
    /// New markup and reworded controls, which the engine heals by itself.
    Restyled,
    /// One control is so different that someone has to point at it.
    Reworked,
    /// The invoice that the route wants is gone, and another stands in its place.
    RowGone,
    /// The form for meter readings looks the same, and sends an estimate in place of what was typed.
    Estimating,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct OpenDemo {
    /// Absent: leave it as it is.
    pub design: Option<DemoDesign>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ResetDemo {
    /// Learn the route even if the home has it.
    pub relearn: bool,
}

/// The state of one thing that Waymark needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Finding {
    pub subject: String,
    pub ok: bool,
    /// What was found; if it is not ok, with the fix.
    pub text: String,
}

impl Finding {
    pub fn new(subject: &str, found: Result<String, impl ToString>) -> Self {
        Self {
            subject: subject.into(),
            ok: found.is_ok(),
            text: found.unwrap_or_else(|problem| problem.to_string()),
        }
    }
}

/// What the engine tells the clients that have subscribed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// A route was saved, changed or deleted.
    Routes,
    Repairs,
    Sites,
    /// A screen opened, changed or closed, or a recording changed. Frames send none.
    Screens,
    /// A job that is being learned or repaired began, changed or ended.
    Jobs,
    /// The endpoint changed, or an agent's call was answered.
    Agents,
    /// A schedule changed, or was due.
    Schedules,
    /// A notifier or a delivery changed.
    Deliveries,
    /// A batch began or ended, or one of its rows ended.
    Batch {
        batch: BatchSummary,
    },
    /// A run began, paused or ended.
    Run {
        run: RunSummary,
    },
    /// A step began or ended. `run` is absent while a task is being learned; `of` is 0 then.
    Step {
        run: Option<i64>,
        task: String,
        of: u32,
        outcome: StepOutcome,
    },
    /// The client fell behind, and has to read again what it shows.
    Missed,
}
