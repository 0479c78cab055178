//! When a step has worked although a learned effect did not come.

use super::{DRAW_MS, Trial, counts_nothing};
use crate::Effect;
use crate::check::pattern::fits;
use crate::check::{GONE, Note, NoteStyle, blocked, is_write};
use crate::words::{overlap, says_success};

impl Trial<'_> {
    /// The heading of a page that was only opened is often its data.
    pub(super) fn is_excused_at_once(&self, effect: &Effect) -> bool {
        let only_opens = !self.commits() && blocked(&self.seen.page).is_none();
        match effect {
            Effect::Heading { .. } => {
                self.moved()
                    && !self.seen.page.heading.is_empty()
                    && (only_opens || self.has_shown_message())
            }
            Effect::State { name, .. } => {
                name == GONE && !self.step.risky && self.silence() >= DRAW_MS
            }
            _ => false,
        }
    }

    /// Its absence tells nothing: a cache answered, or there was nothing to redraw.
    pub(super) fn is_harmless(&self, effect: &Effect) -> bool {
        let commits = self.commits();
        let reacted = self.moved() || self.redrew() || self.step.action.sets_state();
        match effect {
            Effect::Request { method, .. } => {
                !is_write(method)
                    && reacted
                    && (!self.step.risky || self.step.writes() || self.has_shown_success())
            }
            Effect::Heading { .. } => self.moved() && (!commits || self.has_shown_message()),
            Effect::Message { .. } => {
                !commits
                    && (reacted || self.caused.iter().any(|exchange| exchange.succeeded()))
                    && self.sent_no_write()
                    && !self.notes.iter().any(|note| note.style == NoteStyle::Alert)
            }
            Effect::Changed => {
                self.step.action.sets_state()
                    || self.redrew()
                    || !commits && self.caused.iter().any(|exchange| exchange.succeeded())
            }
            Effect::State { name, .. } if name == GONE => !self.step.risky,
            Effect::State { name, .. } => !self.seen.page.states.contains_key(name) && reacted,
            _ => false,
        }
    }

    fn sent_no_write(&self) -> bool {
        !self
            .caused
            .iter()
            .any(|exchange| is_write(&exchange.method))
    }

    /// It did not happen, but something else shows that the step did its job.
    pub(super) fn is_evident(&self, effect: &Effect) -> bool {
        let seen = self.seen;
        let wrote = self
            .caused
            .iter()
            .any(|exchange| is_write(&exchange.method) && exchange.succeeded());
        let is_translation =
            |note: &Note| self.translated && note.is_message() && note.style != NoteStyle::Error;
        let good_news = self.notes.iter().any(|note| {
            (note.is_success() || is_translation(note)) && !self.changes_the_subject(note)
        }) || self.moved() && says_success(&seen.page.heading);
        let shown = self.has_shown_success() || good_news;
        let went_on = seen.address_changed()
            && self
                .step
                .check
                .iter()
                .any(|effect| matches!(effect, Effect::Address { .. }) && self.is_met(effect));
        match effect {
            Effect::Request { method, .. } => {
                is_write(method) && wrote && (shown || went_on && self.redirected())
            }
            Effect::Message { .. } => good_news && (wrote || !self.step.writes()),
            // "Order on hold" comes by the same redirect as "Order placed" did.
            Effect::Heading { text } => {
                good_news
                    || wrote
                        && went_on
                        && (self.redirected() && !says_success(text) || self.translated)
            }
            Effect::Address { .. } | Effect::Tab { .. } if self.commits() => {
                let reached_its_page =
                    self.moved() && self.has_shown_success() && self.redirected();
                wrote && (self.has_shown_message() || good_news || reached_its_page)
            }
            Effect::Address { pattern } | Effect::Tab { pattern } => {
                self.moved()
                    && (fits(pattern, &seen.page.address) || self.opened_its_page_elsewhere())
            }
            Effect::Confirmation { .. } => {
                seen.asked.iter().all(|asked| !asked.is_question)
                    && wrote
                    && self.has_shown_success()
            }
            Effect::Changed => wrote && good_news,
            Effect::State { name, .. } => {
                name == GONE && wrote && (good_news || self.moved() && self.redirected())
            }
            _ => false,
        }
    }

    /// A page that has both another address and another heading, and that no link named, is another page.
    fn opened_its_page_elsewhere(&self) -> bool {
        let seen = self.seen;
        let is_another_heading = |effect: &Effect| matches!(effect, Effect::Heading { text } if overlap(text, &seen.page.heading) == 0.0);
        let may_be_it = self.translated || !self.step.check.iter().any(is_another_heading);
        let only_opened = !seen.link.is_empty() || self.sent_no_write() && seen.new_document;
        self.has_shown_success()
            || seen.link.trim_end_matches('/') == seen.page.address.trim_end_matches('/')
            || may_be_it && only_opened
    }

    /// "Saved as a draft" is good news, but not the news that "Published" was.
    fn changes_the_subject(&self, note: &Note) -> bool {
        let learned = self.step.check.iter().filter_map(|effect| {
            if let Effect::Message { text } = effect {
                Some(text)
            } else {
                None
            }
        });
        counts_nothing(&note.text, self.step)
            || !self.translated
                && learned
                    .into_iter()
                    .any(|text| crate::words::other_outcome(text, &note.text))
    }

    /// A form that is accepted is usually answered with a redirect, and one that is refused is not.
    fn redirected(&self) -> bool {
        self.caused
            .iter()
            .any(|exchange| is_write(&exchange.method) && matches!(exchange.status, Some(300..400)))
    }
}
