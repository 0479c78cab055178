//! Grades a value to be read that nothing contradicts.

use super::case::Case;
use super::fit::Fit;
use super::judgement::Grade;
use super::score::shape;
use crate::words::compare;

impl Case<'_> {
    /// A value has no check to catch a wrong guess, so it is the same or it is not used.
    pub fn grade_value(&self) -> Grade {
        let c = &self.clues;
        let in_its_cell = c.column == Fit::Agrees && c.record != Fit::Lacks;
        let same_caption = in_its_cell && c.label != Fit::Lacks
            || [c.label, c.own_wording].contains(&Fit::Agrees)
            || self.column_became_a_label();
        let had_a_caption = [c.label, c.column, c.own_wording]
            .iter()
            .any(|fit| *fit != Fit::Unknown);
        let is_same = if same_caption {
            in_its_cell || self.is_the_same_sort_of_value()
        } else if c.translated {
            let stood_alone = self.old.records.iter().all(|record| record.siblings == 0);
            c.same_id() || self.is_unmoved() && c.record != Fit::Lacks && stood_alone
        } else if had_a_caption {
            c.same_id() && c.column != Fit::Lacks
        } else {
            c.same_id() || self.is_known_by_its_row() || self.is_known_by_its_place()
        };
        if is_same {
            Grade::Same
        } else {
            Grade::Doubtful
        }
    }

    fn column_became_a_label(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        !old.column.is_empty()
            && c.record != Fit::Differs
            && compare(&old.column, &new.label, true).means_the_same()
    }

    fn is_styled_alike(&self) -> bool {
        self.old
            .classes
            .iter()
            .any(|class| self.new.classes.contains(class))
    }

    fn is_unmoved(&self) -> bool {
        self.old.path == self.new.path && self.old.classes == self.new.classes
    }

    fn is_the_same_sort_of_value(&self) -> bool {
        self.clues.same_id()
            || self.is_styled_alike()
            || self.is_unmoved()
            || shape(&self.old.text) == shape(&self.new.text)
    }

    fn is_known_by_its_row(&self) -> bool {
        let built_alike = self.old.tag == self.new.tag && self.is_the_same_sort_of_value();
        self.clues.record == Fit::Agrees
            && (self.is_styled_alike() || self.is_unmoved() || built_alike)
    }

    fn is_known_by_its_place(&self) -> bool {
        let Self {
            old,
            new,
            clues: c,
            scores,
            ..
        } = self;
        let same_text_around = self.is_unmoved() && old.nearby == new.nearby;
        let same_look = self.is_styled_alike() && scores.meaning > 0.9;
        let same_company = self.is_unmoved()
            && old.peers == new.peers
            && c.record == Fit::Unknown
            && scores.place > 0.8;
        c.section != Fit::Differs
            && (new.label.is_empty() && (same_text_around || same_look) || same_company)
    }
}
