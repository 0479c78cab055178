//! Grades one candidate.

use super::case::Case;
use super::fit::Fit;
use super::judgement::{Grade, Judgement};
use super::purpose::Purpose;
use crate::Fingerprint;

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
