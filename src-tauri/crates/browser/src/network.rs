//! Folds the protocol's network events into exchanges.

use std::collections::VecDeque;

use serde::Deserialize;
use waymark_route::check::{Exchange, ExchangeKind};

use crate::interception::is_write;

const MOST_KEPT: usize = 2000;

struct Entry {
    request: String,
    frame: String,
    /// What turns the protocol's steady clock into the time of day.
    clock_offset: f64,
    /// It counts only if the site answers it all the same.
    is_to_be_dropped: bool,
    exchange: Exchange,
}

#[derive(Default)]
pub struct Network {
    entries: VecDeque<Entry>,
}

/// The fields that are used of the four events that tell a request's story.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NetworkEvent {
    request_id: String,
    frame_id: String,
    timestamp: f64,
    wall_time: f64,
    r#type: String,
    request: Request,
    initiator: Initiator,
    response: Option<Response>,
    redirect_response: Option<Response>,
    error_text: String,
    canceled: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    url: String,
    method: String,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Initiator {
    stack: Option<Stack>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stack {
    description: String,
    call_frames: Vec<CallFrame>,
    parent: Option<Box<Stack>>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct CallFrame {
    script_id: String,
    line_number: i64,
    column_number: i64,
}

impl Stack {
    /// An interval, or a timeout that keeps setting itself.
    fn is_timer_loop(&self) -> bool {
        let causes: Vec<_> =
            std::iter::successors(Some(self), |stack| stack.parent.as_deref()).collect();
        let timeouts: Vec<_> = causes
            .iter()
            .filter(|stack| stack.description == "setTimeout")
            .map(|stack| &stack.call_frames)
            .collect();
        causes
            .iter()
            .any(|stack| stack.description == "setInterval")
            || timeouts.len() > 2 && timeouts[1..].contains(&timeouts[0])
    }
}

impl Network {
    pub fn note(&mut self, method: &str, event: NetworkEvent, tab: &str, drops_writes: bool) {
        if let Some(entry) = self
            .entries
            .iter_mut()
            .rfind(|entry| entry.request == event.request_id)
        {
            let (exchange, at) = (
                &mut entry.exchange,
                Some(event.timestamp * 1000.0 + entry.clock_offset),
            );
            if let Some(response) = event.response.as_ref().or(event.redirect_response.as_ref()) {
                (exchange.status, exchange.answered_at) = (Some(response.status), at);
            }
            if method != "responseReceived" {
                exchange.ended_at = at;
            }
            if method == "loadingFailed" {
                exchange.abandoned = event.canceled || event.error_text == "net::ERR_ABORTED";
                exchange.failure = (!exchange.abandoned).then(|| event.error_text.clone());
            }
        }
        if method == "requestWillBeSent" {
            self.begin(event, tab, drops_writes);
        }
    }

    fn begin(&mut self, event: NetworkEvent, tab: &str, drops_writes: bool) {
        let kind = match event.r#type.as_str() {
            "Document" if event.frame_id == tab => ExchangeKind::Page,
            "Document" => ExchangeKind::Frame,
            "XHR" | "Fetch" => ExchangeKind::Data,
            "Script" => ExchangeKind::Script,
            _ => return,
        };
        if event.request.url.starts_with("data:") || event.request.url.starts_with("blob:") {
            return;
        }
        if self.entries.len() == MOST_KEPT {
            self.entries.pop_front();
        }
        let exchange = Exchange {
            method: event.request.method,
            url: event.request.url,
            kind,
            started_at: event.wall_time * 1000.0,
            from_timer_loop: event
                .initiator
                .stack
                .is_some_and(|stack| stack.is_timer_loop()),
            ..Exchange::default()
        };
        let clock_offset = (event.wall_time - event.timestamp) * 1000.0;
        self.entries.push_back(Entry {
            request: event.request_id,
            frame: event.frame_id,
            clock_offset,
            is_to_be_dropped: drops_writes && is_write(&exchange.method),
            exchange,
        });
    }

    /// Nothing more is heard of the requests of a document that has gone.
    pub fn abandon(&mut self, frame: &str, with_its_document: bool) {
        let is_lost = |entry: &&mut Entry| {
            let is_document = matches!(
                entry.exchange.kind,
                ExchangeKind::Page | ExchangeKind::Frame
            );
            entry.frame == frame
                && entry.exchange.ended_at.is_none()
                && (with_its_document || !is_document)
        };
        for Entry { exchange, .. } in self.entries.iter_mut().filter(is_lost) {
            (exchange.abandoned, exchange.ended_at) = (true, Some(exchange.last_activity()));
        }
    }

    pub fn since(&self, time: f64) -> Vec<Exchange> {
        self.entries
            .iter()
            .filter(|entry| entry.exchange.started_at >= time)
            .filter(|entry| !entry.is_to_be_dropped || entry.exchange.status.is_some())
            .map(|entry| entry.exchange.clone())
            .collect()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
