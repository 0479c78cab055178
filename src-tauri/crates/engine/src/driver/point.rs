//! From a written target to an element, and from an element to what a step keeps of it.

use waymark_browser::{Element, Found};
use waymark_route::matching::Purpose;
use waymark_route::syntax::{Pick, Query};
use waymark_route::template::with_inputs;
use waymark_route::view::{NodeId, resolve_with};
use waymark_route::{Step, Target, timing};

use super::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

const MOST_LISTED: usize = 8;

pub fn stale(number: u32) -> Failure {
    Failure::misuse(format!(
        "e{number} has left the page. Send look, and use a ref from that view"
    ))
}

impl Driver {
    /// The address of the page or frame that an element is in.
    pub(super) fn address_of(&self, element: &Element) -> String {
        Some(element.document.url.clone())
            .filter(|url| url.starts_with("http"))
            .unwrap_or_else(|| self.window.address())
    }

    /// The elements that a query means right now.
    pub async fn matches(&self, query: &Query) -> Outcome<Vec<NodeId>> {
        self.resolve(query, false).await
    }

    /// As `matches`, but only the texts that hold an input have to be whole. To miss what a condition asks about would go unnoticed.
    pub(super) async fn matches_loosely(&self, query: &Query) -> Outcome<Vec<NodeId>> {
        self.resolve(query, true).await
    }

    async fn resolve(&self, query: &Query, loosely: bool) -> Outcome<Vec<NodeId>> {
        if let Query {
            pick: Pick::Ref(number),
            within: None,
            near: None,
        } = query
        {
            return Ok(Vec::from_iter(self.viewer.refs.element(*number)));
        }
        let filled = query.map_text(&|text| with_inputs(text, &self.inputs));
        let selectors: Vec<_> = filled
            .picks()
            .filter_map(|pick| {
                if let Pick::Css(css) = pick {
                    Some(css.clone())
                } else {
                    None
                }
            })
            .collect();
        let outline = self.window.outline(&selectors).await?;
        let holds_input = |text: &str| {
            self.inputs
                .values()
                .any(|value| text.contains(value.as_str()))
        };
        Ok(resolve_with(
            &outline.root,
            &filled,
            &self.viewer.refs,
            &|text| filled != *query && (!loosely || holds_input(text)),
        ))
    }

    /// Waits for the query to mean something, for as long as the page is at work and `patience_ms` more.
    pub(super) async fn await_matches(
        &self,
        query: &Query,
        patience_ms: f64,
        progress: &Progress,
    ) -> Outcome<Vec<NodeId>> {
        loop {
            let quiet = self.quiet().await?;
            let found = self.matches(query).await?;
            if !found.is_empty() || quiet.for_ms >= patience_ms || progress.is_nearly_over() {
                return Ok(found);
            }
            progress
                .wait(&self.window, &format!("{query} is on the page"))
                .await;
        }
    }

    /// The one element that the query means, or `None` if there is none.
    pub(super) async fn point(
        &self,
        query: &Query,
        progress: &Progress,
    ) -> Outcome<Option<Element>> {
        let mut found = self
            .await_matches(query, timing::WRITTEN_TARGET_MS, progress)
            .await?;
        if found.is_empty() && query.to_string().contains("{{") {
            found = Box::pin(self.matches_behind(query, progress)).await?;
        }
        match found.as_slice() {
            [] => Ok(None),
            [one] => Ok(Some(self.window.element(*one)?)),
            many => {
                let cause = format!(
                    "{query} fits {} elements. Use a ref, or add near \"words\" or in TARGET",
                    many.len()
                );
                Err(Failure {
                    nearest: many.iter().take(MOST_LISTED).copied().collect(),
                    ..Failure::misuse(cause)
                })
            }
        }
    }

    /// `written` is kept if it can mean something on a later day, which a ref cannot.
    pub fn target_of(found: &Found, written: Option<&Query>, as_value: bool) -> Target {
        let css = found.css();
        let fingerprint = found.fingerprint.without_choice();
        let lasting = written.filter(|query| !query.has_ref()).cloned();
        let query =
            lasting.unwrap_or_else(|| fingerprint.query(css, as_value && !fingerprint.is_field()));
        Target {
            query: query.to_string(),
            locators: found.locators.clone(),
            fingerprint: Some(fingerprint),
        }
    }

    /// Makes what was seen fit to keep: inputs stand for their values, and no secret is in it.
    pub fn make_lasting(&self, step: &mut Step) {
        step.follow_inputs(&self.followed);
        step.follow_cells(&self.row_cells);
        step.map_seen(&|text| self.vault.hide(text));
        step.forget_carried(|value| self.vault.holds_secret(value));
    }

    /// The opposite, for this run.
    pub fn make_concrete(&self, step: &Step) -> Step {
        let mut step = step.clone();
        step.map_seen(&|text| with_inputs(&self.vault.reveal(text), &self.row_cells));
        step.with_inputs(&self.inputs)
    }
}

/// Whether a step wants its element for its text.
pub fn wants_value(step: &Step) -> bool {
    step.fingerprint().is_some_and(|print| print.is_data)
        || Purpose::of(&step.action, false, &Default::default()) == Purpose::Read
}
