//! What shows a candidate to be another element, whatever else agrees.

use super::case::Case;
use super::fit::Fit;
use super::purpose::Purpose;
use crate::words::{
    Wording, compare, has_grown_tenfold, holds_words, is_action, is_understood, overlap, words,
};
use crate::{Fingerprint, Record};

impl Case<'_> {
    /// The first aspect that rules the candidate out.
    pub fn contradiction(&self) -> Option<&'static str> {
        type Rule<'a> = (&'static str, fn(&Case<'a>) -> bool);
        let rules: [Rule; 11] = [
            ("role", Self::is_another_kind),
            ("row", Self::is_in_another_row),
            ("column", Self::is_in_another_column),
            ("label", Self::has_another_label),
            ("wording", Self::says_another_thing),
            ("name", Self::has_another_name),
            ("section", Self::is_in_another_section),
            ("dialog", Self::is_in_another_dialog),
            ("list", Self::is_in_another_list),
            ("frame", Self::is_in_another_frame),
            ("field name", Self::is_a_twin_field),
        ];
        rules
            .into_iter()
            .find(|(_, holds)| holds(self))
            .map(|(aspect, _)| aspect)
    }

    /// Translation changes headings and labels, but not the data in a row.
    fn differs_untranslated(&self, fit: Fit) -> bool {
        fit == Fit::Differs && !self.clues.translated
    }

    fn is_another_kind(&self) -> bool {
        let value_became_a_field = self.reads() && self.new.is_field();
        !self.clues.same_kind && !value_became_a_field
    }

    fn is_in_another_row(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        let known_by_label = self.reads()
            && c.label == Fit::Agrees
            && old.records.len() < 2
            && old.column.is_empty();
        let was_in_a_list = old.records.first().is_some_and(Record::is_listed);
        let needs_its_row = self.had_twins() || was_in_a_list && self.purpose != Purpose::Act;
        let keys_are_nearby = || {
            old.records
                .iter()
                .flat_map(Record::keys)
                .all(|key| holds_words(&new.nearby, &key.text))
        };
        match c.record {
            _ if known_by_label => false,
            Fit::Differs => true,
            Fit::Lacks => needs_its_row && !keys_are_nearby(),
            Fit::Agrees | Fit::Unknown => false,
        }
    }

    fn is_in_another_column(&self) -> bool {
        let old = self.old;

        let twins_share_its_row = || {
            old.records
                .first()
                .is_some_and(|row| row.cells.iter().any(|cell| cell.text == old.name))
        };
        // In a list of cards, its style is all that says which part of the card it is.
        if old.is_a_rows_link() && old.column.is_empty() {
            return old.classes != self.new.classes;
        }
        self.differs_untranslated(self.clues.column)
            && (self.reads() || old.is_field() || old.is_a_rows_link() || twins_share_its_row())
    }

    fn has_another_label(&self) -> bool {
        let known_by_label = self.reads() || self.old.name.is_empty() && self.old.is_field();
        known_by_label && self.differs_untranslated(self.clues.label)
    }

    fn says_another_thing(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        let captioned_alike = [c.label, c.column].contains(&Fit::Agrees);
        // "3 days ago" may become "2 weeks ago" in an element that has a name of its own.
        let only_its_unit_changed = || {
            c.anchored()
                && compare(&old.text, &new.text, false) != Wording::Opposed
                && overlap(&old.text, &new.text) > 0.0
        };
        self.differs_untranslated(c.own_wording) && !captioned_alike && !only_its_unit_changed()
    }

    fn has_another_name(&self) -> bool {
        let misses_the_input =
            self.old.exact && !self.reads() && self.clues.name > Wording::Recounted;
        self.clues.name == Wording::Opposed && !self.is_named_in_an_unknown_language()
            || self.clues.was_a_peer
            || misses_the_input
            || self.commits_to_more(|print| &print.name)
            || self.commits_to_more(|print| &print.text)
    }

    /// The sum or count that a risky step agrees to may vary, but not by an order of size.
    fn commits_to_more(&self, text: fn(&Fingerprint) -> &str) -> bool {
        self.is_risky() && has_grown_tenfold(text(self.old), text(self.new))
    }

    /// Its verb seems to be gone only because no word of the new name is known.
    fn is_named_in_an_unknown_language(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        let has_figures = old.words().contains(|c: char| c.is_ascii_digit());
        c.translated && c.same_id() && !has_figures && !is_understood(new.words())
    }

    fn is_in_another_section(&self) -> bool {
        match self.clues.section {
            Fit::Lacks => self.had_twins() && !self.told_from_twins(),
            fit => self.differs_untranslated(fit) && self.section_binds(),
        }
    }

    /// A page's own heading may be rewritten freely. That of a part of the page says whose the control is.
    fn section_binds(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        let (Some(was), Some(is)) = (old.sections.first(), new.sections.first()) else {
            return false;
        };
        let change = compare(&was.text, &is.text, false);
        let of_a_part = was.level > 1 && is.level > 1;
        let in_its_row = c.record == Fit::Agrees;
        let is_a_bare_verb = || is_action(&old.name) && words(&old.name).len() == 1;
        match self.purpose {
            _ if self.had_twins() => of_a_part || !self.told_from_twins(),
            _ if change == Wording::Extended => false,
            Purpose::Risky => !in_its_row,
            Purpose::Read => (of_a_part || change == Wording::Opposed) && !c.same_id(),
            Purpose::Act => of_a_part && !in_its_row && is_a_bare_verb(),
        }
    }

    fn is_in_another_dialog(&self) -> bool {
        let c = &self.clues;
        let entered_one = c.dialog == Fit::Unknown && !self.new.dialog.is_empty();
        match c.dialog {
            Fit::Lacks => self.had_twins() || self.is_risky(),
            _ if entered_one => self.had_twins() || self.is_risky() && !c.anchored(),
            fit => {
                self.is_risky() && self.differs_untranslated(fit)
                    || self.commits_to_more(|print| &print.dialog)
            }
        }
    }

    /// An input names one of a list's items, and its namesake in the site's menu is none of them.
    fn is_in_another_list(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        let skeleton = |path: &str| path.replace(|c: char| c.is_ascii_digit(), "");
        let is_a_menu = |print: &Fingerprint| !["", "main"].contains(&print.landmark.as_str());
        let has_own_heading = old
            .sections
            .first()
            .is_some_and(|heading| heading.level > 1);
        let is_elsewhere = old.in_popup && !new.in_popup
            || is_a_menu(old) != is_a_menu(new)
            || has_own_heading && self.differs_untranslated(c.section);
        old.exact && !self.reads() && is_elsewhere && skeleton(&old.path) != skeleton(&new.path)
    }

    fn is_in_another_frame(&self) -> bool {
        self.differs_untranslated(self.clues.frame)
            && (self.had_twins() || self.purpose != Purpose::Act)
    }

    fn is_a_twin_field(&self) -> bool {
        let c = &self.clues;
        let same_owner = [c.record, c.section].contains(&Fit::Agrees);
        self.had_twins() && self.old.is_field() && c.field_name == Fit::Differs && !same_owner
    }
}
