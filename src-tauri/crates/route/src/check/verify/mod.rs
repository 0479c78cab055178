//! Holds what followed an action against the step's check.

mod excuse;
mod failure;

use super::pattern::{fits, text_fits};
use super::{
    Download, Exchange, ExchangeKind, Need, Note, Observation, Traffic, blocked, is_write,
    same_owner, same_question,
};
use crate::words::{clip, says_success};
use crate::{Action, Effect, Step};

/// Silence after which an effect that has not come is taken not to be coming.
const PATIENCE_MS: f64 = 1200.0;
/// The same, for a step whose only sign of life is missing or whose write has not shown its result.
const LONG_PATIENCE_MS: f64 = 3000.0;
/// Time for a page to show an answer that has arrived.
const DRAW_MS: f64 = 120.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Holds,
    /// The site answers in another way now, but it plainly worked. The text says how.
    Evident(String),
    /// What is still awaited.
    Pending(String),
    Fails {
        fault: Fault,
        expected: String,
        seen: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The page no longer does what the route has learned.
    Drift,
    /// Nothing at all followed the action.
    Inert,
    /// The site or the network failed.
    Site,
    /// The site wants a person.
    Person(Need),
}

/// `translated` says that the page is in another language than it was learned in.
pub fn verify(step: &Step, seen: &Observation, traffic: Traffic, translated: bool) -> Verdict {
    Trial {
        step,
        seen,
        caused: traffic.caused(seen),
        notes: seen.notes(),
        traffic,
        translated,
    }
    .verdict()
}

struct Trial<'a> {
    step: &'a Step,
    seen: &'a Observation,
    caused: Vec<&'a Exchange>,
    notes: Vec<Note>,
    traffic: Traffic<'a>,
    translated: bool,
}

impl Trial<'_> {
    fn verdict(&self) -> Verdict {
        let unmet: Vec<_> = self
            .step
            .check
            .iter()
            .filter(|effect| !self.is_met(effect))
            .collect();
        let expected = || {
            unmet
                .first()
                .copied()
                .or(self.step.check.last())
                .map_or("it works".into(), Effect::to_string)
        };
        if self.may_outlive_failure(&unmet) {
            return Verdict::Pending(expected());
        }
        if let Some((fault, seen)) = self.failure(&unmet) {
            return Verdict::Fails {
                fault,
                expected: expected(),
                seen,
            };
        }
        let open = self
            .caused
            .iter()
            .find(|exchange| self.awaits(exchange, unmet.is_empty()));
        if let Some(exchange) = open {
            return Verdict::Pending(format!("{} is answered", describe(exchange)));
        }
        if !self.seen.page.parsed || self.seen.download == Some(Download::Running) {
            return Verdict::Pending(expected());
        }
        if unmet.is_empty() {
            // A refusal in the answer's body takes a moment to reach the screen.
            let silent_write =
                self.step.writes() && !self.has_shown_success() && self.silence() < DRAW_MS;
            return if silent_write {
                Verdict::Pending("the page shows the answer".into())
            } else {
                Verdict::Holds
            };
        }
        if unmet.iter().all(|effect| self.is_excused_at_once(effect)) {
            return Verdict::Holds;
        }
        if self.silence() < self.patience(&unmet)
            || self.seen.page.busy && self.silence() < 4.0 * LONG_PATIENCE_MS
        {
            return Verdict::Pending(expected());
        }
        if let Some((fault, seen)) = blocked(&self.seen.page).filter(|_| {
            self.moved() || self.seen.page.shows_captcha || self.seen.page.asks_for_code
        }) {
            return Verdict::Fails {
                fault,
                expected: expected(),
                seen,
            };
        }
        match unmet
            .iter()
            .find(|effect| !self.is_harmless(effect) && !self.is_evident(effect))
        {
            Some(effect) => {
                let fault = if self.did_nothing() {
                    Fault::Inert
                } else {
                    Fault::Drift
                };
                Verdict::Fails {
                    fault,
                    expected: effect.to_string(),
                    seen: self.instead_of(effect),
                }
            }
            None => match unmet.iter().find(|effect| !self.is_harmless(effect)) {
                Some(effect) => Verdict::Evident(format!(
                    "It was learned that {effect}; now {}",
                    self.instead_of(effect)
                )),
                None => Verdict::Holds,
            },
        }
    }

    fn commits(&self) -> bool {
        self.step.risky || self.step.writes()
    }

    fn moved(&self) -> bool {
        self.seen.new_document || self.seen.new_tab || self.seen.address_changed()
    }

    fn redrew(&self) -> bool {
        self.seen.page.changed_at >= self.seen.acted_at
    }

    fn did_nothing(&self) -> bool {
        let seen = self.seen;
        !self.moved()
            && !self.redrew()
            && self.caused.is_empty()
            && seen.asked.is_empty()
            && seen.download.is_none()
            && seen.page.states == seen.states_before
    }

    fn silence(&self) -> f64 {
        let activity = self.caused.iter().map(|exchange| exchange.last_activity());
        // A page that never stops redrawing must not keep a step waiting for ever.
        let network = activity.fold(self.seen.acted_at, f64::max);
        self.seen.now
            - network.max(
                self.seen
                    .page
                    .changed_at
                    .min(network + 2.0 * LONG_PATIENCE_MS),
            )
    }

    fn patience(&self, unmet: &[&Effect]) -> f64 {
        let would_fail = unmet
            .iter()
            .any(|effect| !self.is_harmless(effect) && !self.is_evident(effect));
        let base = if would_fail && self.commits() {
            LONG_PATIENCE_MS
        } else {
            PATIENCE_MS
        };
        base + 2.0 * f64::from(self.step.pace.lull_ms)
    }

    /// Once the check is met, only a new page and writes are worth waiting for.
    fn awaits(&self, exchange: &Exchange, is_met: bool) -> bool {
        let own_write = is_write(&exchange.method)
            && same_owner(&exchange.url, &self.seen.from)
            && !self.seen.new_document;
        self.traffic.holds_up(exchange, &self.seen.page.address)
            && (!is_met || exchange.kind == ExchangeKind::Page || own_write)
    }

    fn matching<'e>(
        &'e self,
        method: &'e str,
        pattern: &'e str,
    ) -> impl Iterator<Item = &'e Exchange> {
        self.seen
            .exchanges
            .iter()
            .filter(move |exchange| exchange.method == method && fits(pattern, &exchange.url))
    }

    fn is_met(&self, effect: &Effect) -> bool {
        let (seen, page) = (self.seen, &self.seen.page);
        match effect {
            Effect::Address { pattern } => {
                (self.moved() || matches!(self.step.action, Action::Go { .. }))
                    && fits(pattern, &page.address)
            }
            Effect::Tab { pattern } => seen.new_tab && fits(pattern, &page.address),
            Effect::Request {
                method,
                pattern,
                page,
            } => {
                let is_shown = !page
                    || seen.new_document
                    || seen.new_tab
                    || seen.download.is_some()
                    || self.silence() > DRAW_MS;
                is_shown
                    && self.matching(method, pattern).any(Exchange::succeeded)
                    && !self.matching(method, pattern).any(Exchange::is_open)
            }
            Effect::Heading { text } => self.moved() && text_fits(text, &clip(&page.heading, 200)),
            Effect::Message { text } => self
                .notes
                .iter()
                .any(|note| text_fits(text, &note.text) && !counts_nothing(&note.text, self.step)),
            Effect::Confirmation { text } => seen
                .asked
                .iter()
                .any(|asked| asked.accepted && same_question(text, &asked.text)),
            Effect::Download { extension } => {
                matches!(&seen.download, Some(Download::Saved { path }) if extension.is_empty() || path.to_lowercase().ends_with(&format!(".{extension}")))
            }
            Effect::Changed => {
                let answers = self
                    .caused
                    .iter()
                    .filter(|exchange| exchange.kind != ExchangeKind::Script)
                    .filter_map(|exchange| exchange.answered_at);
                // A debounced redraw comes late; one that comes at once is only the field's own.
                let due = self.seen.acted_at
                    + if self.step.action.sets_state() {
                        f64::from(self.step.pace.lull_ms) / 2.0
                    } else {
                        0.0
                    };
                self.moved()
                    || page.changed_at + 3.0 >= answers.fold(due, f64::max)
                        && self.redrew()
                        && !(page.busy && self.silence() < PATIENCE_MS)
            }
            Effect::State { name, on } => page.states.get(name) == Some(on),
            // These are checked on the element or the file itself.
            Effect::Holds
            | Effect::Content { .. }
            | Effect::FedBy { .. }
            | Effect::Replaces { .. } => true,
        }
    }

    fn has_shown_success(&self) -> bool {
        let shows = |effect: &Effect| {
            matches!(
                effect,
                Effect::Message { .. } | Effect::Heading { .. } | Effect::Download { .. }
            )
        };
        self.step
            .check
            .iter()
            .any(|effect| shows(effect) && self.is_met(effect))
    }

    fn has_shown_message(&self) -> bool {
        self.step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Message { .. }) && self.is_met(effect))
    }
}

/// "0 rows deleted" has the words of a success.
fn counts_nothing(text: &str, step: &Step) -> bool {
    let words = crate::words::words(text);
    step.writes()
        && words.iter().any(|word| word == "0")
        && !words
            .iter()
            .any(|word| word != "0" && word.contains(|c: char| c.is_ascii_digit()))
        && says_success(&text.replace('0', "1"))
}

fn describe(exchange: &Exchange) -> String {
    let path = url::Url::parse(&exchange.url)
        .map_or_else(|_| exchange.url.clone(), |url| url.path().to_owned());
    format!("{} {}", exchange.method, clip(&path, 100))
}
