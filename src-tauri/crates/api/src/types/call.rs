//! The one call that learns, replays and repairs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Inputs = BTreeMap<String, String>;
/// In the order in which they were read.
pub type Values = serde_json::Map<String, serde_json::Value>;

pub const DEFAULT_PROFILE: &str = "default";

/// Which front end asked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Agent,
    Cli,
    Studio,
    /// A row of a batch, whoever started that.
    Batch,
    Schedule,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Call {
    /// The job in plain words, or a route's name.
    pub task: String,
    /// The name of the route that `task` means. The wording becomes an alias of it.
    pub same_as: Option<String>,
    pub url: Option<String>,
    pub steps: Option<String>,
    pub save: bool,
    pub inputs: Inputs,
    pub profile: Option<String>,
    /// Asks for this run's result and starts nothing.
    pub run: Option<i64>,
    /// Replay only as far as the first step that changes data, and answer `ok`.
    pub dry_run: bool,
    /// The same, but that step is done, and its write is shown and dropped.
    pub rehearse: bool,
    /// Replay once for each row of this file, or of this text of JSON.
    pub each: Option<String>,
    /// The CSV or xlsx file that its values are added to.
    #[ts(optional)]
    pub append: Option<String>,
    pub origin: Origin,
    #[ts(as = "Option<Dialect>", optional)]
    pub dialect: Dialect,
    pub purpose: Purpose,
    /// The folder that relative upload paths start from.
    pub folder: Option<String>,
    /// Answer `waiting` if the run is still going after this long. Absent: wait for its end.
    pub patience_ms: Option<u64>,
    #[ts(as = "Option<Inputs>", optional)]
    pub secrets: Secrets,
}

/// How a caller writes its arguments, and so how a reply names them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    #[default]
    Tool,
    Shell,
}

impl Dialect {
    pub fn either<T>(self, in_a_tool: T, in_a_shell: T) -> T {
        match self {
            Self::Tool => in_a_tool,
            Self::Shell => in_a_shell,
        }
    }

    pub fn argument(self, name: &str) -> String {
        format!("{}{name}", self.either("", "--"))
    }

    pub fn argument_with(self, name: &str, value: impl std::fmt::Display) -> String {
        format!("{}{}{value}", self.argument(name), self.either('=', ' '))
    }

    pub fn save(self) -> &'static str {
        self.either("save=true", "--save")
    }
}

pub const SECRET_PREFIX: &str = "WAYMARK_SECRET_";

/// A client's environment variables that hold secrets. The engine may have been started from another shell.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets(pub BTreeMap<String, String>);

impl Secrets {
    pub fn of_this_process() -> Self {
        let texts = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        Self(
            texts
                .filter(|(name, value)| name.starts_with(SECRET_PREFIX) && !value.is_empty())
                .collect(),
        )
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}

impl Call {
    pub fn sign_in(url: String, profile: Option<String>) -> Self {
        Self {
            task: "Sign in".into(),
            url: Some(url),
            profile,
            purpose: Purpose::SignIn,
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Replay the route, or start learning if there is none.
    #[default]
    Any,
    /// Replay; it is an error if there is no route.
    Replay,
    /// Learn from the start. A route that is already saved gets a new version.
    Learn,
    /// Open `url` in the profile for a person to sign in, and answer `waiting`.
    SignIn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    New,
    Ok,
    Saved,
    Broken,
    Stopped,
    Waiting,
    Error,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::New => "new",
            Self::Ok => "ok",
            Self::Saved => "saved",
            Self::Broken => "broken",
            Self::Stopped => "stopped",
            Self::Waiting => "waiting",
            Self::Error => "error",
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Done | Self::New | Self::Ok | Self::Saved => 0,
            Self::Broken | Self::Stopped => 1,
            Self::Error => 2,
            Self::Waiting => 3,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Reply {
    pub status: Status,
    /// The whole reply as an agent reads it, starting with the status and holding the values.
    pub text: String,
    #[ts(type = "Record<string, unknown>")]
    pub values: Values,
    /// The route's name, once there is one.
    pub route: Option<String>,
    pub run: Option<i64>,
    /// What a rehearsal has kept from leaving.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<HeldWrite>>", optional)]
    pub held: Vec<HeldWrite>,
    /// The run failed for its data, and the route needs no repair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub bad_data: Option<waymark_route::BadData>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HeldWrite {
    pub method: String,
    /// Without its query, which may hold a key.
    pub url: String,
    /// The route's values in it, by the names of their fields.
    #[ts(type = "Record<string, string>")]
    pub carries: Values,
}
