//! Grades one candidate, and says why in words.

use super::Purpose;
use super::clues::{Clues, Fit};
use super::score::{Scores, score, shape};
use crate::syntax::quote;
use crate::words::{Wording, clip, compare, holds_words, is_action};
use crate::{Family, Fingerprint};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// It is the learned element.
    Same,
    /// It has changed, and nothing speaks against it. Using it is a repair.
    Similar,
    /// Too little speaks for it.
    Doubtful,
    /// Something says that it is another element, whatever else agrees.
    Contradicted,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    pub grade: Grade,
    pub score: f64,
    /// The part of the score that does not come from its place on the page.
    pub meaning: f64,
    /// The page is in another language now, so its messages will be too.
    pub translated: bool,
    pub objection: Option<String>,
    pub agrees: Vec<&'static str>,
    pub differs: Vec<&'static str>,
}

impl Judgement {
    /// What candidates are sorted by: those that may be used come first.
    pub fn standing(&self) -> f64 {
        self.score + [2.0, 1.0, 0.0, -0.05][self.grade as usize]
    }

    /// What agrees and what differs, a phrase each.
    pub fn explain(&self, old: &Fingerprint, new: &Fingerprint) -> (Vec<String>, Vec<String>) {
        let shown = |print, aspect| {
            Some(aspect_of(print, aspect)).filter(|text| !text.is_empty()).map_or("none".into(), |text| short(&text))
        };
        let agrees = self.agrees.iter().map(|aspect| format!("{aspect} {}", shown(new, aspect)));
        let differs =
            self.differs.iter().map(|aspect| format!("{aspect} was {}, is {}", shown(old, aspect), shown(new, aspect)));
        (agrees.collect(), differs.collect())
    }
}

fn aspect_of(print: &Fingerprint, aspect: &str) -> String {
    match aspect {
        "name" | "wording" => print.words().into(),
        "role" => print.role.clone(),
        "label" => print.label.clone(),
        "id" => print.id.clone(),
        "test id" => print.test_id.clone(),
        "field name" => print.field_name.clone(),
        "link" => print.href.clone(),
        "row" => print
            .records
            .iter()
            .rev()
            .flat_map(|record| record.keys())
            .map(|key| key.text.as_str())
            .collect::<Vec<_>>()
            .join(", "),
        "column" => print.column.clone(),
        "section" => print.sections.first().map(|heading| heading.text.clone()).unwrap_or_default(),
        "dialog" => print.dialog.clone(),
        _ => print.frames.join(" > "),
    }
}

fn short(text: &str) -> String {
    quote(&clip(text, 60))
}

pub fn judge(old: &Fingerprint, new: &Fingerprint, purpose: Purpose) -> Judgement {
    let clues = Clues::gather(old, new, purpose);
    let scores = score(old, new, &clues, purpose);
    let case = Case { old, new, clues, scores, purpose };
    let (grade, objection) = match case.contradiction() {
        Some(aspect) => (Grade::Contradicted, Some(case.objection(aspect))),
        None if purpose == Purpose::Read => (case.grade_value(), None),
        None => match case.grade_control() {
            Grade::Similar if purpose == Purpose::Risky => {
                (Grade::Doubtful, Some("it has changed, and the step is risky".into()))
            }
            Grade::Doubtful if !case.clues.name.means_the_same() && !new.words().is_empty() => {
                (Grade::Doubtful, Some(case.objection("name")))
            }
            grade => (grade, None),
        },
    };
    let aspects = case.aspects();
    let with =
        |wanted: &[Fit]| aspects.iter().filter(|(_, fit)| wanted.contains(fit)).map(|(aspect, _)| *aspect).collect();
    Judgement {
        grade,
        score: case.scores.whole,
        meaning: case.scores.meaning,
        translated: case.clues.translated,
        objection,
        agrees: with(&[Fit::Agrees]),
        differs: with(&[Fit::Differs, Fit::Lacks]),
    }
}

struct Case<'a> {
    old: &'a Fingerprint,
    new: &'a Fingerprint,
    clues: Clues,
    scores: Scores,
    purpose: Purpose,
}

impl Case<'_> {
    fn aspects(&self) -> [(&'static str, Fit); 12] {
        let (c, same) = (&self.clues, |same| if same { Fit::Agrees } else { Fit::Differs });
        let unnamed = self.purpose == Purpose::Read || self.old.words().is_empty();
        [
            ("name", if unnamed { Fit::Unknown } else { same(c.name == Wording::Same) }),
            ("role", same(self.old.role == self.new.role)),
            ("label", c.label),
            ("row", c.record),
            ("column", c.column),
            ("section", c.section),
            ("dialog", c.dialog),
            ("frame", c.frame),
            ("test id", c.test_id),
            ("id", c.id),
            ("field name", c.field_name),
            ("link", c.link),
        ]
    }

    fn objection(&self, aspect: &str) -> String {
        let (was, is) = (aspect_of(self.old, aspect), aspect_of(self.new, aspect));
        match (was.is_empty(), is.is_empty()) {
            (true, _) => format!("it is in the {aspect} {}", short(&is)),
            (_, true) => format!("it does not have the {aspect} {}", short(&was)),
            _ => format!("its {aspect} is {}, not {}", short(&is), short(&was)),
        }
    }

    /// The aspect that shows it to be another element.
    fn contradiction(&self) -> Option<&'static str> {
        let Self { old, new, clues: c, purpose, .. } = self;
        let (reads, risky) = (*purpose == Purpose::Read, *purpose == Purpose::Risky);
        let had_twins = old.twins > 0 && !reads;
        // Translation changes headings and labels, but not the data in a row.
        let reworded = |fit: Fit| fit == Fit::Differs && !c.translated;
        let in_a_row = old.records.first().is_some_and(|record| record.siblings > 0);
        let labelled_alike = reads && c.label == Fit::Agrees && old.records.len() < 2 && old.column.is_empty();
        let keys_nearby =
            || old.records.iter().flat_map(|record| record.keys()).all(|key| holds_words(&new.nearby, &key.text));
        let tests = [
            ("role", !c.same_kind && !(reads && new.is_field())),
            ("row", c.record == Fit::Differs && !labelled_alike),
            (
                "row",
                c.record == Fit::Lacks
                    && (had_twins || in_a_row && (risky || reads))
                    && !labelled_alike
                    && !keys_nearby(),
            ),
            ("column", reworded(c.column) && (reads || old.is_field() || self.twins_share_its_row())),
            ("label", reworded(c.label) && (reads || old.name.is_empty() && old.is_field())),
            (
                "wording",
                reworded(c.own_wording) && c.label != Fit::Agrees && c.column != Fit::Agrees && !self.same_unit(),
            ),
            ("name", c.name == Wording::Opposed || c.was_a_peer || old.exact && !reads && c.name > Wording::Recounted),
            ("section", reworded(c.section) && self.section_binds()),
            ("section", c.section == Fit::Lacks && had_twins && !self.told_from_twins()),
            ("dialog", c.dialog == Fit::Lacks && (had_twins || risky) || reworded(c.dialog) && risky),
            ("dialog", c.dialog == Fit::Unknown && !new.dialog.is_empty() && (had_twins || risky && !c.anchored())),
            ("frame", c.frame == Fit::Differs && (had_twins || risky || reads) && !c.translated),
            (
                "field name",
                c.field_name == Fit::Differs
                    && had_twins
                    && old.is_field()
                    && c.record != Fit::Agrees
                    && c.section != Fit::Agrees,
            ),
        ];
        tests.into_iter().find(|(_, holds)| *holds).map(|(aspect, _)| aspect)
    }

    /// "3 days ago" may become "2 weeks ago" in an element that has a name of its own.
    fn same_unit(&self) -> bool {
        let opposed = compare(&self.old.text, &self.new.text, false) == Wording::Opposed;
        self.clues.anchored() && !opposed && crate::words::overlap(&self.old.text, &self.new.text) > 0.0
    }

    fn twins_share_its_row(&self) -> bool {
        self.old.records.first().is_some_and(|record| record.cells.iter().any(|cell| cell.text == self.old.name))
    }

    fn told_from_twins(&self) -> bool {
        let c = &self.clues;
        c.record == Fit::Agrees
            || c.anchored() && c.field_name != Fit::Agrees
            || c.dialog == Fit::Agrees
            || c.frame == Fit::Agrees
    }

    /// A page's own heading may be rewritten freely. That of a part of the page says whose the control is.
    fn section_binds(&self) -> bool {
        let Self { old, new, clues: c, .. } = self;
        let (Some(was), Some(is)) = (old.sections.first(), new.sections.first()) else { return false };
        let change = compare(&was.text, &is.text, false);
        let of_a_part = was.level > 1 && is.level > 1;
        match self.purpose {
            _ if old.twins > 0 && self.purpose != Purpose::Read => of_a_part || !self.told_from_twins(),
            Purpose::Risky => change != Wording::Extended && c.record != Fit::Agrees,
            Purpose::Read => {
                (of_a_part || change == Wording::Opposed)
                    && change != Wording::Extended
                    && c.id != Fit::Agrees
                    && c.test_id != Fit::Agrees
            }
            Purpose::Act => {
                of_a_part
                    && change != Wording::Extended
                    && is_action(&old.name)
                    && crate::words::words(&old.name).len() == 1
                    && c.record != Fit::Agrees
            }
        }
    }

    fn grade_control(&self) -> Grade {
        let Self { old, new, clues: c, scores, .. } = self;
        let same_place = old.path == new.path;
        // With a twin gone, nothing but its name may be left to say which one this is.
        if new.twins < old.twins && !self.told_from_twins() && c.section != Fit::Agrees && c.field_name != Fit::Agrees {
            return Grade::Doubtful;
        }
        let twin_section = new.twins < old.twins
            && !self.told_from_twins()
            && old.sections.first().is_none_or(|heading| heading.level == 1);
        if twin_section && c.field_name != Fit::Agrees && old.nearby != new.nearby {
            return Grade::Doubtful;
        }
        // Words that were a control and now are only words, such as a heading over a list.
        let only_words = old.family() != Family::Text && new.family() == Family::Text;
        let named = [c.id, c.test_id, c.field_name].contains(&Fit::Agrees);
        match c.name {
            _ if only_words && (scores.place < 0.6 || !c.name.means_the_same()) => Grade::Doubtful,
            Wording::Same | Wording::Recounted if scores.whole >= 0.5 || c.anchored() => Grade::Same,
            Wording::Reworded if named && c.translated => Grade::Same,
            Wording::Same | Wording::Recounted | Wording::Reworded if scores.whole >= 0.42 => Grade::Similar,
            Wording::Missing if old.words().is_empty() || old.name.is_empty() && old.is_field() => {
                let owned = c.record == Fit::Agrees || c.label == Fit::Agrees;
                match (c.anchored() || owned, same_place && c.section != Fit::Differs && scores.meaning > 0.9) {
                    (true, _) | (_, true)
                        if old.family() == new.family() && (old.is_field() || scores.meaning > 0.7) =>
                    {
                        Grade::Same
                    }
                    _ if old.is_field() && scores.whole >= 0.7 || c.anchored() => Grade::Similar,
                    _ => Grade::Doubtful,
                }
            }
            Wording::Missing if c.anchored() => Grade::Similar,
            _ if c.translated && (c.anchored() || same_place) => Grade::Similar,
            Wording::Extended if c.anchored() => Grade::Similar,
            Wording::Extended if is_action(&old.name) && old.family() == new.family() && scores.whole >= 0.65 => {
                Grade::Similar
            }
            Wording::Altered | Wording::Unrelated if c.link == Fit::Agrees && scores.place >= 0.4 => Grade::Similar,
            // A hint in a field is rewritten freely; its label is not.
            Wording::Altered | Wording::Unrelated
                if named && old.is_field() && old.label.is_empty() && old.name == old.placeholder =>
            {
                Grade::Similar
            }
            _ => Grade::Doubtful,
        }
    }

    /// A value has no check to catch a wrong guess, so it is the same or it is not used.
    fn grade_value(&self) -> Grade {
        let Self { old, new, clues: c, scores, .. } = self;
        let named = [c.id, c.test_id].contains(&Fit::Agrees);
        let in_cell = c.column == Fit::Agrees && c.record != Fit::Lacks;
        let styled_alike = old.classes.iter().any(|class| new.classes.contains(class));
        let same_place = old.path == new.path && old.classes == new.classes;
        let same_sort = named || styled_alike || same_place || shape(&old.text) == shape(&new.text);
        let had_identity = [c.label, c.column, c.own_wording].iter().any(|fit| *fit != Fit::Unknown);
        let moved_to_a_label = !old.column.is_empty()
            && c.record != Fit::Differs
            && compare(&old.column, &new.label, true).means_the_same();
        let is_same = if in_cell && c.label != Fit::Lacks
            || moved_to_a_label
            || c.label == Fit::Agrees
            || c.own_wording == Fit::Agrees
        {
            same_sort || in_cell
        } else if c.translated {
            named || same_place && c.record != Fit::Lacks && old.records.iter().all(|record| record.siblings == 0)
        } else if had_identity {
            named && c.column != Fit::Lacks
        } else {
            let by_place = c.section != Fit::Differs
                && new.label.is_empty()
                && (same_place && old.nearby == new.nearby || styled_alike && scores.meaning > 0.9);
            named
                || c.record == Fit::Agrees && (styled_alike || same_place || old.tag == new.tag && same_sort)
                || by_place
                || c.section != Fit::Differs
                    && same_place
                    && old.peers == new.peers
                    && c.record == Fit::Unknown
                    && scores.place > 0.8
        };
        if is_same { Grade::Same } else { Grade::Doubtful }
    }
}
