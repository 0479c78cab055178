//! Grades a control that nothing contradicts.

use super::case::Case;
use super::fit::Fit;
use super::judgement::Grade;
use super::place::{depth_change, size_likeness};
use crate::Family;
use crate::words::{Wording, is_action, words};

/// From this factor on, a change in the distance from the page's top is a move to another part of it.
const FAR: f64 = 2.2;
/// Below this likeness of size, it is another sort of thing: a tile for a link, a link for a logo.
const RESHAPED: f64 = 0.25;
const NEAR_PX: f64 = 200.0;
const SAME_SIZE: f64 = 0.75;

impl Case<'_> {
    pub fn grade_control(&self) -> Grade {
        let Self {
            old,
            new,
            clues: c,
            scores,
            ..
        } = self;
        if self.may_be_a_surviving_twin() || self.is_only_words_now() {
            return Grade::Doubtful;
        }
        let had_no_name = old.words().is_empty() || old.name.is_empty() && old.is_field();
        match c.name {
            Wording::Same | Wording::Recounted if scores.whole >= 0.5 || c.anchored() => {
                Grade::Same
            }
            Wording::Reworded if c.named_alike() && c.translated => Grade::Same,
            Wording::Same | Wording::Recounted | Wording::Reworded if scores.whole >= 0.4 => {
                Grade::Similar
            }
            Wording::Missing if had_no_name => self.grade_nameless(),
            Wording::Missing if c.anchored() => Grade::Similar,
            _ if c.translated && (c.anchored() || old.path == new.path) => Grade::Similar,
            Wording::Extended if self.may_be_another_option() => Grade::Doubtful,
            Wording::Extended if self.has_a_longer_hint() => Grade::Similar,
            Wording::Extended
                if c.anchored() || self.is_the_same_verb() || self.lost_unseen_words() =>
            {
                Grade::Similar
            }
            Wording::Altered | Wording::Unrelated
                if self.is_a_renamed_link() || self.has_a_new_hint() =>
            {
                Grade::Similar
            }
            _ => Grade::Doubtful,
        }
    }

    /// Pages repeat names: the footer has the menu's links. One that is far from where the learned element stood,
    /// or looks nothing like it, needs a tie to it besides its name.
    pub fn is_elsewhere(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        let same_owner = [c.record, c.label, c.section, c.dialog, c.frame].contains(&Fit::Agrees);
        let same_company = old.peers.iter().any(|peer| new.peers.contains(peer));
        let skeleton = |path: &'_ str| path.replace(|c: char| c.is_ascii_digit(), "");
        let in_the_same_list = skeleton(&old.path) == skeleton(&new.path)
            && (old.bounds.y - new.bounds.y).abs() < NEAR_PX;
        if old.is_field() || c.named_alike() || same_owner || same_company || in_the_same_list {
            return false;
        }
        let size = size_likeness(&old.bounds, &new.bounds);
        let same_link = c.link == Fit::Agrees;
        let moved_as_it_was = same_link && size > 0.95;
        let changed_ends = matches!(
            (old.landmark.as_str(), new.landmark.as_str()),
            ("banner", "contentinfo") | ("contentinfo", "banner")
        );
        let moved = changed_ends || depth_change(&old.bounds, &new.bounds) >= FAR;
        let reshaped = size < RESHAPED && !(same_link && c.name != Wording::Missing);
        moved && !moved_as_it_was || reshaped
    }

    /// With a twin gone, nothing but its name may be left to say which one this is.
    fn may_be_a_surviving_twin(&self) -> bool {
        let Self {
            old, new, clues: c, ..
        } = self;
        if new.twins >= old.twins || self.told_from_twins() || c.field_name == Fit::Agrees {
            return false;
        }
        let had_own_section = old
            .sections
            .first()
            .is_some_and(|heading| heading.level != 1);
        let told_by_section =
            c.section == Fit::Agrees && (had_own_section || old.nearby == new.nearby);
        !told_by_section
    }

    /// Words that were a control and now are only words, such as a heading over a list.
    fn is_only_words_now(&self) -> bool {
        let lost_its_role = self.old.family() != Family::Text && self.new.family() == Family::Text;
        lost_its_role && (self.scores.place < 0.6 || !self.clues.name.means_the_same())
    }

    fn grade_nameless(&self) -> Grade {
        let Self {
            old,
            new,
            clues: c,
            scores,
            ..
        } = self;
        let same_owner = [c.record, c.label].contains(&Fit::Agrees);
        let untouched = old.path == new.path && c.section != Fit::Differs && scores.meaning > 0.9;
        let same_sort = old.family() == new.family() && (old.is_field() || scores.meaning > 0.7);
        if same_sort && (c.anchored() || same_owner || untouched) {
            Grade::Same
        } else if c.anchored() || old.is_field() && scores.whole >= 0.7 {
            Grade::Similar
        } else {
            Grade::Doubtful
        }
    }

    /// "Pro Plus" is not "Pro", though it has its id or, as the boxes of a group do, its field name.
    fn may_be_another_option(&self) -> bool {
        match self.old.family() {
            Family::Option => true,
            Family::Toggle => self.old.role.ends_with("radio") || !self.clues.same_id(),
            _ => false,
        }
    }

    /// "Export" has become "Export CSV".
    fn is_the_same_verb(&self) -> bool {
        self.old.family() == self.new.family()
            && self.scores.whole >= 0.65
            && is_action(&self.old.name)
    }

    /// Its name lost its end and its box did not shrink, so those words were a hint for screen readers.
    fn lost_unseen_words(&self) -> bool {
        let Self { old, new, .. } = self;
        let (was, is) = (words(old.words()), words(new.words()));
        let same_box =
            old.bounds.width > 0.0 && size_likeness(&old.bounds, &new.bounds) >= SAME_SIZE;
        let too_long_to_have_shown = old.words().len() >= 2 * new.words().len();
        old.role == "button"
            && new.role == "button"
            && same_box
            && too_long_to_have_shown
            && was.starts_with(&is)
    }

    /// A link to a page is known by where it leads. One that does something is known by what it says.
    fn is_a_renamed_link(&self) -> bool {
        let least_place = if self.clues.name == Wording::Altered {
            0.4
        } else {
            0.6
        };
        self.clues.link == Fit::Agrees
            && self.scores.place >= least_place
            && !is_action(&self.old.name)
    }

    /// A field with nothing but a hint, which now says more, in a box that is styled as it was.
    fn has_a_longer_hint(&self) -> bool {
        let Self { old, new, .. } = self;
        let styled_alike = !old.classes.is_empty() && old.classes == new.classes;
        old.is_field() && old.name == old.placeholder && new.name == new.placeholder && styled_alike
    }

    /// A hint in a field is rewritten freely; its label is not.
    fn has_a_new_hint(&self) -> bool {
        let old = self.old;
        self.clues.named_alike()
            && old.is_field()
            && old.label.is_empty()
            && old.name == old.placeholder
    }
}
