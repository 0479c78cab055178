//! What needs a person, and how they can settle it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a run did not reach its end, for a person who has buttons and no command line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Setback {
    /// The step that failed, as `Step 3: Pay the bill`.
    pub step: Option<String>,
    pub sentence: String,
    /// The step's write has left, and may have taken effect.
    pub was_sent: bool,
    pub remedy: Option<Remedy>,
    /// Why the last try at a repair by pointing came to nothing.
    pub refusal: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub bad_data: Option<waymark_route::BadData>,
}

/// What lets a parked run go on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Remedy {
    /// Pointing at the step's control.
    Point,
    /// Dealing with the page by hand.
    TakeOver,
    Approve {
        repair: i64,
    },
    StoreSecret {
        site: String,
        name: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Concern {
    /// Empty for a recording.
    pub route: String,
    pub task: String,
    #[serde(flatten)]
    pub matter: Matter,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Matter {
    /// A write of this run may have taken effect, so the route does not run in that profile.
    Doubt {
        run: i64,
        profile: String,
        step: u32,
        intent: String,
    },
    /// The same for a row of a loop.
    UnknownRow {
        profile: String,
        key: String,
    },
    /// The route's newest run in a profile is broken or waiting, or failed with nobody looking.
    Run {
        run: Box<crate::RunSummary>,
    },
    Retired,
    /// `first` is the oldest of those that are pending.
    Repairs {
        first: i64,
        count: u32,
    },
    /// The newest batch of a file has rows that failed or are unknown, or waits for a person.
    Batch {
        batch: crate::BatchSummary,
    },
    /// The engine has ended in the middle of it. `start_recording` takes it up.
    Recording {
        url: String,
        profile: String,
        steps: u32,
    },
    /// The newest of those to one receiver that have been given up.
    Delivery {
        delivery: Box<crate::Delivery>,
    },
    /// When it was last due, no run could begin.
    Schedule {
        id: i64,
        news: String,
    },
}
