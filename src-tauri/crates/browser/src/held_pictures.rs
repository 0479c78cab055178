//! Holds back the pictures, fonts and media of a page that a route only passes through.
//!
//! They go as soon as somebody looks, a script waits for the page to load, or a step has to wait for something else than the network.

use waymark_route::check::Exchange;
use waymark_route::timing::{LONGEST_PICTURE_HOLD_MS, PICTURES_MISSED_MS};

use crate::connection::Session;
use crate::interception::{PICTURES, let_go};
use crate::network_event::NetworkEvent;
use crate::{Window, now};

#[derive(Default)]
pub struct HeldPictures {
    holds_next_page: bool,
    is_holding: bool,
    since: f64,
    requests: Vec<(Session, String)>,
}

impl HeldPictures {
    /// False if the request may leave. A picture with a query may be a message to the site.
    pub fn hold(&mut self, session: &Session, held: &NetworkEvent) -> bool {
        let holds = self.is_holding
            && PICTURES.contains(&held.r#type.as_str())
            && !held.request.url.contains('?');
        self.requests
            .extend(holds.then(|| (session.clone(), held.request_id.clone())));
        holds
    }

    pub fn note_page(&mut self) {
        self.release();
        (self.is_holding, self.since) = (std::mem::take(&mut self.holds_next_page), now());
    }

    pub fn release(&mut self) {
        self.is_holding = false;
        self.requests
            .drain(..)
            .for_each(|(session, request)| let_go(&session, &request, false));
    }

    /// Also for the page that is on its way.
    pub fn stop(&mut self) {
        self.holds_next_page = false;
        self.release();
    }
}

impl Window {
    /// Says whether the next page that opens can do without them.
    pub fn hold_next_pictures(&self, holds: bool) {
        let mut record = self.journal.record.lock();
        let holds = holds && record.casting.is_none();
        record.pictures.holds_next_page = holds;
        if let Some(tab) = record
            .tabs
            .last_mut()
            .filter(|tab| holds && !tab.patterns.pictures)
        {
            tab.patterns.pictures = true;
            tab.patterns.enable(&tab.session);
        }
    }

    pub fn release_pictures(&self) {
        self.journal.record.lock().pictures.stop();
    }

    /// For a step that waits.
    pub fn release_pictures_if_missed(&self) {
        let mut record = self.journal.record.lock();
        if record.pictures.requests.is_empty() {
            return;
        }
        let (since, exchanges) = (
            record.pictures.since,
            record.network.since(record.pictures.since),
        );
        let last_activity = exchanges
            .iter()
            .map(Exchange::last_activity)
            .fold(since, f64::max);
        let is_idle =
            !exchanges.iter().any(Exchange::is_open) && now() - last_activity > PICTURES_MISSED_MS;
        let is_leaving =
            record.asked_to_leave_at > since && exchanges.last().is_none_or(Exchange::is_open);
        if is_idle && !is_leaving
            || now() - since > LONGEST_PICTURE_HOLD_MS && (is_idle || !is_leaving)
        {
            record.pictures.release();
        }
    }
}
