//! What the browser saw. Every `…_at` is in milliseconds since the Unix epoch.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::words::{says_failure, says_success, says_working};

/// The state of a control that has left the page or been hidden.
pub const GONE: &str = "gone";

/// One request for a page or for data. Pictures, styles and fonts are not kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    pub kind: ExchangeKind,
    pub started_at: f64,
    pub answered_at: Option<f64>,
    /// When its body had arrived, or it had failed.
    pub ended_at: Option<f64>,
    pub status: Option<u16>,
    /// The network's error, such as `net::ERR_CONNECTION_REFUSED`.
    pub failure: Option<String>,
    /// The page or the browser gave it up, or it became a download.
    pub abandoned: bool,
    /// A repeating timer sent it.
    pub from_timer_loop: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ExchangeKind {
    /// The document of a tab.
    Page,
    /// The document of a frame.
    Frame,
    #[default]
    Data,
    Script,
}

impl Exchange {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status < 400) && self.failure.is_none()
    }

    pub fn failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    pub fn is_open(&self) -> bool {
        self.answered_at.is_none() && self.ended_at.is_none()
    }

    pub fn last_activity(&self) -> f64 {
        self.ended_at
            .or(self.answered_at)
            .unwrap_or(self.started_at)
    }
}

/// A short text that appeared, or that stands in a place meant for messages.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Note {
    pub text: String,
    pub style: NoteStyle,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteStyle {
    /// Ordinary text, which may well be data.
    #[default]
    Plain,
    Message,
    /// `role=alert`, which sites use for good news too.
    Alert,
    Success,
    Error,
}

impl Note {
    pub fn is_error(&self) -> bool {
        match self.style {
            NoteStyle::Error => !says_success(&self.text),
            NoteStyle::Success => false,
            _ => says_failure(&self.text),
        }
    }

    pub fn is_success(&self) -> bool {
        self.style == NoteStyle::Success && !says_failure(&self.text) || says_success(&self.text)
    }

    pub fn is_message(&self) -> bool {
        self.style != NoteStyle::Plain && !says_working(&self.text)
    }
}

/// What a document says of itself since an action was armed in it, or since it was loaded.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PageReport {
    pub address: String,
    pub title: String,
    pub heading: String,
    /// Its markup has been read to the end.
    pub parsed: bool,
    /// When it last changed, leaving out clocks and the like. 0 if it has not.
    pub changed_at: f64,
    pub notes: Vec<Note>,
    /// It shows a spinner or says that it is loading.
    pub busy: bool,
    pub asks_for_sign_in: bool,
    pub asks_for_code: bool,
    pub shows_captcha: bool,
    /// The states of the control that was acted on: `expanded`, `checked`, `pressed`, `selected`.
    pub states: BTreeMap<String, bool>,
    /// The browser's own complaint about a field of the form that was to be sent.
    pub invalid_field: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Asked {
    pub text: String,
    /// It was a question, and not only an alert.
    pub is_question: bool,
    pub accepted: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Download {
    Running,
    Saved { path: String },
    Failed,
}

/// All that followed one action, so far.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observation {
    pub acted_at: f64,
    pub now: f64,
    /// The address before the action.
    pub from: String,
    /// Where the link that was clicked pointed.
    pub link: String,
    pub states_before: BTreeMap<String, bool>,
    pub new_document: bool,
    pub new_tab: bool,
    /// The requests that began after the action.
    pub exchanges: Vec<Exchange>,
    pub asked: Vec<Asked>,
    pub download: Option<Download>,
    pub page: PageReport,
}

impl Observation {
    pub fn address_changed(&self) -> bool {
        self.page.address.trim_end_matches('#') != self.from.trim_end_matches('#')
    }

    /// The page's notes, and the browser's alerts.
    pub fn notes(&self) -> Vec<Note> {
        let alerts = self.asked.iter().filter(|asked| !asked.is_question);
        let alerts = alerts.map(|asked| Note {
            text: asked.text.clone(),
            style: NoteStyle::Alert,
        });
        alerts.chain(self.page.notes.iter().cloned()).collect()
    }
}
