//! Which of a window's requests the browser holds until it is told what to do with them.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::Result;
use crate::connection::Session;

pub type Urls = Mutex<Vec<String>>;

pub fn is_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// Every request that is held costs a round trip, so none is without a reason.
#[derive(Default)]
pub struct Interception {
    /// Of the tabs and their cross-site frames.
    sessions: Vec<Session>,
    /// The addresses that may ask for HTTP authentication.
    login_patterns: Vec<String>,
    /// One list for each guard that drops writes.
    dropped: Vec<Weak<Urls>>,
}

impl Interception {
    pub fn new(login_patterns: Vec<String>) -> Self {
        Self {
            login_patterns,
            ..Self::default()
        }
    }

    pub fn drops_writes(&self) -> bool {
        !self.dropped.is_empty()
    }

    pub fn add_session(&mut self, session: &Session) {
        if self.drops_writes() || !self.login_patterns.is_empty() {
            drop(self.configure(session));
        }
        self.sessions.push(session.clone());
    }

    pub fn remove_session(&mut self, session: &Session) {
        self.sessions.retain(|other| other.id != session.id);
    }

    /// Returns the browser's answers, after which no write leaves.
    pub fn start_dropping(
        &mut self,
        urls: &Arc<Urls>,
    ) -> Vec<impl Future<Output = Result<()>> + use<>> {
        self.dropped.push(Arc::downgrade(urls));
        self.sessions
            .iter()
            .map(|session| self.configure(session))
            .collect()
    }

    pub fn stop_dropping(&mut self, urls: &Arc<Urls>) {
        self.dropped
            .retain(|other| other.as_ptr() != Arc::as_ptr(urls));
        self.sessions
            .iter()
            .for_each(|session| drop(self.configure(session)));
    }

    /// `event` tells of a request that is held.
    pub fn answer(&self, session: &Session, event: &Value) {
        let (id, request) = (&event["requestId"], &event["request"]);
        if !(self.drops_writes() && request["method"].as_str().is_none_or(is_write)) {
            return session.post("Fetch.continueRequest", json!({"requestId": id}));
        }
        for urls in self.dropped.iter().filter_map(Weak::upgrade) {
            urls.lock()
                .push(request["url"].as_str().unwrap_or_default().into());
        }
        // With any other reason, a form's page would give way to the browser's error page.
        session.post(
            "Fetch.failRequest",
            json!({"requestId": id, "errorReason": "Aborted"}),
        );
    }

    /// The commands leave whether or not their answers are awaited.
    fn configure(&self, session: &Session) -> impl Future<Output = Result<()>> + use<> {
        let patterns: Vec<_> = if self.drops_writes() {
            vec![json!({"urlPattern": "*"})]
        } else {
            self.login_patterns
                .iter()
                .map(|pattern| json!({"urlPattern": pattern}))
                .collect()
        };
        let held = if patterns.is_empty() {
            session.call::<IgnoredAny, _>("Fetch.disable", json!({}))
        } else {
            session.call(
                "Fetch.enable",
                json!({"handleAuthRequests": !self.login_patterns.is_empty(), "patterns": patterns}),
            )
        };
        // A service worker would send the page's writes as its own, which are not held.
        let bypassed = session.call::<IgnoredAny, _>(
            "Network.setBypassServiceWorker",
            json!({"bypass": self.drops_writes()}),
        );
        async move { held.await.and(bypassed.await).map(drop) }
    }
}
