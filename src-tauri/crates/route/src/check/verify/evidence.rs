//! One step beside what followed its action, and the facts about them that several rules share.

use crate::check::note::Note;
use crate::check::observed::{Download, Exchange, ExchangeKind, Observation};
use crate::check::pattern::{fits, text_fits};
use crate::check::question::same_question;
use crate::check::traffic::{Traffic, same_owner};
use crate::timing::{CLOCK_SLACK_MS, DRAW_MS, PATIENCE_MS, RESTLESS_CHECK_MS};
use crate::words::{clip, holds_words, says_success};
use crate::{Action, Effect, Step};

pub struct Evidence<'a> {
    pub step: &'a Step,
    pub seen: &'a Observation,
    pub caused: Vec<&'a Exchange>,
    pub notes: Vec<Note>,
    /// The learned effects that have not come.
    pub unmet: Vec<&'a Effect>,
    pub translated: bool,
    traffic: Traffic<'a>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        step: &'a Step,
        seen: &'a Observation,
        traffic: Traffic<'a>,
        translated: bool,
    ) -> Self {
        let mut evidence = Self {
            step,
            seen,
            caused: traffic.caused(seen),
            notes: seen.notes(),
            unmet: Vec::new(),
            translated,
            traffic,
        };
        evidence.unmet = step
            .check
            .iter()
            .filter(|effect| !evidence.is_met(effect))
            .collect();
        evidence
    }

    pub(super) fn commits(&self) -> bool {
        self.step.stakes() > crate::Stakes::Reads
    }

    pub fn learned(&self, kind: impl Fn(&Effect) -> bool) -> bool {
        self.step.check.iter().any(kind)
    }

    /// A learned effect of this kind has come.
    pub fn met(&self, kind: impl Fn(&Effect) -> bool) -> bool {
        self.learned(|effect| kind(effect) && !self.unmet.contains(&effect))
    }

    pub fn learned_messages(&self) -> impl Iterator<Item = &str> {
        self.step.check.iter().filter_map(|effect| match effect {
            Effect::Message { text } => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn has_shown_message(&self) -> bool {
        self.met(|effect| matches!(effect, Effect::Message { .. }))
    }

    pub fn has_shown_success(&self) -> bool {
        self.has_shown_message()
            || self.met(|effect| matches!(effect, Effect::Heading { .. } | Effect::Download { .. }))
    }

    /// Its field is read back afterwards. A control that resets itself is known only by what it causes.
    pub fn is_read_back(&self) -> bool {
        self.step.action.sets_state() && self.step.check.contains(&Effect::Holds)
    }

    pub fn writes(&self) -> impl Iterator<Item = &Exchange> {
        self.caused
            .iter()
            .copied()
            .filter(|exchange| exchange.is_write())
    }

    /// A write to the step's own site from the page that it acted on.
    pub fn is_own_write(&self, exchange: &Exchange) -> bool {
        self.writes().any(|write| write == exchange)
            && same_owner(&exchange.url, &self.seen.from)
            && !self.seen.new_document
    }

    /// Once the check is met, only a new page and writes are worth waiting for.
    pub fn open_request(&self) -> Option<&Exchange> {
        self.caused.iter().copied().find(|exchange| {
            exchange.is_owed()
                && self.traffic.holds_up(exchange, &self.seen.page.address)
                && (!self.unmet.is_empty()
                    || exchange.kind == ExchangeKind::Page
                    || self.is_own_write(exchange))
        })
    }

    pub fn did_nothing(&self) -> bool {
        let seen = self.seen;
        !seen.moved()
            && !seen.redrew()
            && self.caused.is_empty()
            && seen.asked.is_empty()
            && seen.download.is_none()
            && seen.page.states == seen.states_before
    }

    /// How long neither the network nor the page has done anything.
    pub fn silence(&self) -> f64 {
        let activity = self.caused.iter().map(|exchange| exchange.last_activity());
        let network = activity.fold(self.seen.acted_at, f64::max);
        self.seen.now - network.max(self.seen.page.changed_at.min(network + RESTLESS_CHECK_MS))
    }

    /// The first effect that is missing, or else the last that the step is known by.
    pub fn expected(&self) -> String {
        let last = self
            .step
            .check
            .iter()
            .rfind(|effect| **effect != Effect::NoObjection);
        self.unmet
            .first()
            .copied()
            .or(last)
            .map_or("it works".into(), Effect::to_string)
    }

    /// "0 rows deleted" has the words of a success.
    pub fn counts_nothing(&self, text: &str) -> bool {
        let is_all_zero = holds_words(text, "0") && !text.contains(|c| ('1'..='9').contains(&c));
        let was_so = self
            .learned_messages()
            .any(|learned| holds_words(learned, "0") && !learned.contains('#'));
        self.step.writes() && !was_so && is_all_zero && says_success(&text.replace('0', "1"))
    }

    /// A heartbeat is no step's frame, and a query is not the write of a step that has a contract.
    fn may_stand_for(&self, effect: &Effect, exchange: &Exchange) -> bool {
        let is_exact =
            matches!(effect, Effect::Request { method, .. } if *method == exchange.method);
        (is_exact || self.step.contract.is_none())
            && !(exchange.kind == ExchangeKind::Socket && exchange.from_timer_loop)
            && !(exchange.is_relayed
                && self
                    .learned_write(exchange)
                    .is_some_and(|learned| !learned.is_relayed))
    }

    /// What the contract has of this write.
    pub fn learned_write(&self, write: &Exchange) -> Option<&crate::LearnedWrite> {
        self.step
            .contract
            .as_ref()?
            .writes
            .iter()
            .find(|learned| learned.is(write))
    }

    /// A frame whose answer lacks some of the frames that came while learning.
    pub fn half_answered(&self) -> Option<&Exchange> {
        let frame = self
            .writes()
            .filter(|write| {
                write.kind == ExchangeKind::Socket
                    || self
                        .learned_write(write)
                        .is_some_and(|learned| !learned.frames.is_empty())
            })
            .last()?;
        let has_come = |shape: &String| self.writes().any(|write| write.frames.contains(shape));
        (!frame.is_complete && !self.learned_write(frame)?.frames.iter().all(has_come))
            .then_some(frame)
    }

    fn is_met(&self, effect: &Effect) -> bool {
        let (seen, page) = (self.seen, &self.seen.page);
        match effect {
            Effect::Address { pattern } => {
                (seen.moved() || matches!(self.step.action, Action::Go { .. }))
                    && fits(pattern, &page.address)
            }
            Effect::Tab { pattern } => seen.new_tab && fits(pattern, &page.address),
            Effect::Request { page, .. } => {
                let is_shown = !page
                    || seen.opened_a_page()
                    || seen.download.is_some()
                    || self.silence() > DRAW_MS;
                let sent = || {
                    seen.exchanges.iter().filter(|exchange| {
                        is_request(effect, exchange) && self.may_stand_for(effect, exchange)
                    })
                };
                is_shown && sent().any(Exchange::succeeded) && !sent().any(Exchange::is_owed)
            }
            Effect::Heading { text } => seen.moved() && text_fits(text, &clip(&page.heading, 200)),
            Effect::Message { text } => self
                .notes
                .iter()
                .any(|note| text_fits(text, &note.text) && !self.counts_nothing(&note.text)),
            Effect::Confirmation { text } => seen
                .asked
                .iter()
                .any(|asked| asked.accepted && same_question(text, &asked.text)),
            Effect::Download { extension } => {
                matches!(&seen.download, Some(Download::Saved { path }) if extension.is_empty() || path.to_lowercase().ends_with(&format!(".{extension}")))
            }
            Effect::Changed => seen.moved() || self.has_drawn_the_answer(),
            Effect::State { name, on } => page.states.get(name) == Some(on),
            // A sign-in form may be about to go, so it is waited out. A warning fails the step at once.
            Effect::NoObjection => page.need().is_none(),
            // These are checked on the element or the file itself.
            Effect::Holds
            | Effect::Content { .. }
            | Effect::InAnswer
            | Effect::FedBy { .. }
            | Effect::Replaces { .. } => true,
        }
    }

    fn has_drawn_the_answer(&self) -> bool {
        let (seen, step) = (self.seen, self.step);
        let answers = self
            .caused
            .iter()
            .filter(|exchange| exchange.kind != ExchangeKind::Script)
            .filter_map(|exchange| exchange.answered_at);
        // A debounced redraw comes late; one that comes at once is only the field's own.
        let debounce = if step.action.sets_state() {
            f64::from(step.pace.lull_ms) / 2.0
        } else {
            0.0
        };
        seen.page.changed_at + CLOCK_SLACK_MS >= answers.fold(seen.acted_at + debounce, f64::max)
            && seen.redrew()
            && !(seen.page.busy && self.silence() < PATIENCE_MS)
    }
}

/// A route that was saved before queries were told from writes has them as POST.
pub fn is_method(learned: &str, exchange: &Exchange) -> bool {
    learned == exchange.method || learned == "POST" && exchange.method == crate::QUERY
}

/// Whether the effect is this request.
pub fn is_request(effect: &Effect, exchange: &Exchange) -> bool {
    matches!(effect, Effect::Request { method, pattern, .. } if is_method(method, exchange) && fits(pattern, &exchange.url))
}
