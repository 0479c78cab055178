//! Hands the events about requests and sockets to the windows that they concern.

use std::sync::Arc;

use serde_json::json;
use waymark_route::check::{Exchange, ExchangeKind};
use waymark_route::timing::STREAM_PAUSE_MS;
use waymark_route::wire::LARGEST_BODY;

use crate::connection::Session;
use crate::journal::{Owner, Record};
use crate::network::Entry;
use crate::network_event::NetworkEvent;
use crate::{Questions, answers, interception, now};

/// The `Network` events that are used.
pub fn is_used(name: &str) -> bool {
    let of_requests = [
        "requestWillBeSent",
        "responseReceived",
        "dataReceived",
        "eventSourceMessageReceived",
        "loadingFinished",
        "loadingFailed",
    ];
    of_requests.contains(&name)
        || [
            "webSocketCreated",
            "webSocketFrameSent",
            "webSocketFrameReceived",
            "webSocketClosed",
        ]
        .contains(&name)
}

pub fn enable(session: &Session) {
    session.post("Runtime.enable", json!({}));
    // Causes across timers tell a poll from what an action has sent.
    session.post("Runtime.setAsyncCallStackDepth", json!({"maxDepth": 8}));
    // A write's body comes with the event that holds it.
    session.post("Network.enable", json!({"maxTotalBufferSize": 4 * LARGEST_BODY, "maxResourceBufferSize": LARGEST_BODY, "maxPostDataSize": 1}));
}

/// Of a worker that several windows share, only the writes are noted: its reads hold no page up.
pub fn note(owner: &Owner, session: &Session, name: &str, event: &NetworkEvent, is_shared: bool) {
    let mut record = owner.journal.record.lock();
    let Record {
        network, sockets, ..
    } = &mut *record;
    if name.starts_with("webSocket") {
        sockets.note(name, event, session, network);
        if name == "webSocketCreated" {
            record.hook_sockets(session);
        }
        return;
    }
    if is_shared
        && name == "requestWillBeSent"
        && event
            .exchange("")
            .is_none_or(|exchange| !exchange.is_write())
    {
        return;
    }
    network.note(name, event, session, &owner.tab);
    if let Some(write) = (name == "loadingFinished")
        .then(|| network.write_answered_by(&event.request_id))
        .flatten()
    {
        answers::read_polled(owner.journal.clone(), session, &event.request_id, write);
    }
    let is_unread = |entry: &&mut Entry| {
        !entry.is_read && entry.exchange.kind == ExchangeKind::Data && entry.exchange.is_write()
    };
    if let Some(entry) = network
        .entry(&event.request_id)
        .filter(is_unread)
        .filter(|_| name == "loadingFinished")
    {
        entry.pause_ms = STREAM_PAUSE_MS;
        answers::read_streamed(owner.journal.clone(), session, event.request_id.clone());
    }
}

/// Lets a request that the browser holds go on, unless one of these windows drops it.
pub fn answer_held(owners: &[Owner], session: &Session, event: NetworkEvent) {
    if event.response_status_code.is_some() || event.response_error_reason.is_some() {
        let journals = owners
            .iter()
            .map(|owner| Arc::clone(&owner.journal))
            .collect();
        return answers::read_held(journals, session.clone(), event);
    }
    let (mut is_dropped, mut holds_answer) = (false, false);
    // The rest of a redirect belongs to a request that has left.
    for owner in owners
        .iter()
        .filter(|_| event.redirected_request_id.is_none())
    {
        let Some(held) = event.exchange(&owner.tab) else {
            continue;
        };
        let mut record = owner.journal.record.lock();
        if record.interception.guards.is_empty() && !held.is_write() && !held.payload.is_query {
            continue;
        }
        let Record {
            network,
            interception,
            questions,
            ..
        } = &mut *record;
        let follows_action = network.follows_action();
        if network.entry(&event.network_id).is_none() {
            let source = if event.frame_id.is_empty() {
                &session.id
            } else {
                event.frame_id.as_str()
            };
            let is_noted = held.is_write() || held.payload.is_query || interception.drops(&held);
            if !is_noted {
                continue;
            }
            network.add(Entry::new(
                &event.network_id,
                source,
                session,
                Exchange {
                    started_at: now(),
                    ..held.clone()
                },
            ));
        }
        let Some(entry) = network.entry(&event.network_id) else {
            continue;
        };
        (entry.exchange.method, entry.exchange.payload) = (held.method, held.payload);
        entry.is_dropped =
            !matches!(questions, Questions::Hold) && interception.drops(&entry.exchange);
        is_dropped |= entry.is_dropped;
        holds_answer |= follows_action
            && entry.exchange.is_write()
            && entry.exchange.kind == ExchangeKind::Data;
    }
    if is_dropped {
        interception::drop_request(session, &event.request_id)
    } else {
        interception::let_go(session, &event.request_id, holds_answer)
    }
}
