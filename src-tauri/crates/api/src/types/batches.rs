//! A route, run once for each row of a file.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Inputs, Origin, Secrets, Status, Values};

pub const MOST_AT_ONCE: u32 = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StartBatch {
    pub route: String,
    /// The path of a CSV, xlsx or JSON Lines file; with `text`, only a name for the rows.
    pub file: String,
    pub text: Option<String>,
    /// For all rows. A column of the same name goes first.
    pub inputs: Inputs,
    pub profile: Option<String>,
    /// Absent: as many as suit the route.
    pub at_once: Option<u32>,
    pub dry_run: bool,
    pub earlier: EarlierRows,
    pub sheet: Option<String>,
    pub encoding: Option<String>,
    /// How the file writes numbers and dates, such as `de` or `en-GB`. Absent: as each column shows.
    #[ts(optional)]
    pub language: Option<String>,
    pub allow_empty: bool,
    /// The CSV or xlsx file that each finished row is added to.
    #[ts(optional)]
    pub append: Option<String>,
    /// A preview's `digest`. It is refused if the rows are no longer those.
    #[ts(optional)]
    pub previewed: Option<String>,
    pub origin: Origin,
    /// The folder that relative paths start from.
    pub folder: Option<String>,
    #[ts(as = "Option<Inputs>", optional)]
    pub secrets: Secrets,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ResumeBatch {
    pub id: i64,
    #[ts(as = "Option<Inputs>", optional)]
    pub secrets: Secrets,
}

/// What becomes of the rows that an earlier batch of the same file has done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EarlierRows {
    /// They are kept if the file has not changed. If it has, that is a `conflict`.
    #[default]
    Ask,
    Keep,
    Repeat,
}

/// A file's rows as a batch would run them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct BatchPreview {
    pub rows: Vec<BatchRow>,
    pub at_once: u32,
    /// Stands for all of its rows.
    pub digest: String,
    /// What was guessed or passed over in the file.
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowState {
    Pending,
    Running,
    Done,
    /// A dry run came as far as it may.
    Rehearsed,
    /// It changed nothing, and is tried again when the batch is resumed.
    Failed,
    /// It sent something and did not finish. Only a person has it tried again.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct BatchRow {
    /// Its number in the file.
    pub row: u32,
    pub inputs: Inputs,
    /// The file's columns in their order. That of an input has no text here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<(String, Option<String>)>>", optional)]
    pub columns: Vec<(String, Option<String>)>,
    pub state: RowState,
    pub cause: Option<String>,
    pub run: Option<i64>,
    /// It failed for its own data, and the route needs no repair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub bad_data: Option<waymark_route::BadData>,
    #[ts(type = "Record<string, unknown>")]
    pub values: Values,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BatchState {
    Running,
    /// Every row is done, or rehearsed.
    Done,
    /// Every row was tried, and some failed or are unknown.
    Broken,
    /// Rows are left to try.
    Stopped,
    /// It stopped because a person is needed.
    Waiting,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct BatchSummary {
    pub id: i64,
    pub route: String,
    pub file: String,
    pub profile: String,
    pub dry_run: bool,
    pub state: BatchState,
    /// Why it stopped early, or while it runs, why it rests.
    pub cause: Option<String>,
    pub total: u32,
    /// With the rehearsed ones.
    pub done: u32,
    pub failed: u32,
    pub unknown: u32,
    /// How many were done before it was last started, and so were not run again.
    pub kept: u32,
    pub started_at: i64,
}

impl BatchSummary {
    pub fn status(&self) -> Status {
        match self.state {
            BatchState::Done if self.dry_run => Status::Ok,
            BatchState::Done => Status::Done,
            BatchState::Broken => Status::Broken,
            BatchState::Stopped => Status::Stopped,
            BatchState::Running | BatchState::Waiting => Status::Waiting,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct BatchDetail {
    #[serde(flatten)]
    pub summary: BatchSummary,
    /// How it stands, as a reply says it.
    pub text: String,
    pub rows: Vec<BatchRow>,
    /// The run of the broken row that waits on its page. Once it is repaired, the batch goes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub repairable: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StartedBatch {
    pub batch: BatchSummary,
    pub remarks: Vec<String>,
}

/// A person's word on the rows of a route's loop that are unknown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct MarkRows {
    pub route: String,
    /// Needed only if a key is unknown in several profiles.
    pub profile: Option<String>,
    pub keys: Vec<String>,
    /// The site has them. Otherwise the next run does them.
    pub done: bool,
}

/// A person's word on rows that failed or are unknown, or that they have marked before.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SettleRows {
    pub batch: i64,
    pub rows: Vec<u32>,
    /// The site has them. Otherwise they are run when the batch is resumed.
    pub done: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Results {
    /// With `value`, only that one of its values.
    Run {
        id: i64,
        value: Option<String>,
    },
    Batch {
        id: i64,
    },
}
