//! The page's tables and lists of cards.

use serde_json::{Value, json};
use waymark_route::matching::{PagerCandidate, nominate_pager};
use waymark_route::rows::{List, Shape};

use crate::{BrowserError, Document, Element, Result, Window};

/// A control that is further out from a list than this is not its pager.
const MOST_BOXES: usize = 6;

impl Window {
    /// The lists that may be the learned one, in any frame, each with its first rows only.
    pub async fn lists(&self, learned: &Shape) -> Result<Vec<(Element, Shape)>> {
        let lists_in = |document: Document| async move {
            let lists: Vec<List> = document.ask("lists", json!([learned])).await?;
            Ok(lists
                .into_iter()
                .map(|list| (document.element(list.handle), list.shape))
                .collect::<Vec<_>>())
        };
        let mut lists =
            BrowserError::unless_gone(lists_in(self.top().await?).await)?.unwrap_or_default();
        lists.extend(self.in_frames(lists_in).await.into_iter().flatten());
        Ok(lists)
    }

    pub async fn says_empty(&self, learned: &Shape) -> Result<bool> {
        self.top()
            .await?
            .ask("saysEmpty", json!([learned.id]))
            .await
    }
}

/// `item` is `Shape::item`.
impl Element {
    /// The list that it is, lies in or holds.
    pub async fn list_around(&self) -> Result<Option<Element>> {
        let handle: Option<u32> = self.ask("listAt", Value::Null).await?;
        Ok(handle.map(|handle| self.document.element(handle)))
    }

    pub async fn list(&self, learned: &Shape) -> Result<List> {
        self.ask("list", json!([learned])).await
    }

    /// Scrolls a virtual list back to its first row. Returns whether it has moved.
    pub async fn rewind(&self, item: &str) -> Result<bool> {
        self.ask("rewind", json!([item])).await
    }

    /// The control that brings this list's further rows, if it has any.
    pub async fn more_control(&self, item: &str) -> Result<Option<Element>> {
        for level in 0..MOST_BOXES {
            let controls: Vec<PagerCandidate> =
                self.ask("pagerCandidates", json!([item, level])).await?;
            if let Some(control) = nominate_pager(&controls) {
                return Ok((!control.spent).then(|| self.document.element(control.handle)));
            }
        }
        Ok(None)
    }

    /// Those of `controls` that belong to none of this list's rows.
    pub async fn outside_rows(
        &self,
        item: &str,
        mut controls: Vec<Element>,
    ) -> Result<Vec<Element>> {
        let is_beside = |control: &Element| control.document.id() == self.document.id();
        let handles: Vec<_> = controls
            .iter()
            .filter(|control| is_beside(control))
            .map(|control| control.handle)
            .collect();
        let inside: Vec<u32> = self.ask("inRows", json!([item, handles])).await?;
        controls.retain(|control| !(is_beside(control) && inside.contains(&control.handle)));
        Ok(controls)
    }

    /// The words with which the page says that this list goes on.
    pub async fn rest(&self, item: &str) -> Result<Option<String>> {
        self.ask("restOf", json!([item])).await
    }

    /// Its text, with a point in front of cents that are only set smaller.
    pub async fn with_cents(&self, text: &str) -> Result<String> {
        self.ask("withCents", json!([text])).await
    }

    /// It is a pager's control that leads no further.
    pub async fn is_spent(&self) -> Result<bool> {
        self.ask("isSpent", Value::Null).await
    }

    pub async fn scroll_on(&self, item: &str) -> Result<()> {
        self.ask("scrollOn", json!([item])).await
    }
}
