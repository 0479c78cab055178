//! The browser holds each request for a page or for data until it is told whether that may leave.
//!
//! It cannot hold by method, so reads are held too, and let go at once.

use std::sync::Arc;

use serde_json::json;
use waymark_route::check::Exchange;

use crate::connection::Session;

/// The protocol's kinds of request that only bring something to look at or listen to.
pub const PICTURES: [&str; 3] = ["Image", "Font", "Media"];

/// Says whether a request is dropped.
pub type Dropper = Arc<dyn Fn(&Exchange) -> bool + Send + Sync>;

pub struct Guard {
    pub drops: Dropper,
    /// It also has the say over pages that come after the one that it was set on.
    pub outlasts_page: bool,
}

#[derive(Default)]
pub struct Interception {
    /// One for each `WriteGuard`.
    pub guards: Vec<Guard>,
    /// How many of those keep sockets from sending.
    pub mutes: usize,
    /// Its pages may send nothing as they go, as one does that saves what was typed.
    pub leaves_silently: bool,
}

impl Interception {
    pub fn drops(&self, request: &Exchange) -> bool {
        self.guards.iter().any(|guard| (guard.drops)(request))
    }

    pub fn is_guarded(&self) -> bool {
        self.leaves_silently || !self.guards.is_empty()
    }

    /// What a new page sends as it loads is no step's write.
    pub fn note_page(&mut self) {
        self.guards.retain(|guard| guard.outlasts_page);
    }
}

/// What a session holds besides pages and data.
#[derive(Clone, Default)]
pub struct Patterns {
    /// Of the addresses that may ask for HTTP authentication.
    pub logins: Vec<String>,
    pub pictures: bool,
}

impl Patterns {
    pub fn enable(&self, session: &Session) {
        let pictures = PICTURES.into_iter().filter(|_| self.pictures);
        let kinds: Vec<_> = ["Document", "XHR", "Fetch", "Ping"]
            .into_iter()
            .chain(pictures)
            .collect();
        hold(session, &kinds, &self.logins);
    }
}

/// A service worker that was installed before this browser began sends past its own session.
pub fn enable_for_workers(root: &Session, logins: &[String]) {
    hold(root, &["XHR", "Fetch"], logins);
}

fn hold(session: &Session, kinds: &[&str], logins: &[String]) {
    let by_address = logins.iter().map(|pattern| json!({"urlPattern": pattern}));
    let patterns: Vec<_> = by_address
        .chain(kinds.iter().map(|kind| json!({"resourceType": kind})))
        .collect();
    session.post(
        "Fetch.enable",
        json!({"handleAuthRequests": !logins.is_empty(), "patterns": patterns}),
    );
}

/// With `holds_answer`, its answer is held too.
pub fn let_go(session: &Session, id: &str, holds_answer: bool) {
    let params = if holds_answer {
        json!({"requestId": id, "interceptResponse": true})
    } else {
        json!({"requestId": id})
    };
    session.post("Fetch.continueRequest", params);
}

pub fn drop_request(session: &Session, id: &str) {
    // With any other reason, a form's page would give way to the browser's error page.
    session.post(
        "Fetch.failRequest",
        json!({"requestId": id, "errorReason": "Aborted"}),
    );
}
