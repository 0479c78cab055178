use serde::{Deserialize, Serialize};
use ts_rs::TS;
use waymark_route::{BrowserSetup, Input, Locator, Policy, Route, Step};

use crate::{Author, RunState};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RouteSummary {
    pub id: i64,
    /// Unique in a home.
    pub name: String,
    pub task: String,
    pub site: String,
    pub version: u32,
    pub steps: u32,
    /// The names of its `{{inputs}}`, in the order of their first use.
    pub inputs: Vec<String>,
    pub policy: Policy,
    /// Its site was rebuilt, or it was learned anew. It keeps its history and no longer runs.
    pub retired: bool,
    /// Other wordings of its task.
    pub aliases: Vec<String>,
    /// Agents see it as a tool of its own.
    pub published: bool,
    pub pending_repairs: u32,
    /// How its last eight runs ended, oldest first.
    pub recent: Vec<RunState>,
    pub last_run_at: Option<i64>,
}

/// One version of a route, with all that a person reads about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RouteDetail {
    #[serde(flatten)]
    pub summary: RouteSummary,
    /// The version that is shown; `version` is the newest.
    pub shown_version: u32,
    pub url: String,
    #[serde(default, skip_serializing_if = "BrowserSetup::is_usual")]
    #[ts(as = "Option<BrowserSetup>", optional)]
    pub browser: BrowserSetup,
    /// Every input, in the order of its first use.
    pub typed_inputs: Vec<Input>,
    pub details: Vec<StepDetail>,
    pub proofs: Vec<Proof>,
    /// The profile that it was recorded in, where it runs unless another is named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub profile: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Proof {
    /// The place of the step whose write it proves, from 1.
    pub step: u32,
    /// The name of the route that is run.
    pub by: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SetProof {
    pub route: String,
    /// From 1. Absent: the route's only write, or all where proofs are taken away.
    pub step: Option<u32>,
    /// Absent: none.
    pub by: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StepDetail {
    pub step: Step,
    /// The step as a step line.
    pub line: String,
    /// Each effect of `step.check`, in words.
    pub checks: Vec<String>,
    /// Each write of its contract, in words.
    #[serde(default)]
    pub sends: Vec<String>,
    /// Best first.
    pub locators: Vec<RankedLocator>,
    /// Why the step may not replay well.
    pub weakness: Option<String>,
    pub pending_repair: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RankedLocator {
    pub locator: Locator,
    pub hits: u32,
    pub misses: u32,
    pub missed_in_a_row: u32,
    pub last_hit_at: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Version {
    pub version: u32,
    pub author: Author,
    /// What made it, in words: `Learned`, `Repair 4 approved`, `Version 2 restored`.
    pub note: String,
    pub saved_at: i64,
    pub route: Route,
}

/// A route's name, or its task if that names only one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RouteRef {
    pub route: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct GetRoute {
    pub route: String,
    /// Absent: the newest.
    pub version: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RestoreVersion {
    pub route: String,
    pub version: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SetPolicy {
    pub route: String,
    pub policy: Policy,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RenameRoute {
    pub route: String,
    pub name: String,
    pub task: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SaveRoute {
    pub route: String,
    /// The version that was edited. If a newer one exists, the answer is a `conflict`.
    pub base_version: u32,
    pub url: String,
    /// The inputs' types and defaults. Absent: as they are.
    #[serde(default)]
    #[ts(optional)]
    pub declared: Option<Vec<Input>>,
    /// Absent: as it is.
    #[serde(default)]
    #[ts(optional)]
    pub browser: Option<BrowserSetup>,
    /// A step with the id 0 is new, and is given an id.
    pub steps: Vec<Step>,
    /// Starts a rehearsal, which learns the steps that were changed. An input that was a text needs no value.
    #[serde(default)]
    #[ts(optional)]
    pub rehearse_with: Option<RunSetup>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct RunSetup {
    pub inputs: crate::Inputs,
    pub profile: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SiteSummary {
    pub site: String,
    pub routes: u32,
    /// What has been learned about it, such as "needs a sign-in".
    pub facts: Vec<String>,
    /// Names only. `password@work` is the `password` of the profile `work` alone.
    pub secrets: Vec<String>,
    /// The name of the route that runs when another meets its sign-in page.
    pub sign_in_route: Option<String>,
    pub sign_ins: Vec<SignInState>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SiteRef {
    pub site: String,
}

/// Without `was` it adds a fact, and without `fact` it deletes one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SetFact {
    pub site: String,
    pub was: Option<String>,
    pub fact: Option<String>,
}

/// What was last seen of a profile on a site.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SignInState {
    pub profile: String,
    pub signed_in: bool,
    pub seen_at: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SetSignInRoute {
    pub site: String,
    /// Absent: none.
    pub route: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Login {
    pub url: String,
    pub profile: Option<String>,
    /// The client's variables that name its screen, such as `DISPLAY`.
    pub display: crate::Inputs,
}

/// What tells a program on Linux where the desktop is.
pub const SCREEN_VARIABLES: [&str; 5] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_SESSION_TYPE",
];

impl Login {
    /// Whether a window could open.
    pub fn has_a_screen(&self) -> bool {
        !cfg!(target_os = "linux")
            || SCREEN_VARIABLES[..2].iter().any(|name| {
                self.display
                    .get(*name)
                    .is_some_and(|value| !value.is_empty())
            })
    }

    pub fn on_this_screen(url: String, profile: Option<String>) -> Self {
        Self {
            url,
            profile,
            display: SCREEN_VARIABLES
                .into_iter()
                .filter_map(|name| Some((name.into(), std::env::var(name).ok()?)))
                .collect(),
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SetSecret {
    pub site: String,
    pub name: String,
    pub value: String,
    /// It is the seed of one-time codes, and is refused if it cannot be one.
    #[serde(default)]
    #[ts(optional)]
    pub totp: Option<bool>,
    /// `value` is a command line that prints it, as a password manager has one.
    #[serde(default)]
    #[ts(optional)]
    pub from_command: Option<bool>,
}

impl std::fmt::Debug for SetSecret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SetSecret")
            .field("site", &self.site)
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SecretRef {
    pub site: String,
    pub name: String,
}
