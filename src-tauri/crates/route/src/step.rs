//! A saved step: what it does, to what, and what must follow.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::rows::Listing;
use crate::template::Inputs;
use crate::typed::Form;
use crate::{Effect, Fingerprint, Locator};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    /// Unique in its route and kept through edits, so that repairs and records can name the step.
    pub id: u32,
    pub intent: String,
    pub action: Action,
    #[serde(default)]
    pub target: Option<Target>,
    /// Where a drag ends, or the control that brings a list's further rows.
    #[serde(default)]
    pub destination: Option<Target>,
    /// The keys that are held during its click, such as `Control+Shift`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub held_keys: Option<String>,
    /// What it types into the prompt that it raises.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub answer: Option<String>,
    /// Where its download is put.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub save_as: Option<String>,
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
    /// Absent until a run has watched what it sends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub contract: Option<crate::Contract>,
    /// It has never been done, and the next run learns it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sketch: Option<crate::Sketch>,
}

impl Step {
    /// The path of the file that it saves, if it names one.
    pub fn saved_path(&self) -> Option<&str> {
        match &self.action {
            Action::Print { path } => Some(path),
            _ => self.save_as.as_deref(),
        }
    }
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
    /// Scrolls the box that holds its target to its end.
    Scroll,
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
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        form: Option<Form>,
    },
    ReadRows {
        name: String,
        listing: Box<Listing>,
    },
    Expect {
        text: Option<String>,
    },
    ExpectGone,
    ExpectUrl {
        part: String,
    },
    /// Writes the page as a PDF.
    Print {
        path: String,
    },
    /// Reads the text of the last download.
    ReadDownload {
        name: String,
    },
    ExpectDownload {
        text: String,
    },
    Wait,
    /// The steps up to its `End` run for each row, with the row's key as `{{name}}`.
    Each {
        name: String,
        listing: Box<Listing>,
        only_new: bool,
    },
    /// The steps up to its `End` run only if its target is there, or with `gone`, if it is not.
    If {
        gone: bool,
    },
    End,
    /// Runs another route. `returns` are those of its values that later steps use.
    Call {
        route: String,
        inputs: Inputs,
        returns: Vec<String>,
    },
}

impl Action {
    /// It only looks at the page.
    pub fn observes(&self) -> bool {
        matches!(
            self,
            Self::Read { .. } | Self::ReadRows { .. } | Self::Wait | Self::End
        ) || self.asserts()
            || self.opens_block()
            || self.is_about_a_file()
    }

    /// It makes or reads a file, and has no control.
    pub fn is_about_a_file(&self) -> bool {
        matches!(
            self,
            Self::Print { .. } | Self::ReadDownload { .. } | Self::ExpectDownload { .. }
        )
    }

    pub fn listing(&self) -> Option<&Listing> {
        if let Self::ReadRows { listing, .. } | Self::Each { listing, .. } = self {
            Some(listing)
        } else {
            None
        }
    }

    pub fn listing_mut(&mut self) -> Option<&mut Listing> {
        if let Self::ReadRows { listing, .. } | Self::Each { listing, .. } = self {
            Some(listing)
        } else {
            None
        }
    }

    /// It is a check of the author's own, which is never healed into passing.
    pub fn asserts(&self) -> bool {
        matches!(
            self,
            Self::Expect { .. }
                | Self::ExpectGone
                | Self::ExpectUrl { .. }
                | Self::ExpectDownload { .. }
        )
    }

    /// It puts a field into a state, so doing it twice is the same as doing it once.
    pub fn sets_state(&self) -> bool {
        matches!(
            self,
            Self::Fill { .. } | Self::Select { .. } | Self::Check | Self::Uncheck
        )
    }

    /// The texts that its author gave it.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Go { url: text }
            | Self::Tab { words: text }
            | Self::Fill { text }
            | Self::Select { label: text }
            | Self::Upload { path: text }
            | Self::Expect { text: Some(text) }
            | Self::Print { path: text }
            | Self::ExpectDownload { text }
            | Self::ExpectUrl { part: text } => vec![text],
            Self::ReadRows { listing, .. } | Self::Each { listing, .. } => listing
                .conditions
                .iter_mut()
                .map(|condition| &mut condition.text)
                .collect(),
            Self::Call { inputs, .. } => inputs.values_mut().collect(),
            _ => Vec::new(),
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::ReadRows { listing, .. } | Self::Each { listing, .. } => listing
                .conditions
                .iter()
                .map(|condition| condition.text.as_str())
                .collect(),
            Self::Call { inputs, .. } => inputs.values().map(String::as_str).collect(),
            _ => Vec::from_iter(self.text()),
        }
    }

    /// The one text that it types, chooses, opens or expects.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Go { url: text }
            | Self::Tab { words: text }
            | Self::Fill { text }
            | Self::Select { label: text }
            | Self::Upload { path: text }
            | Self::Expect { text: Some(text) }
            | Self::Print { path: text }
            | Self::ExpectDownload { text }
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
    /// How long after its field was set the page had work due, such as handing the text to its form.
    pub defers_ms: u32,
    pub wiring: Wiring,
    /// A later step changed what this one had put into its field, as picking a suggestion does.
    pub transient: bool,
    /// The checksum of the answers that came before its value was read, and left that value alone. 0 for none.
    pub idle_answers: u32,
}

/// Where the page listened for a control's events.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum Wiring {
    #[default]
    Nowhere,
    /// On an ancestor.
    Delegated,
    /// On the control or its form.
    Own,
}
