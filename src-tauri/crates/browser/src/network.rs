//! Folds the protocol's network events into exchanges.

use std::collections::VecDeque;

use waymark_route::check::{Exchange, ExchangeKind, same_owner};
use waymark_route::timing::{
    FIRST_FRAMES_MS, LATE_WRITE_MS, LONG_STREAM_PAUSE_MS, STREAM_PAUSE_MS,
};

use crate::connection::Session;
use crate::network_event::{NetworkEvent, Response};
use crate::now;

const MOST_KEPT: usize = 2000;
/// Older exchanges lose their bodies.
const MOST_BODIES: usize = 100;

pub struct Entry {
    pub request: String,
    /// Its frame, or the session of its worker.
    pub source: String,
    pub session: Session,
    /// What turns the protocol's steady clock into the time of day. Absent until the page has told of it.
    pub clock_offset: Option<f64>,
    /// How long its answer may fall silent and still be taken to go on.
    pub pause_ms: f64,
    /// Its whole answer has been read here, whether or not the page ever does.
    pub is_read: bool,
    pub is_dropped: bool,
    pub exchange: Exchange,
}

impl Entry {
    pub fn new(request: &str, source: &str, session: &Session, exchange: Exchange) -> Self {
        let (request, source, session) = (request.into(), source.into(), session.clone());
        Self {
            request,
            source,
            session,
            clock_offset: None,
            pause_ms: 0.0,
            is_read: false,
            is_dropped: false,
            exchange,
        }
    }

    fn as_of(&self, now: f64) -> Exchange {
        Exchange {
            is_receiving: now - self.exchange.last_activity() < self.pause_ms,
            ..self.exchange.clone()
        }
    }
}

#[derive(Default)]
pub struct Network {
    entries: VecDeque<Entry>,
    /// The address of the page in the tab that was last given one.
    address: String,
    /// When the last action began. 0 once it has led to another page.
    acted_at: f64,
}

impl Network {
    pub fn note_action(&mut self, at: f64) {
        self.acted_at = at;
    }

    pub fn note_page(&mut self, address: &str) {
        (self.address, self.acted_at) = (address.into(), 0.0);
    }

    /// An action may have caused what begins now.
    pub fn follows_action(&self) -> bool {
        now() - self.acted_at < LATE_WRITE_MS + FIRST_FRAMES_MS
    }

    pub fn entry(&mut self, request: &str) -> Option<&mut Entry> {
        self.entries
            .iter_mut()
            .rfind(|entry| entry.request == request)
    }

    pub fn note(&mut self, method: &str, event: &NetworkEvent, session: &Session, tab: &str) {
        let is_prompt = now() - self.acted_at < FIRST_FRAMES_MS;
        // A request may be held before its page has told of it.
        let Some(entry) = self.entry(&event.request_id) else {
            return self.begin(method, event, session, tab);
        };
        if method == "requestWillBeSent" && entry.clock_offset.is_none() {
            entry.clock_offset = Some((event.wall_time - event.timestamp) * 1000.0);
            if let Some(told) = event.exchange(tab) {
                let exchange = &mut entry.exchange;
                (exchange.kind, exchange.from_timer_loop, exchange.started_at) =
                    (told.kind, told.from_timer_loop, event.wall_time * 1000.0);
            }
            return;
        }
        let at = Some(
            entry
                .clock_offset
                .map_or_else(now, |offset| event.timestamp * 1000.0 + offset),
        );
        if let Some(response) = event.response.as_ref().or(event.redirect_response.as_ref()) {
            (entry.exchange.status, entry.exchange.answered_at) = (Some(response.status), at);
            entry.exchange.retry_after = response.header("retry-after").map(String::from);
            entry.exchange.is_relayed = response.from_service_worker
                && entry.exchange.kind == ExchangeKind::Data
                && entry.exchange.is_write();
            entry.pause_ms = pause_of(entry, response, is_prompt);
        }
        let exchange = &mut entry.exchange;
        match method {
            "responseReceived" if !entry.is_read => {}
            "dataReceived" | "eventSourceMessageReceived" => exchange.heard_at = at,
            _ => (exchange.ended_at, entry.pause_ms) = (at, 0.0),
        }
        // An answer that was read whole has not failed because the page threw it away.
        if method == "loadingFailed" && !(entry.is_read && event.canceled) {
            exchange.abandoned = event.canceled || event.error_text == "net::ERR_ABORTED";
            exchange.failure = (!exchange.abandoned).then(|| event.error_text.clone());
        }
        self.begin(method, event, session, tab);
    }

    fn begin(&mut self, method: &str, event: &NetworkEvent, session: &Session, tab: &str) {
        let Some(exchange) = event
            .exchange(tab)
            .filter(|_| method == "requestWillBeSent")
        else {
            return;
        };
        let exchange = Exchange {
            started_at: event.wall_time * 1000.0,
            ..exchange
        };
        let source = if event.frame_id.is_empty() {
            &session.id
        } else {
            event.frame_id.as_str()
        };
        self.add(Entry {
            clock_offset: Some((event.wall_time - event.timestamp) * 1000.0),
            ..Entry::new(&event.request_id, source, session, exchange)
        });
    }

    pub fn add(&mut self, mut entry: Entry) -> &mut Entry {
        if self.entries.len() == MOST_KEPT {
            self.entries.pop_front();
        }
        if let Some(old) = self.entries.iter_mut().nth_back(MOST_BODIES) {
            (old.exchange.payload, old.exchange.answers) = Default::default();
        }
        let exchange = &mut entry.exchange;
        exchange.is_foreign =
            exchange.kind != ExchangeKind::Page && !same_owner(&exchange.url, &self.address);
        self.entries.push_back_mut(entry)
    }

    /// Nothing more is heard of the requests of a document or a worker that has gone.
    pub fn abandon(&mut self, source: &str, with_its_document: bool) {
        for Entry {
            exchange, pause_ms, ..
        } in self
            .entries
            .iter_mut()
            .filter(|entry| entry.source == source)
        {
            if with_its_document
                || !matches!(exchange.kind, ExchangeKind::Page | ExchangeKind::Frame)
            {
                exchange.abandoned |= exchange.ended_at.is_none();
                (exchange.ended_at, *pause_ms) =
                    (exchange.ended_at.or(Some(exchange.last_activity())), 0.0);
            }
        }
    }

    fn select(&self, time: f64, are_dropped: bool) -> Vec<Exchange> {
        let (entries, now) = (self.entries.iter(), now());
        entries
            .filter(|entry| entry.exchange.started_at >= time && entry.is_dropped == are_dropped)
            .map(|entry| entry.as_of(now))
            .collect()
    }

    pub fn since(&self, time: f64) -> Vec<Exchange> {
        self.select(time, false)
    }

    pub fn dropped_since(&self, time: f64) -> Vec<Exchange> {
        self.select(time, true)
    }

    pub fn entry_of(&self, exchange: &Exchange) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| {
            entry.exchange.started_at == exchange.started_at && entry.exchange.url == exchange.url
        })
    }

    /// The write that this request was waiting for, as a long poll of the same session.
    pub fn write_answered_by(&mut self, request: &str) -> Option<String> {
        let poll = self.entry(request)?.exchange.clone();
        let mut recent = self.entries.iter().rev().take(MOST_BODIES);
        Some(
            recent
                .find(|write| poll.is_poll_for(&write.exchange))?
                .request
                .clone(),
        )
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

/// No event tells a body that is slow from one that the page never reads.
fn pause_of(entry: &Entry, response: &Response, follows_action: bool) -> f64 {
    let is_a_channel = response
        .header("content-type")
        .is_some_and(|kind| kind.contains("event-stream"));
    let is_empty =
        response.header("content-length") == Some("0") || matches!(response.status, 204 | 300..400);
    match entry.exchange.kind {
        _ if is_empty || entry.is_read => 0.0,
        ExchangeKind::Data if entry.exchange.is_write() => LONG_STREAM_PAUSE_MS,
        ExchangeKind::Data if !is_a_channel || follows_action => STREAM_PAUSE_MS,
        _ => 0.0,
    }
}
