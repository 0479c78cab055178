//! When a step has worked although a learned effect did not come.
//!
//! Each excuse rests on a request, a state or another learned effect. Words only nominate a message as the new one.

use super::evidence::Evidence;
use crate::Effect;
use crate::check::blocked::blocked;
use crate::check::note::{Note, NoteStyle};
use crate::check::observed::GONE;
use crate::check::pattern::fits;
use crate::is_write;
use crate::timing::DRAW_MS;
use crate::words::{has_unequal_counts, other_outcome, overlap, says_success};

impl Evidence<'_> {
    /// The heading of a page that was only opened is often its data, and so is whether a row stays.
    pub fn is_only_data(&self, effect: &Effect) -> bool {
        let seen = self.seen;
        let only_opens = || !self.commits() && blocked(&seen.page).is_none();
        match effect {
            Effect::Heading { .. } => {
                seen.moved()
                    && !seen.page.heading.is_empty()
                    && (only_opens() || self.has_shown_message())
            }
            Effect::State { name, .. } => {
                name == GONE && !self.step.risky && self.silence() >= DRAW_MS
            }
            _ => false,
        }
    }

    /// Its absence tells nothing: a cache answered, or there was nothing to redraw.
    pub fn is_harmless(&self, effect: &Effect) -> bool {
        let (seen, step) = (self.seen, self.step);
        let has_read = !self.commits() && self.was_answered();
        match effect {
            // A frame that came late and carried nothing may have been a heartbeat.
            Effect::Request { method, .. } if method == crate::SOCKET => {
                let carries_nothing = step
                    .learned_writes()
                    .iter()
                    .all(|write| write.carries.is_empty());
                let was_late = f64::from(step.pace.lull_ms) > crate::timing::OWN_REDRAW_MS;
                carries_nothing
                    && was_late
                    && !step.risky
                    && self.reacted()
                    && self.unmet.len() == 1
                    && self.learned_messages().next().is_none()
            }
            Effect::Request { method, .. } => {
                !is_write(method)
                    && self.reacted()
                    && (!step.risky || step.writes() || self.has_shown_success())
            }
            Effect::Heading { .. } => seen.moved() && (!self.commits() || self.has_shown_message()),
            Effect::Message { .. } => {
                (has_read || !self.commits() && self.reacted())
                    && self.writes().next().is_none()
                    && !self.notes.iter().any(|note| note.style == NoteStyle::Alert)
            }
            Effect::Changed => self.is_read_back() || seen.redrew() || has_read,
            Effect::State { name, .. } if name == GONE => !step.risky,
            Effect::State { name, .. } => !seen.page.states.contains_key(name) && self.reacted(),
            _ => false,
        }
    }

    /// Something else shows that the step did its job.
    pub fn is_evident(&self, effect: &Effect) -> bool {
        let seen = self.seen;
        let wrote = self.writes().any(|write| write.succeeded());
        // A form that is accepted is usually answered with a redirect, and one that is refused is not.
        let redirected = seen.moved()
            && self
                .writes()
                .any(|write| matches!(write.status, Some(300..400)));
        let went_on =
            seen.address_changed() && self.met(|effect| matches!(effect, Effect::Address { .. }));
        let has_news = self.notes.iter().any(|note| self.may_be_the_message(note))
            || seen.moved()
                && says_success(&seen.page.heading)
                && !self.falls_short(&seen.page.heading);
        let did_its_work = match (self.step.writes(), self.step.risky) {
            (true, _) => wrote,
            (false, true) => self.was_answered() || seen.moved(),
            (false, false) => !self.did_nothing(),
        };
        match effect {
            Effect::Request { method, .. } => {
                is_write(method)
                    && wrote
                    && (self.has_shown_success() || has_news || went_on && redirected)
            }
            Effect::Message { .. } => did_its_work && has_news,
            // "Order on hold" comes by the same redirect as "Order placed" did.
            Effect::Heading { text } => {
                did_its_work && has_news
                    || wrote
                        && went_on
                        && !self.falls_short(&seen.page.heading)
                        && (redirected && !says_success(text) || self.translated)
            }
            Effect::Address { .. } | Effect::Tab { .. } if self.commits() => {
                wrote
                    && (self.has_shown_message()
                        || has_news
                        || redirected && self.has_shown_success())
            }
            Effect::Address { pattern } | Effect::Tab { pattern } => {
                seen.moved()
                    && (fits(pattern, &seen.page.address) || self.opened_its_page_elsewhere())
            }
            Effect::Confirmation { .. } => {
                wrote
                    && self.has_shown_success()
                    && seen.asked.iter().all(|asked| !asked.is_question)
            }
            Effect::Changed => wrote && has_news,
            Effect::State { name, .. } => name == GONE && wrote && (has_news || redirected),
            _ => false,
        }
    }

    /// Nominates a note as the learned message in other words. "Saved as a draft" is none for "Published".
    pub fn may_be_the_message(&self, note: &Note) -> bool {
        let is_good_news = match self.translated {
            true => note.is_success() || note.is_message() && !note.is_error(),
            false => {
                note.is_success()
                    && !self
                        .learned_messages()
                        .any(|text| other_outcome(text, &note.text))
            }
        };
        is_good_news && note.style != NoteStyle::Error && !note.red && !self.falls_short(&note.text)
    }

    /// Its figures may say that only a part was done.
    fn falls_short(&self, text: &str) -> bool {
        self.counts_nothing(text) || self.commits() && has_unequal_counts(text)
    }

    fn was_answered(&self) -> bool {
        self.caused.iter().any(|exchange| exchange.succeeded())
    }

    fn reacted(&self) -> bool {
        self.seen.moved() || self.seen.redrew() || self.is_read_back()
    }

    /// A page that has both another address and another heading, and that no link named, is another page.
    fn opened_its_page_elsewhere(&self) -> bool {
        let seen = self.seen;
        let is_another_heading = |effect: &Effect| matches!(effect, Effect::Heading { text } if overlap(text, &seen.page.heading) == 0.0);
        let may_be_it = self.translated || !self.learned(is_another_heading);
        let only_opened =
            !seen.link.is_empty() || self.writes().next().is_none() && seen.new_document;
        self.has_shown_success()
            || seen.link.trim_end_matches('/') == seen.page.address.trim_end_matches('/')
            || may_be_it && only_opened
    }

    /// The first missing effect that nothing excuses.
    pub fn unexcused(&self) -> Option<&Effect> {
        self.unmet
            .iter()
            .copied()
            .find(|effect| !self.is_harmless(effect) && !self.is_evident(effect))
    }
}
