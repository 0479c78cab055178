//! Fetches the bodies of answers from the browser.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::json;
use waymark_route::check::Exchange;
use waymark_route::wire::{AnswerBody, LARGEST_BODY};

use crate::connection::Session;
use crate::interception::let_go;
use crate::journal::Journal;
use crate::network_event::NetworkEvent;
use crate::{Result, Window};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fetched {
    body: String,
    base64_encoded: bool,
}

/// `domain` is `Fetch` for an answer that is held, and `Network` for one that the page has read.
fn fetch(
    session: &Session,
    domain: &str,
    id: &str,
) -> impl Future<Output = Result<Option<AnswerBody>>> + use<> {
    let fetched = session.call::<Fetched, _>(
        &format!("{domain}.getResponseBody"),
        json!({"requestId": id}),
    );
    async move {
        let Fetched {
            body,
            base64_encoded,
        } = fetched.await?;
        let bytes = if base64_encoded {
            BASE64_STANDARD.decode(body).ok()
        } else {
            Some(body.into_bytes())
        };
        Ok(bytes.and_then(|bytes| AnswerBody::read(&bytes)))
    }
}

/// A page need not read the answer to its write, so it is read here first. Streams and files are left to the page.
pub fn read_held(journals: Vec<Arc<Journal>>, session: Session, event: NetworkEvent) {
    let header = |name: &str| {
        event
            .response_headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| header.value.as_str())
    };
    let (kind, length) = (
        header("content-type").unwrap_or_default(),
        header("content-length").and_then(|length| length.parse::<usize>().ok()),
    );
    let is_a_stream = ["stream", "ndjson", "grpc", "connect"]
        .iter()
        .any(|name| kind.contains(name));
    let is_text = kind.is_empty() || kind.contains("json") || kind.starts_with("text/");
    let is_wanted = length.map_or(is_text && !is_a_stream, |length| length <= LARGEST_BODY);
    if !is_wanted
        || event
            .response_status_code
            .is_none_or(|status| (300..400).contains(&status))
    {
        return let_go(&session, &event.request_id, false);
    }
    let fetched = fetch(&session, "Fetch", &event.request_id);
    tokio::spawn(async move {
        if let Ok(answer) = fetched.await {
            let answer = answer.map(Arc::new);
            for journal in journals {
                if let Some(entry) = journal.record.lock().network.entry(&event.network_id)
                    && !std::mem::replace(&mut entry.is_read, true)
                {
                    entry.exchange.answers.extend(answer.clone());
                }
            }
        }
        let_go(&session, &event.request_id, false);
    });
}

/// For a write whose answer the page has read as it came. It counts as open until that is here.
pub fn read_streamed(journal: Arc<Journal>, session: &Session, request: String) {
    let fetched = fetch(session, "Network", &request);
    tokio::spawn(async move {
        let answer = fetched.await.ok().flatten();
        if let Some(entry) = journal.record.lock().network.entry(&request) {
            (entry.pause_ms, entry.exchange.answers) = (0.0, Vec::from_iter(answer.map(Arc::new)));
        }
        journal.news.send_replace(());
    });
}

/// For a long poll that has ended. What it brought answers `write`, as a socket's frame would.
pub fn read_polled(journal: Arc<Journal>, session: &Session, poll: &str, write: String) {
    let fetched = fetch(session, "Network", poll);
    tokio::spawn(async move {
        let answer = fetched.await.ok().flatten();
        if let Some(entry) = journal.record.lock().network.entry(&write) {
            entry.exchange.answers.extend(answer.map(Arc::new));
            (entry.exchange.frames, entry.exchange.heard_at) =
                (vec!["poll".into()], Some(crate::now()));
        }
        journal.news.send_replace(());
    });
}

impl Window {
    /// `None` if it is huge or binary, or the browser has let go of it.
    pub async fn answer_to(&self, exchange: &Exchange) -> Option<AnswerBody> {
        let fetched = {
            let record = self.journal.record.lock();
            let entry = record.network.entry_of(exchange)?;
            fetch(&entry.session, "Network", &entry.request)
        };
        fetched.await.ok()?
    }
}
