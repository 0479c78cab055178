//! Holds what followed an action against the step's check. The first rule that applies decides.

mod evidence;
mod excuses;
mod failures;
mod outcomes;
mod waits;

use evidence::Evidence;

use super::observed::Observation;
use super::traffic::Traffic;
use super::verdict::{Ruling, Verdict};
use crate::Step;

pub(super) use evidence::is_method;

type Rule = fn(&Evidence) -> Option<Verdict>;

const RULES: [(&str, Rule); 19] = [
    // Nothing that may yet happen undoes these.
    ("question declined", failures::question_declined),
    ("download failed", failures::download_failed),
    ("request failed", failures::request_failed),
    ("answer refuses", failures::answer_refuses),
    ("field invalid", failures::field_invalid),
    ("error shown", failures::error_shown),
    // It is too early to say.
    ("other write failed", waits::other_write_failed),
    ("request open", waits::request_open),
    ("frames awaited", waits::frames_awaited),
    ("frame unanswered", failures::frame_unanswered),
    ("page loading", waits::page_loading),
    ("answer not drawn", waits::answer_not_drawn),
    // Nothing more is needed.
    ("effects met", outcomes::effects_met),
    ("only data differs", outcomes::only_data_differs),
    ("already so", outcomes::already_so),
    // An effect is missing.
    ("effect awaited", waits::effect_awaited),
    ("page blocked", failures::page_blocked),
    ("effect missing", failures::effect_missing),
    ("success evident", outcomes::success_evident),
];

/// `translated` says that the page is in another language than it was learned in.
pub fn verify(step: &Step, seen: &Observation, traffic: Traffic, translated: bool) -> Ruling {
    let evidence = Evidence::new(step, seen, traffic, translated);
    let apply = |(rule, applies): &(&'static str, Rule)| {
        Some(Ruling {
            rule,
            verdict: applies(&evidence)?,
        })
    };
    // By now each missing effect has been excused as harmless.
    RULES.iter().find_map(apply).unwrap_or(Ruling {
        rule: "absence harmless",
        verdict: Verdict::Holds,
    })
}

/// The places in its check of what a step that only reads has not caused again, and what may well be a page's data.
pub fn unmet_data(step: &Step, seen: &Observation, traffic: Traffic) -> Vec<usize> {
    use crate::Effect::{Address, Heading, Message, Request};
    let evidence = Evidence::new(step, seen, traffic, false);
    let is_in_order = !evidence.commits()
        && !evidence.did_nothing()
        && super::blocked(&seen.page).is_none()
        && !evidence.notes.iter().any(|note| note.is_error());
    let is_data = |effect: &crate::Effect| match effect {
        Address { .. } | Heading { .. } => seen.moved(),
        Request { .. } => evidence.caused.iter().any(|exchange| exchange.succeeded()),
        Message { .. } => true,
        _ => false,
    };
    (0..step.check.len())
        .filter(|at| {
            is_in_order && is_data(&step.check[*at]) && evidence.unmet.contains(&&step.check[*at])
        })
        .collect()
}
