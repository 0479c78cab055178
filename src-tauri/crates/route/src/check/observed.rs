//! What the browser saw. Every `…_at` is in milliseconds since the Unix epoch.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use url::Url;

use super::note::{Note, NoteStyle};
use super::page::PageReport;
use crate::wire::{AnswerBody, Payload};
use crate::words::clip;

/// The state of a control that has left the page or been hidden.
pub const GONE: &str = "gone";
const SHORTEST_SESSION: usize = 16;

/// One request for a page or for data, or one frame that is sent over a socket. Pictures, styles and fonts are not kept.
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
    /// Its answer's `Retry-After`.
    pub retry_after: Option<String>,
    /// The network's error, such as `net::ERR_CONNECTION_REFUSED`.
    pub failure: Option<String>,
    /// The page or the browser gave it up, or it became a download.
    pub abandoned: bool,
    /// A repeating timer sent it, or it is a socket's reply to the site.
    pub from_timer_loop: bool,
    /// It goes to another registered domain than that of its tab.
    pub is_foreign: bool,
    /// A write that a service worker has answered. What the site receives is the worker's own request.
    pub is_relayed: bool,
    pub payload: Arc<Payload>,
    /// When a part of its answer last arrived.
    pub heard_at: Option<f64>,
    /// More of its answer is to be expected.
    pub is_receiving: bool,
    /// For a write: its answer, or the frames that came back.
    pub answers: Vec<Arc<AnswerBody>>,
    /// The shapes of those frames, in the order in which each last came.
    pub frames: Vec<String>,
    /// They have begun and ended as the socket's earlier answers did.
    pub is_complete: bool,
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
    /// Sent by `sendBeacon`. The page hears no answer.
    Beacon,
    Socket,
}

impl Exchange {
    pub fn is_write(&self) -> bool {
        crate::is_write(&self.method)
    }

    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status < 400) && self.failure.is_none()
    }

    pub fn failed(&self) -> bool {
        self.failure.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    pub fn is_open(&self) -> bool {
        self.answered_at.is_none() && self.ended_at.is_none() || self.is_receiving
    }

    /// Many frames get no answer, so a replay waits for one only if it has learned of it.
    pub fn is_owed(&self) -> bool {
        self.is_open() && !(self.kind == ExchangeKind::Socket && self.frames.is_empty())
    }

    /// A site with no socket answers a write through a read of the same path and session that was already open.
    pub fn is_poll_for(&self, write: &Exchange) -> bool {
        let (Ok(own), Ok(other)) = (Url::parse(&self.url), Url::parse(&write.url)) else {
            return false;
        };
        let is_session = |pair: &(_, std::borrow::Cow<str>)| {
            pair.1.len() >= SHORTEST_SESSION && other.query_pairs().any(|theirs| theirs == *pair)
        };
        !self.is_write()
            && write.is_write()
            && write.kind == ExchangeKind::Data
            && write.answered_at.is_none_or(|at| self.started_at <= at)
            && own.path() == other.path()
            && own.query_pairs().any(|pair| is_session(&pair))
    }

    pub fn last_activity(&self) -> f64 {
        [self.ended_at, self.heard_at, self.answered_at]
            .into_iter()
            .flatten()
            .fold(self.started_at, f64::max)
    }
}

/// Its method and its path. A query may hold a secret.
impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = Url::parse(&self.url);
        let path = url.as_ref().map_or(self.url.as_str(), Url::path);
        write!(f, "{} {}", self.method, clip(path, 100))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Asked {
    pub text: String,
    /// It was a question, and not only an alert.
    pub is_question: bool,
    pub accepted: bool,
    /// What a person typed into it.
    pub answer: Option<String>,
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

    pub fn opened_a_page(&self) -> bool {
        self.new_document || self.new_tab
    }

    pub fn moved(&self) -> bool {
        self.opened_a_page() || self.address_changed()
    }

    pub fn redrew(&self) -> bool {
        self.page.changed_at >= self.acted_at
    }

    /// The page's notes, and the browser's alerts.
    pub fn notes(&self) -> Vec<Note> {
        let alerts = self.asked.iter().filter(|asked| !asked.is_question);
        let alerts = alerts.map(|asked| Note::new(&asked.text, NoteStyle::Alert));
        alerts.chain(self.page.notes.iter().cloned()).collect()
    }
}

#[test]
fn only_an_open_read_of_the_same_session_answers_a_write() {
    let exchange = |method: &str, rest: &str, started_at| Exchange {
        method: method.into(),
        url: format!("http://a.test{rest}"),
        started_at,
        answered_at: Some(started_at + 5.0),
        ..Exchange::default()
    };
    let write = exchange("POST", "/io?v=4&sid=0123456789abcdef&t=2", 100.0);
    for (rest, started_at, answers) in [
        ("/io?v=4&sid=0123456789abcdef&t=1", 50.0, true),
        ("/io?v=4&sid=0123456789abcdef&t=3", 200.0, false),
        ("/io?v=4", 50.0, false),
        ("/news?sid=0123456789abcdef", 50.0, false),
    ] {
        assert_eq!(
            exchange("GET", rest, started_at).is_poll_for(&write),
            answers,
            "{rest}"
        );
    }
}
