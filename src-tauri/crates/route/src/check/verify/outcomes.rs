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

/// A tab that is open, or an option that is chosen, does nothing when it is pressed.
pub fn already_so(e: &Evidence) -> Option<Verdict> {
    let is_on =
        |states: &std::collections::BTreeMap<String, bool>| states.get("selected") == Some(&true);
    let stays_on = is_on(&e.seen.states_before) && is_on(&e.seen.page.states);
    let is_idle = e.caused.is_empty() && !e.seen.moved() && e.silence() >= crate::timing::DRAW_MS;
    (!e.commits() && e.step.action == crate::Action::Click && stays_on && is_idle)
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
