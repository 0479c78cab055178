//! Folds a WebSocket's frames into exchanges: one for each frame that is sent, with those that come back.

use std::collections::HashMap;

use waymark_route::check::{Exchange, ExchangeKind};
use waymark_route::timing::{FIRST_FRAMES_MS, FRAMES_MS, LONG_STREAM_PAUSE_MS, STREAM_PAUSE_MS};
use waymark_route::wire::{AnswerBody, Conversation, Payload, shape_of};
use waymark_route::{QUERY, SOCKET};

use crate::connection::Session;
use crate::network::{Entry, Network};
use crate::network_event::{NetworkEvent, Response};
use crate::now;
use crate::socket_hook::Announced;

const MOST_SHAPES: usize = 64;
const MOST_ANSWERS: usize = 32;

struct Socket {
    url: String,
    session: Session,
    conversation: Conversation,
}

#[derive(Default)]
pub struct Sockets {
    open: HashMap<String, Socket>,
    /// What the page has said of the frame that it sends next.
    is_next_routine: bool,
}

/// So short a text can only be a sign of life. Two bytes of a binary format may say that an answer has ended.
fn is_heartbeat(frame: &[u8], is_text: bool) -> bool {
    is_text && frame.len() <= 2
}

fn sent_frame(url: &str) -> Exchange {
    let at = now();
    Exchange {
        method: SOCKET.into(),
        url: url.into(),
        kind: ExchangeKind::Socket,
        started_at: at,
        ended_at: Some(at),
        status: Some(101),
        ..Exchange::default()
    }
}

impl Sockets {
    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.open.values().map(|socket| &socket.session)
    }

    pub fn announce(&mut self, frame: Announced, session: &Session, network: &mut Network) {
        self.is_next_routine = frame.is_routine && !frame.is_muted;
        if frame.is_muted {
            let exchange = Exchange {
                from_timer_loop: frame.is_routine,
                ..sent_frame(&frame.url)
            };
            network
                .add(Entry::new("", "", session, exchange))
                .is_dropped = true;
        }
    }

    pub fn note(
        &mut self,
        method: &str,
        event: &NetworkEvent,
        session: &Session,
        network: &mut Network,
    ) {
        let id = &event.request_id;
        match (method, self.open.get_mut(id), &event.response) {
            ("webSocketCreated", ..) => {
                let socket = Socket {
                    url: event.url.clone(),
                    session: session.clone(),
                    conversation: Conversation::default(),
                };
                self.open.insert(id.clone(), socket);
            }
            ("webSocketFrameSent", Some(socket), Some(frame)) => {
                let (bytes, is_text) = frame.frame();
                // A heartbeat begins no answer, and must not take over the one that is under way.
                if !std::mem::take(&mut self.is_next_routine) && !is_heartbeat(&bytes, is_text) {
                    socket.send(id, &bytes, network);
                }
            }
            ("webSocketFrameReceived", Some(socket), Some(frame)) => {
                socket.receive(id, frame, network)
            }
            ("webSocketClosed", ..) => {
                self.open.remove(id);
                network
                    .entry(id)
                    .into_iter()
                    .for_each(|entry| entry.pause_ms = 0.0);
            }
            _ => {}
        }
    }
}

impl Socket {
    fn send(&mut self, id: &str, bytes: &[u8], network: &mut Network) {
        self.conversation.note_sent();
        network
            .entry(id)
            .into_iter()
            .for_each(|earlier| earlier.pause_ms = 0.0);
        let payload = Payload::read("", Some(bytes));
        let method = if payload.is_query { QUERY } else { SOCKET }.into();
        let exchange = Exchange {
            method,
            payload: payload.into(),
            ..sent_frame(&self.url)
        };
        network
            .add(Entry::new(id, &self.session.id, &self.session, exchange))
            .pause_ms = STREAM_PAUSE_MS;
    }

    fn receive(&mut self, id: &str, frame: &Response, network: &mut Network) {
        let at = now();
        let is_answered = |entry: &&mut Entry| {
            at - entry.exchange.last_activity() < entry.pause_ms.max(FRAMES_MS)
        };
        let Some(Entry {
            exchange, pause_ms, ..
        }) = network.entry(id).filter(is_answered)
        else {
            return;
        };
        let (bytes, is_text) = frame.frame();
        if is_heartbeat(&bytes, is_text) {
            return;
        }
        let (shape, was_under_way) = (shape_of(&bytes, is_text), self.conversation.is_under_way());
        self.conversation.note_received(&shape);
        let is_new = !exchange.frames.contains(&shape);
        // A ticker would keep the page from ever being quiet.
        if was_under_way
            || is_new && exchange.frames.len() < MOST_SHAPES
            || at - exchange.started_at < FIRST_FRAMES_MS
        {
            exchange.heard_at = Some(at);
        }
        exchange.frames.retain(|earlier| *earlier != shape);
        exchange
            .frames
            .drain(..exchange.frames.len().saturating_sub(MOST_SHAPES));
        exchange.frames.push(shape);
        if is_text
            && (is_new || exchange.answers.len() < MOST_ANSWERS)
            && exchange.answers.len() < 2 * MOST_ANSWERS
        {
            exchange
                .answers
                .extend(AnswerBody::read(&bytes).map(Into::into));
        }
        (exchange.answered_at, exchange.is_complete) = (
            exchange.answered_at.or(Some(at)),
            self.conversation.is_complete(),
        );
        *pause_ms = if self.conversation.is_under_way() {
            LONG_STREAM_PAUSE_MS
        } else {
            0.0
        };
    }
}
