//! One attempt at a test, as `trace.json` holds it. Every `at_ms` counts from its start.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::StepOutcome;

pub const TRACE_FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Trace {
    pub waymark_trace: u32,
    pub task: String,
    pub url: String,
    pub started_at: i64,
    pub took_ms: u64,
    /// Why it did not reach its end.
    pub cause: Option<String>,
    pub steps: Vec<TraceStep>,
    pub console: Vec<ConsoleLine>,
    /// Pages, data and scripts, without headers and bodies.
    pub requests: Vec<TraceRequest>,
    /// The page view at the failure.
    pub page: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TraceStep {
    #[serde(flatten)]
    pub outcome: StepOutcome,
    pub line: String,
    /// The task of the called route that it is a step of.
    pub within: Option<String>,
    pub at_ms: u64,
    /// The name of a JPEG beside the trace.
    pub image: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ConsoleLine {
    pub at_ms: u64,
    pub level: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TraceRequest {
    pub at_ms: u64,
    pub method: String,
    pub url: String,
    pub status: Option<u16>,
    /// The network's error.
    pub failure: Option<String>,
    pub took_ms: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TraceFile {
    /// The full path of a `trace.json`.
    pub path: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TraceImage {
    pub path: String,
    /// A step's `image`.
    pub image: String,
}
