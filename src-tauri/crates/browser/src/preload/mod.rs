//! Asks for a page's uncached scripts and styles while that page is still on its way, which saves a round trip.
//!
//! Nothing is served from memory. The page gets the early answer only if its own request would have been the same:
//! one that reaches the site after the page has been answered, with the same cookies, for a file that has never
//! changed. Otherwise its own request leaves.

mod fetch;
mod memory;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use waymark_route::check::pattern::request_pattern;

use self::fetch::{Fetched, cookies_for, digest_of, fetch};
use self::memory::{Memory, PageKey};
use crate::connection::Session;
use crate::interception::let_go;
use crate::journal::Owner;
use crate::network_event::NetworkEvent;
use crate::now;

const FILES: [&str; 2] = ["Script", "Stylesheet"];
const MOST_PATTERNS: usize = 50;

/// One page of a tab, from its request on.
pub struct Load {
    tab: String,
    page: PageKey,
    asked_at: f64,
    answered_at: watch::Sender<Option<f64>>,
    /// When its request began, by the protocol's steady clock. What is older has come from the memory cache.
    began: f64,
    round_trip_ms: f64,
    /// By address, each with the digest that it has to have.
    early: HashMap<String, (u64, JoinHandle<Option<Fetched>>)>,
    /// The addresses that the page may have had from here, and not from the site.
    taken_over: HashSet<String>,
    /// The addresses of the requests whose bodies are wanted.
    bodies: HashMap<String, String>,
}

/// What one browser knows of its sites.
#[derive(Default)]
pub struct Preloads(Arc<Mutex<Memory>>);

fn origin_of(url: &str) -> String {
    url::Url::parse(url)
        .map(|url| url.origin().ascii_serialization())
        .unwrap_or_default()
}

impl Preloads {
    /// For a request that the browser holds. True if it is answered from here.
    pub fn takes_over(&self, owner: &Owner, session: &Session, event: &NetworkEvent) -> bool {
        if event.frame_id != owner.tab {
            return false;
        }
        if event.r#type == "Document" {
            self.begin(owner, session, event);
        }
        FILES.contains(&event.r#type.as_str()) && self.serve(owner, session, event).is_some()
    }

    fn begin(&self, owner: &Owner, session: &Session, event: &NetworkEvent) {
        let (url, mut record) = (&event.request.url, owner.journal.record.lock());
        for (unused, (_, task)) in record.load.take().into_iter().flat_map(|last| last.early) {
            task.abort();
            self.0.lock().note_use(&unused, false);
        }
        let path = request_pattern(url, url, &Default::default());
        let mut load = Load {
            tab: owner.tab.clone(),
            page: PageKey {
                origin: origin_of(url),
                path: path.split('?').next().unwrap_or_default().into(),
            },
            asked_at: now(),
            answered_at: watch::Sender::new(None),
            began: f64::MAX,
            round_trip_ms: 0.0,
            early: HashMap::new(),
            taken_over: HashSet::new(),
            bodies: HashMap::new(),
        };
        // An early request has none of the tab's overrides, and a write may be dropped.
        let may_plan = event.request.method == "GET" && record.setup.locale.is_none();
        if let Some((plan, tab)) = self
            .0
            .lock()
            .plan(&load.page)
            .filter(|_| may_plan)
            .zip(record.tab_mut(&owner.tab))
        {
            if plan
                .files
                .iter()
                .any(|(url, _)| !tab.patterns.files.contains(url))
            {
                tab.patterns
                    .files
                    .splice(..0, plan.files.iter().map(|(url, _)| url.clone()));
                tab.patterns.files.truncate(MOST_PATTERNS);
                tab.patterns.enable(&tab.session);
            }
            load.round_trip_ms = plan.round_trip_ms;
            for (url, digest) in plan.files {
                let (session, tab, own, mut answered) = (
                    session.clone(),
                    owner.tab.clone(),
                    url.clone(),
                    load.answered_at.subscribe(),
                );
                let task = tokio::spawn(async move {
                    let _ = tokio::time::timeout(
                        Duration::from_secs_f64(plan.delay_ms / 1000.0),
                        answered.changed(),
                    )
                    .await;
                    fetch(&session, &tab, &own).await
                });
                load.early.insert(url, (digest, task));
            }
        }
        record.load = Some(load);
    }

    fn serve(&self, owner: &Owner, session: &Session, event: &NetworkEvent) -> Option<()> {
        let mut record = owner.journal.record.lock();
        let load = record.load.as_mut().filter(|load| load.tab == owner.tab)?;
        // What was sent one round trip before the page's answer arrived has reached the site after that answer left.
        let in_time_from = (*load.answered_at.borrow())? - load.round_trip_ms;
        let (url, (digest, task)) = load.early.remove_entry(&event.request.url)?;
        load.taken_over.insert(url.clone());
        let (memory, session, request) =
            (self.0.clone(), session.clone(), event.request_id.clone());
        tokio::spawn(async move {
            let (cookies, fetched) = tokio::join!(cookies_for(&session, &url), task);
            let fetched = fetched.ok().flatten().filter(|fetched| {
                cookies.as_ref() == Some(&fetched.cookies) && digest_of(&fetched.body) == digest
            });
            memory.lock().note_use(&url, fetched.is_some());
            let is_answered = match fetched.filter(|fetched| fetched.sent_at >= in_time_from) {
                Some(fetched) => fetched.answer(&session, &request).await.is_ok(),
                None => false,
            };
            if !is_answered {
                let_go(&session, &request, false);
            }
        });
        Some(())
    }

    /// For the `Network` events of a tab.
    pub fn note(&self, owner: &Owner, session: &Session, name: &str, event: &NetworkEvent) {
        let mut record = owner.journal.record.lock();
        let Some(load) = record.load.as_mut().filter(|load| load.tab == owner.tab) else {
            return;
        };
        match name {
            "responseReceived" if event.frame_id == owner.tab => {
                self.note_response(load, event);
            }
            "loadingFinished" => {
                let Some(url) = load.bodies.remove(&event.request_id) else {
                    return;
                };
                let (memory, asked) = (
                    self.0.clone(),
                    session.call::<Value, _>(
                        "Network.getResponseBody",
                        json!({"requestId": event.request_id}),
                    ),
                );
                tokio::spawn(async move {
                    match asked
                        .await
                        .ok()
                        .as_ref()
                        .and_then(|answer| answer["body"].as_str())
                    {
                        Some(body) => memory.lock().note_body(&url, digest_of(body)),
                        None => memory.lock().note_use(&url, false),
                    }
                });
            }
            _ => {}
        }
    }

    fn note_response(&self, load: &mut Load, event: &NetworkEvent) -> Option<()> {
        let (response, mut memory) = (event.response.as_ref()?, self.0.lock());
        let timing = response.timing.filter(|_| {
            !response.from_disk_cache
                && !response.from_service_worker
                && origin_of(&response.url) == load.page.origin
        })?;
        if event.r#type == "Document" {
            load.began = timing.request_time;
            load.answered_at.send_replace(Some(now()));
            memory.note_answer(&load.page, now() - load.asked_at);
        }
        if timing.request_time < load.began || load.taken_over.contains(&response.url) {
            return None;
        }
        memory.note_round_trip(
            &load.page.origin,
            timing.receive_headers_end - timing.send_end,
        );
        let may_be_kept = response.status == 200
            && !response
                .header("cache-control")
                .is_some_and(|rules| rules.contains("no-store"));
        if FILES.contains(&event.r#type.as_str())
            && may_be_kept
            && memory.note_file(&load.page, &response.url)
        {
            load.bodies
                .insert(event.request_id.clone(), response.url.clone());
        }
        Some(())
    }
}
