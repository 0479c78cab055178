//! A saved step: what it does, to what, and what must follow.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Effect, Fingerprint, Locator};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    /// Unique in its route and kept through edits, so that repairs and records can name the step.
    pub id: u32,
    pub intent: String,
    pub action: Action,
    #[serde(default)]
    pub target: Option<Target>,
    /// Where a drag ends.
    #[serde(default)]
    pub destination: Option<Target>,
    #[serde(default)]
    pub check: Vec<Effect>,
    /// Alerts that the page showed even when the step worked.
    #[serde(default)]
    pub tolerated: Vec<String>,
    /// It cannot be taken back.
    #[serde(default)]
    pub risky: bool,
    /// It is skipped when its control is not there.
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub pace: Pace,
    /// It has never been done, and the next run learns it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sketch: Option<crate::Sketch>,
}

/// Any text may hold `{{input}}` and `{{secret:name}}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "verb", rename_all = "snake_case")]
pub enum Action {
    Go {
        url: String,
    },
    Back,
    Reload,
    Tab {
        words: String,
    },
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Drag,
    /// Its target is the control that had the focus.
    Press {
        key: String,
    },
    Fill {
        text: String,
    },
    Select {
        label: String,
    },
    Check,
    Uncheck,
    Upload {
        path: String,
    },
    Read {
        name: String,
    },
    Expect {
        text: Option<String>,
    },
    ExpectGone,
    ExpectUrl {
        part: String,
    },
    Wait,
}

impl Action {
    /// It only looks at the page.
    pub fn observes(&self) -> bool {
        matches!(self, Self::Read { .. } | Self::Wait) || self.asserts()
    }

    /// It is a check of the author's own, which is never healed into passing.
    pub fn asserts(&self) -> bool {
        matches!(self, Self::Expect { .. } | Self::ExpectGone | Self::ExpectUrl { .. })
    }

    /// It puts a field into a state, so doing it twice is the same as doing it once.
    pub fn sets_state(&self) -> bool {
        matches!(self, Self::Fill { .. } | Self::Select { .. } | Self::Check | Self::Uncheck)
    }

    /// The text that it carries.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Go { url: text }
            | Self::Tab { words: text }
            | Self::Fill { text }
            | Self::Select { label: text }
            | Self::Upload { path: text }
            | Self::Expect { text: Some(text) }
            | Self::ExpectUrl { part: text } => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Target {
    /// The element as a step line writes it: `button "Save"`.
    pub query: String,
    #[serde(default)]
    pub locators: Vec<Locator>,
    /// Absent when the element has never been seen; `query` alone finds it then.
    #[serde(default)]
    pub fingerprint: Option<Fingerprint>,
}

/// How the page behaved around a step while it was learned, which tells a replay how patient to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Pace {
    /// The longest silence before one of its effects, as a debounce makes.
    pub lull_ms: u32,
    pub wiring: Wiring,
    /// A later step changed what this one had put into its field, as picking a suggestion does.
    pub transient: bool,
}

/// Where the page listened for a control's events.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Wiring {
    #[default]
    Nowhere,
    /// On an ancestor.
    Delegated,
    /// On the control or its form.
    Own,
}
