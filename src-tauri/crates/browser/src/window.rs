//! One job's tabs. The current tab is the one that was opened or chosen last.

use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{NavigateParams, ReloadParams};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use waymark_route::check::Exchange;
use waymark_route::timing;

use crate::connection::Session;
use crate::journal::{Journal, Tab};
use crate::{BrowserError, Document, Logged, Questions, Result, TabInfo};

#[derive(Clone)]
pub struct Window {
    root: Session,
    pub(crate) journal: Arc<Journal>,
}

impl Window {
    pub(crate) fn new(root: Session, journal: Arc<Journal>) -> Self {
        Self { root, journal }
    }

    pub(crate) fn with_tab<T>(&self, read: impl FnOnce(&Tab) -> T) -> Result<T> {
        let lost = || {
            if self.root.has_ended() {
                BrowserError::Ended
            } else {
                BrowserError::TabLost
            }
        };
        self.journal
            .record
            .lock()
            .tabs
            .last()
            .map(read)
            .ok_or_else(lost)
    }

    pub(crate) fn session(&self) -> Result<Session> {
        self.with_tab(|tab| tab.session.clone())
    }

    pub fn is_alive(&self) -> bool {
        self.session().is_ok()
    }

    pub fn address(&self) -> String {
        self.with_tab(|tab| tab.frames.get(&tab.id).map(|frame| frame.url.clone()))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    /// Returns at the next event in this window, or after `most`.
    pub async fn news(&self, most: Duration) {
        let _ = tokio::time::timeout(most, self.journal.news.subscribe().changed()).await;
    }

    /// The current tab's own document, once it has one.
    pub async fn top(&self) -> Result<Document> {
        loop {
            if let Some(document) = self.with_tab(|tab| Document::of(tab, &tab.id))? {
                return Ok(document);
            }
            self.news(Duration::from_millis(20)).await;
        }
    }

    /// The documents of the current tab's frames that have loaded, the top one left out.
    pub fn frames(&self) -> Vec<Document> {
        let of_frames = |tab: &Tab| {
            tab.frames
                .keys()
                .filter(|id| **id != tab.id)
                .filter_map(|id| Document::of(tab, id))
                .collect()
        };
        let mut documents: Vec<Document> = self.with_tab(of_frames).unwrap_or_default();
        documents.sort_by_key(Document::id);
        documents
    }

    pub fn document(&self, id: u64) -> Option<Document> {
        self.with_tab(|tab| {
            tab.frames
                .keys()
                .filter_map(|frame| Document::of(tab, frame))
                .find(|document| document.id() == id)
        })
        .ok()?
    }

    pub(crate) fn document_in(&self, frame: &str) -> Option<Document> {
        self.with_tab(|tab| Document::of(tab, frame)).ok()?
    }

    /// Returns when the new document has begun, with the network's error if there is one.
    pub async fn navigate(&self, url: &str) -> Result<Option<String>> {
        let error = self
            .session()?
            .send(NavigateParams::new(url))
            .await?
            .error_text;
        // A download ends its navigation so, and an answer such as 500 is judged by its status.
        Ok(error.filter(|error| {
            !["net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE"].contains(&error.as_str())
        }))
    }

    pub async fn reload(&self) -> Result<()> {
        self.session()?
            .send(ReloadParams::default())
            .await
            .map(drop)
    }

    /// Moves through the tab's history. False if there is no page that way.
    pub async fn go_by(&self, pages: i64) -> Result<bool> {
        let session = self.session()?;
        let history: Value = session.call("Page.getNavigationHistory", json!({})).await?;
        let wanted = usize::try_from(history["currentIndex"].as_i64().unwrap_or(0) + pages).ok();
        let Some(entry) = wanted
            .and_then(|at| history["entries"].get(at))
            .filter(|entry| entry["url"] != "about:blank")
        else {
            return Ok(false);
        };
        session
            .call::<IgnoredAny, _>(
                "Page.navigateToHistoryEntry",
                json!({"entryId": entry["id"]}),
            )
            .await
            .map(|_| true)
    }

    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        let ids: Vec<_> = self
            .journal
            .record
            .lock()
            .tabs
            .iter()
            .map(|tab| tab.id.clone())
            .collect();
        let mut tabs = Vec::new();
        for id in &ids {
            let Ok(answer) = self
                .root
                .call::<Value, _>("Target.getTargetInfo", json!({"targetId": id}))
                .await
            else {
                continue;
            };
            let text = |name: &str| {
                answer["targetInfo"][name]
                    .as_str()
                    .unwrap_or_default()
                    .to_owned()
            };
            tabs.push(TabInfo {
                id: id.clone(),
                title: text("title"),
                url: text("url"),
                is_current: Some(id) == ids.last(),
            });
        }
        Ok(tabs)
    }

    pub fn switch_to(&self, id: &str) {
        let tabs = &mut self.journal.record.lock().tabs;
        tabs.sort_by_key(|tab| tab.id == id);
        tabs.last()
            .inspect(|tab| tab.session.post("Page.bringToFront", json!({})));
    }

    pub fn answer_questions(&self, questions: Questions) {
        let mut record = self.journal.record.lock();
        (record.questions, record.answer) = (questions, None);
    }

    /// For the next prompt that is accepted.
    pub fn answer_prompt(&self, answer: Option<String>) {
        self.journal.record.lock().answer = answer;
    }

    pub fn has_answered_prompt(&self) -> bool {
        self.journal.record.lock().answer.is_none()
    }

    /// The text of the last alert since the last action.
    pub fn alerted(&self) -> Option<String> {
        let record = self.journal.record.lock();
        record
            .asked
            .iter()
            .rfind(|asked| !asked.is_question)
            .map(|asked| asked.text.clone())
    }

    pub fn exchanges_since(&self, time: f64) -> Vec<Exchange> {
        self.journal.record.lock().network.since(time)
    }

    pub fn console(&self) -> Vec<Logged> {
        self.journal
            .record
            .lock()
            .console
            .clone()
            .unwrap_or_default()
    }

    /// Readies it for another job: one tab, and no history that `back` could reach into.
    pub fn reset(&self) {
        self.stop_holding();
        let mut record = self.journal.record.lock();
        let extra = record.tabs.len().saturating_sub(1);
        for tab in record.tabs.drain(..extra) {
            self.root
                .post("Target.closeTarget", json!({"targetId": tab.id}));
        }
        record
            .tabs
            .last()
            .inspect(|tab| tab.session.post("Page.resetNavigationHistory", json!({})));
        // A new tab would not have it either.
        record.tabs.last().inspect(|tab| {
            tab.session.post(
                "Runtime.evaluate",
                json!({"expression": "sessionStorage.clear()"}),
            )
        });
        record.network.clear();
        record.pictures.stop();
        record.interception = Default::default();
        record.questions = Questions::RefuseAll;
    }

    pub fn close(&self) {
        let mut record = self.journal.record.lock();
        let is_guarded = record.interception.is_guarded();
        record
            .interception
            .guards
            .iter_mut()
            .for_each(|guard| guard.outlasts_page = true);
        record.questions = Questions::RefuseAll;
        for Tab { id, session, .. } in record.tabs.drain(..) {
            let root = self.root.clone();
            let close = move || root.post("Target.closeTarget", json!({"targetId": id}));
            if !is_guarded {
                close();
                continue;
            }
            // Nothing is held for a tab that closes, so its page has to be gone before.
            session.post(
                "Emulation.setScriptExecutionDisabled",
                json!({"value": true}),
            );
            let left = session.send(NavigateParams::new("about:blank"));
            tokio::spawn(async move {
                let _ = tokio::time::timeout(timing::BROWSER_LIMIT, left).await;
                tokio::time::sleep(timing::REACTION).await;
                close();
            });
        }
    }
}
