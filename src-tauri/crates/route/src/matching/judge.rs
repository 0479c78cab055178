//! Grades one candidate.

use super::Purpose;
use super::case::Case;
use super::clues::Fit;
use crate::Fingerprint;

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
    /// It would do, were it not in another part of the page.
    pub elsewhere: bool,
    pub objection: Option<String>,
    pub agrees: Vec<&'static str>,
    pub differs: Vec<&'static str>,
}

impl Judgement {
    /// What candidates are sorted by: those that may be used come first.
    pub fn standing(&self) -> f64 {
        self.score + [2.0, 1.0, 0.0, -0.05][self.grade as usize]
    }
}

pub fn judge(old: &Fingerprint, new: &Fingerprint, purpose: Purpose) -> Judgement {
    let case = Case::new(old, new, purpose);
    let mut elsewhere = false;
    let (grade, objection) = match case.contradiction() {
        Some(aspect) => (Grade::Contradicted, Some(case.objection(aspect))),
        None if case.reads() => (case.grade_value(), None),
        None => match case.grade_control() {
            Grade::Similar if case.is_risky() => (
                Grade::Doubtful,
                Some("it has changed, and the step is risky".into()),
            ),
            Grade::Same | Grade::Similar if case.is_elsewhere() => {
                elsewhere = true;
                (
                    Grade::Doubtful,
                    Some("it is in another part of the page, among other things".into()),
                )
            }
            Grade::Doubtful if !case.clues.name.means_the_same() && !new.words().is_empty() => {
                (Grade::Doubtful, Some(case.objection("name")))
            }
            grade => (grade, None),
        },
    };
    let aspects = case.aspects();
    let with = |wanted: &[Fit]| {
        aspects
            .iter()
            .filter(|(_, fit)| wanted.contains(fit))
            .map(|(aspect, _)| *aspect)
            .collect()
    };
    Judgement {
        grade,
        score: case.scores.whole,
        meaning: case.scores.meaning,
        translated: case.clues.translated,
        elsewhere,
        objection,
        agrees: with(&[Fit::Agrees]),
        differs: with(&[Fit::Differs, Fit::Lacks]),
    }
}
