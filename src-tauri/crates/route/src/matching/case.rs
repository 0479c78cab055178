//! One learned element beside one candidate, and the facts about them that several rules share.

use super::clues::Clues;
use super::fit::Fit;
use super::purpose::Purpose;
use super::score::{Scores, score};
use crate::Fingerprint;

pub struct Case<'a> {
    pub old: &'a Fingerprint,
    pub new: &'a Fingerprint,
    pub clues: Clues,
    pub scores: Scores,
    pub purpose: Purpose,
}

impl<'a> Case<'a> {
    pub fn new(old: &'a Fingerprint, new: &'a Fingerprint, purpose: Purpose) -> Self {
        let clues = Clues::gather(old, new, purpose);
        let scores = score(old, new, &clues, purpose);
        Self {
            old,
            new,
            clues,
            scores,
            purpose,
        }
    }

    pub fn reads(&self) -> bool {
        self.purpose == Purpose::Read
    }

    pub fn is_risky(&self) -> bool {
        self.purpose == Purpose::Risky
    }

    /// Its name alone never said which one it was.
    pub fn had_twins(&self) -> bool {
        self.old.twins > 0 && !self.reads()
    }

    /// Something other than its section says which of the twins this is. Twins may share a field name.
    pub fn told_from_twins(&self) -> bool {
        let c = &self.clues;
        [c.record, c.dialog, c.frame].contains(&Fit::Agrees)
            || c.anchored() && c.field_name != Fit::Agrees
    }
}
