//! The one matcher: is this element the one that was learned?
//!
//! `clues` compares two fingerprints and `score` weighs them. `judge` turns both into a grade, by the rules in
//! `contradiction`, `control` and `value`. `choose` picks among the graded candidates or refuses.

mod case;
mod choice;
mod clues;
mod contradiction;
mod control;
mod explain;
mod fit;
mod judge;
mod judgement;
mod lone_row;
mod names;
mod owners;
mod pager;
mod place;
mod purpose;
mod score;
mod translation;
mod value;

pub use choice::{Choice, Ranked, choose};
pub use judge::judge;
pub use judgement::{Grade, Judgement};
pub use pager::{PagerCandidate, nominate_pager};
pub use purpose::Purpose;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
