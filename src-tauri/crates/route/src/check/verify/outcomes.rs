//! The rules that let a run go on.

use super::evidence::Evidence;
use crate::check::verdict::Verdict;

pub fn effects_met(e: &Evidence) -> Option<Verdict> {
    e.unmet.is_empty().then_some(Verdict::Holds)
}

pub fn only_data_differs(e: &Evidence) -> Option<Verdict> {
    e.unmet
        .iter()
        .all(|effect| e.is_only_data(effect))
        .then_some(Verdict::Holds)
}

pub fn success_evident(e: &Evidence) -> Option<Verdict> {
    let effect = e
        .unmet
        .iter()
        .find(|effect| !e.is_harmless(effect) && e.is_evident(effect))?;
    Some(Verdict::Evident(format!(
        "It was learned that {effect}; now {}",
        e.instead_of(effect)
    )))
}
