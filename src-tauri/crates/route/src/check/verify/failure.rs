//! What rules out success.

use super::{DRAW_MS, Fault, PATIENCE_MS, Trial, describe};
use crate::Effect;
use crate::check::pattern::{fits, text_fits};
use crate::check::{
    Download, Exchange, ExchangeKind, Need, Note, NoteStyle, blocked, is_write, same_owner,
};
use crate::syntax::quote;
use crate::words::{clip, says_failure};

impl Trial<'_> {
    /// What rules out success, whatever else may yet happen.
    pub(super) fn failure(&self, unmet: &[&Effect]) -> Option<(Fault, String)> {
        let seen = self.seen;
        if let Some(asked) = seen
            .asked
            .iter()
            .find(|asked| asked.is_question && !asked.accepted)
        {
            return Some((
                Fault::Drift,
                format!(
                    "the browser asked {}, and was told no",
                    quote(&clip(&asked.text, 200))
                ),
            ));
        }
        if seen.download == Some(Download::Failed) {
            return Some((Fault::Site, "the download broke off".into()));
        }
        if let Some(exchange) = self.failed_request(unmet) {
            let fault = match (exchange.status, self.asks_for_a_person()) {
                (Some(401), _) => Fault::Person(Need::SignIn),
                (_, Some(fault)) => fault,
                (Some(407), _) => Fault::Person(Need::ProxyLogin),
                (Some(status @ 400..500), _)
                    if exchange.kind == ExchangeKind::Data && !matches!(status, 408 | 429) =>
                {
                    Fault::Drift
                }
                _ => Fault::Site,
            };
            let outcome = exchange
                .failure
                .clone()
                .filter(|_| exchange.status.is_none_or(|status| status < 400));
            let outcome = outcome.map_or_else(
                || format!("was answered with {}", exchange.status.unwrap_or(0)),
                |error| format!("failed with {error}"),
            );
            return Some((fault, format!("{} {outcome}", describe(exchange))));
        }
        if !seen.page.invalid_field.is_empty() && !unmet.is_empty() {
            return Some((
                Fault::Drift,
                format!(
                    "the form was not sent: {}",
                    quote(&clip(&seen.page.invalid_field, 160))
                ),
            ));
        }
        let said = self.new_error(unmet)?;
        let is_outage = matches!(blocked(&seen.page), Some((Fault::Site, _)));
        let fault =
            self.asks_for_a_person()
                .unwrap_or(if is_outage { Fault::Site } else { Fault::Drift });
        Some((fault, format!("the page says {}", quote(&clip(&said, 200)))))
    }

    /// Only a page that the step has led to counts, as the one that it began on may be a sign-in of the route's own.
    fn asks_for_a_person(&self) -> Option<Fault> {
        let (fault, _) = blocked(&self.seen.page).filter(|_| self.moved())?;
        matches!(fault, Fault::Person(_)).then_some(fault)
    }

    /// A write that is not the step's own, such as a log's, may fail before the step's own has shown its result.
    pub(super) fn may_outlive_failure(&self, unmet: &[&Effect]) -> bool {
        self.failed_request(unmet)
            .is_some_and(|exchange| !is_learned(exchange, unmet))
            && self.failed_request(&[]).is_none()
            && (self.silence() < PATIENCE_MS
                || self
                    .caused
                    .iter()
                    .any(|exchange| self.awaits(exchange, false)))
    }

    fn failed_request(&self, unmet: &[&Effect]) -> Option<&Exchange> {
        let learned: Vec<_> = self.step.check.iter().collect();
        let was_retried = |failed: &Exchange| {
            self.seen.exchanges.iter().any(|e| {
                e.url == failed.url && e.method == failed.method && e.started_at > failed.started_at
            })
        };
        let expects_an_error = self
            .step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Message { text } if self.step.tolerated.contains(text)));
        self.seen
            .exchanges
            .iter()
            .filter(|exchange| exchange.failed() && !was_retried(exchange))
            .find(|exchange| {
                let own_write = is_write(&exchange.method)
                    && self.caused.contains(exchange)
                    && same_owner(&exchange.url, &self.seen.from)
                    && !self.seen.new_document;
                match exchange.kind {
                    ExchangeKind::Page => {
                        self.seen.page.parsed
                            && (self.seen.new_document
                                || self.seen.new_tab
                                || self.silence() > DRAW_MS)
                    }
                    // The page gets a moment to renew a token and try again.
                    _ if exchange.status == Some(401) && self.silence() < PATIENCE_MS / 2.0 => {
                        false
                    }
                    _ => {
                        is_learned(exchange, unmet)
                            || own_write
                                && !expects_an_error
                                && (is_learned(exchange, &learned)
                                    || !self.step.writes()
                                    || !unmet.is_empty())
                    }
                }
            })
    }

    /// An error that was not there when the step was learned.
    fn new_error(&self, unmet: &[&Effect]) -> Option<String> {
        let step = self.step;
        let commits = self.commits();
        let is_new = |text: &str| !step.tolerated.iter().any(|known| text_fits(known, text));
        let counts = |note: &&Note| match note.style {
            // Data can hold any word, so plain text counts only where success has not shown itself.
            NoteStyle::Plain => {
                commits
                    && !self.has_shown_message()
                    && !self.seen.new_document
                    && self.notes.len() <= 3
                    && self.silence() >= DRAW_MS
            }
            _ if self.seen.new_document || self.seen.new_tab => {
                commits
                    && !self.has_shown_message()
                    && (!unmet.is_empty()
                        || !self.seen.address_changed()
                        || !self.has_shown_success())
            }
            // A field that is only half way through a form may well complain.
            _ => {
                commits
                    || !step.action.sets_state()
                        && !self.has_shown_message()
                        && (!unmet.is_empty() || !self.caused.is_empty())
            }
        };
        let note = self
            .notes
            .iter()
            .filter(|note| note.is_error() && is_new(&note.text))
            .find(counts)
            .map(|note| note.text.clone());
        let heading = &self.seen.page.heading;
        let lost_its_heading = unmet
            .iter()
            .any(|effect| matches!(effect, Effect::Heading { .. }));
        note.or_else(|| {
            (commits
                && self.moved()
                && lost_its_heading
                && says_failure(heading)
                && !self.has_shown_message())
            .then(|| heading.clone())
        })
    }

    pub(super) fn instead_of(&self, effect: &Effect) -> String {
        let seen = self.seen;
        let note = self
            .notes
            .iter()
            .find(|note| note.is_message())
            .or(self.notes.first());
        let write = self
            .caused
            .iter()
            .find(|exchange| is_write(&exchange.method));
        match (effect, note, write) {
            _ if self.did_nothing() => "nothing happened".into(),
            (Effect::Request { .. }, _, Some(exchange)) => {
                format!("{} was sent in its place", describe(exchange))
            }
            (Effect::Request { .. }, ..) => "that request was never sent".into(),
            (Effect::Address { .. } | Effect::Tab { .. }, ..) if self.moved() => {
                format!("the address is {}", clip(&seen.page.address, 160))
            }
            (Effect::Heading { .. }, ..) if self.moved() => {
                format!(
                    "the page is headed {}",
                    quote(&clip(&seen.page.heading, 120))
                )
            }
            (Effect::Download { .. }, ..) if seen.download.is_some() => {
                "another kind of file came down".into()
            }
            (Effect::Confirmation { .. }, ..) => "it asked nothing".into(),
            (_, Some(note), _) => format!("the page says {}", quote(&clip(&note.text, 200))),
            (Effect::Message { .. }, ..) => "no message appeared".into(),
            _ => "that did not happen".into(),
        }
    }
}

fn is_learned(exchange: &Exchange, effects: &[&Effect]) -> bool {
    effects.iter().any(|effect| match effect {
        Effect::Request {
            method, pattern, ..
        } => *method == exchange.method && fits(pattern, &exchange.url),
        _ => false,
    })
}
