//! Gathers all that has followed an action.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use waymark_route::check::{Note, NoteStyle, Observation, PageReport};

use crate::{BrowserError, Document, Element, Readiness, Result, Window, now};

#[derive(Default, Deserialize)]
pub(crate) struct ArmedPage {
    states: BTreeMap<String, bool>,
    link: String,
    at: f64,
    readiness: Option<Readiness>,
    complaint: Option<String>,
}

/// How things stood just before an action.
pub struct Armed {
    page: ArmedPage,
    from: String,
    tabs: Vec<String>,
    top: u64,
    /// The frame that is acted in, if it is not the top one.
    frame: Option<Document>,
}

impl Armed {
    pub fn at(&self) -> f64 {
        self.page.at
    }

    /// How the aim for typing has left its field, if that needs nothing more.
    pub fn ready_field(&self) -> Option<Readiness> {
        self.page
            .readiness
            .clone()
            .filter(|readiness| matches!(readiness, Readiness::Ready { .. }))
    }

    /// What the page held against the field that is about to be typed in.
    pub fn complaint(&self) -> &str {
        self.page.complaint.as_deref().unwrap_or_default()
    }

    pub fn state(&self, name: &str) -> Option<bool> {
        self.page.states.get(name).copied()
    }
}

impl Window {
    /// Begins to watch, for an action that needs no aim.
    pub async fn arm(&self, element: Option<&Element>) -> Result<Armed> {
        let document = match element {
            Some(element) => element.document.clone(),
            None => self.top().await?,
        };
        let page = document
            .ask("arm", json!([element.map(|element| element.handle)]))
            .await?;
        self.armed(&document, page).await
    }

    /// Begins to watch without asking the page, which is about to be left and may be stuck.
    pub fn arm_to_leave(&self) -> Result<Armed> {
        let top = self
            .with_tab(|tab| Document::of(tab, &tab.id))?
            .map_or(0, |top| top.id());
        Ok(self.begin(
            ArmedPage {
                at: now().floor(),
                ..ArmedPage::default()
            },
            top,
            None,
        ))
    }

    /// For an aim that begins no action, and so must not end the watch that is going on.
    pub(crate) fn arm_idle(&self) -> Result<Armed> {
        Ok(Armed {
            page: ArmedPage::default(),
            from: self.address(),
            tabs: Vec::new(),
            top: 0,
            frame: None,
        })
    }

    pub(crate) async fn armed(&self, document: &Document, page: ArmedPage) -> Result<Armed> {
        let top = self.top().await?;
        let frame = (top.id() != document.id()).then(|| document.clone());
        if frame.is_some() {
            top.ask::<ArmedPage>("arm", json!([null])).await?;
        }
        Ok(self.begin(page, top.id(), frame))
    }

    fn begin(&self, page: ArmedPage, top: u64, frame: Option<Document>) -> Armed {
        let from = self.address();
        let mut record = self.journal.record.lock();
        (record.download, record.file_chooser, record.dragged) = (None, None, None);
        record.asked.clear();
        record.network.note_action(page.at);
        Armed {
            page,
            from,
            tabs: record.tabs.iter().map(|tab| tab.id.clone()).collect(),
            top,
            frame,
        }
    }

    /// Whether the document that was there before the action has not been replaced.
    pub fn still_shows(&self, armed: &Armed) -> bool {
        self.with_tab(|tab| Document::of(tab, &tab.id))
            .is_ok_and(|top| top.is_none_or(|top| top.id() == armed.top))
    }

    /// When the page asked to go to another, if it has since the action.
    pub fn asked_to_leave_at(&self, armed: &Armed) -> Option<f64> {
        Some(self.journal.record.lock().asked_to_leave_at).filter(|at| *at >= armed.at())
    }

    /// What the top document says of itself.
    pub async fn report(&self) -> Result<PageReport> {
        self.report_of(self.with_tab(|tab| Document::of(tab, &tab.id))?.as_ref())
            .await
    }

    async fn report_of(&self, document: Option<&Document>) -> Result<PageReport> {
        let Some(document) = document else {
            return Ok(PageReport::default());
        };
        Ok(
            BrowserError::unless_gone(document.ask("report", Value::Null).await)?
                .unwrap_or_default(),
        )
    }

    pub async fn observe(&self, armed: &Armed) -> Result<Observation> {
        let (exchanges, looked_at, tab, top, mut page) = loop {
            // The network is read first, so the page's report is never older than the answers that it is judged with.
            let (exchanges, looked_at) = (self.exchanges_since(armed.at()), now());
            let (tab, top) = self.with_tab(|tab| (tab.id.clone(), Document::of(tab, &tab.id)))?;
            let page = self.report_of(top.as_ref()).await?;
            // The next document may have come meanwhile, and no later event need tell of it.
            let next = self.with_tab(|tab| Document::of(tab, &tab.id))?;
            if page.parsed
                || next.is_none_or(|next| Some(next.id()) == top.as_ref().map(Document::id))
            {
                break (exchanges, looked_at, tab, top, page);
            }
        };
        let new_document = top.as_ref().is_none_or(|top| top.id() != armed.top);
        let new_tab = !armed.tabs.contains(&tab);
        if !page.address.starts_with("http") {
            page.address = self.address();
        }
        // A tab is blank for a moment before its page begins.
        page.parsed &= !(new_tab
            && !page.address.starts_with("http")
            && page.heading.is_empty()
            && looked_at - armed.at() < 1500.0);
        if let Some(acted_in) = armed.frame.as_ref().filter(|_| !new_document) {
            let frame = self.document_in(&acted_in.frame);
            let inner = self.report_of(frame.as_ref()).await?;
            merge(
                &mut page,
                inner,
                frame.filter(|frame| frame.id() != acted_in.id()),
                self.with_tab(|tab| tab.frames.contains_key(&acted_in.frame))?,
            );
        }
        let record = self.journal.record.lock();
        let late = record
            .network
            .since(armed.at())
            .into_iter()
            .skip(exchanges.len());
        // A request that began meanwhile counts as open until the next look.
        let late = late.map(|exchange| waymark_route::check::Exchange {
            answered_at: None,
            ended_at: None,
            status: None,
            failure: None,
            ..exchange
        });
        Ok(Observation {
            acted_at: armed.at(),
            now: looked_at,
            from: armed.from.clone(),
            link: armed.page.link.clone(),
            states_before: armed.page.states.clone(),
            new_document,
            new_tab,
            exchanges: exchanges.iter().cloned().chain(late).collect(),
            asked: record.asked.clone(),
            download: record.download.clone().map(|(_, download)| download),
            page,
        })
    }
}

/// Adds what happened in the frame that was acted in. `loaded` is its document, if that is a new one.
fn merge(page: &mut PageReport, inner: PageReport, loaded: Option<Document>, frame_remains: bool) {
    page.parsed &= inner.parsed || !frame_remains;
    page.changed_at = page
        .changed_at
        .max(inner.changed_at)
        .max(loaded.as_ref().map_or(0.0, Document::created_at));
    if loaded.is_some() && !inner.heading.is_empty() {
        page.notes.push(Note::new(inner.heading, NoteStyle::Plain));
    }
    page.notes.extend(inner.notes);
    page.busy |= inner.busy;
    (page.states, page.invalid_field) = (inner.states, inner.invalid_field);
}
