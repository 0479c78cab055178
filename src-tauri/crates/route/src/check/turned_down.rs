//! When a write that has left provably did nothing, so that nobody need be in doubt about it.

use super::observed::{Exchange, ExchangeKind, Observation};
use super::{Need, pattern::fits, traffic::Traffic};
use crate::words::{holds_words, says_outage, says_success};
use crate::{Effect, Step};

/// Each means that no connection came about.
const NEVER_CONNECTED: [&str; 6] = [
    "CONNECTION_REFUSED",
    "NAME_NOT_RESOLVED",
    "ADDRESS_UNREACHABLE",
    "INTERNET_DISCONNECTED",
    "CERT_",
    "SSL_",
];

/// `entered` has the labels and texts of the fields that the route has filled in.
pub fn took_no_effect(
    step: &Step,
    seen: &Observation,
    traffic: Traffic,
    entered: &[String],
) -> bool {
    let mut writes = traffic.writes(seen);
    writes.retain(|write| !(write.is_foreign && write.kind == ExchangeKind::Beacon));
    let notes = seen.notes();
    let objections = || {
        notes
            .iter()
            .filter(|note| (note.is_error() || note.is_warning()) && !says_outage(&note.text))
    };
    // A message that is about no field may as well tell of a change that is half done.
    let is_about_the_form = seen.page.has_marked_field && objections().next().is_some()
        || objections().any(|note| entered.iter().any(|text| holds_words(&note.text, text)));
    let is_turned_down = |write: &&Exchange| match write.status {
        None => write
            .failure
            .as_ref()
            .is_some_and(|error| NEVER_CONNECTED.iter().any(|code| error.contains(code))),
        Some(401 | 429) => true,
        Some(301..=303 | 307) => !step.risky && was_sent_to_sign_in(step, seen, write),
        Some(400 | 403 | 409 | 413 | 422) => {
            objections().next().is_some()
                || write
                    .answers
                    .iter()
                    .any(|answer| !answer.words().is_empty())
        }
        // A form that is accepted is answered with a redirect or another page, and this one has come back.
        Some(200) => {
            write.kind == ExchangeKind::Page
                && seen.page.has_form
                && is_about_the_form
                && !notes
                    .iter()
                    .any(|note| note.text.split([',', '.', ';']).any(says_success))
        }
        Some(_) => false,
    };
    match writes[..] {
        // The browser itself has refused to send the form.
        [] => !seen.page.invalid_field.is_empty(),
        _ => writes.iter().all(is_turned_down),
    }
}

/// A site asks who sends a write before it carries it out. One that was carried out leads where it did while learning.
fn was_sent_to_sign_in(step: &Step, seen: &Observation, write: &Exchange) -> bool {
    let path = |url: &str| url.split(['?', '#']).next().unwrap_or_default().to_owned();
    let address = &seen.page.address;
    let is_learned = |effect: &Effect| matches!(effect, Effect::Address { pattern } | Effect::Request { pattern, .. } if fits(pattern, address));
    let onward = seen
        .exchanges
        .iter()
        .skip_while(|other| !std::ptr::eq(*other, write))
        .skip(1)
        .find(|other| other.kind == write.kind);
    seen.page.need() == Some(Need::SignIn)
        && onward.is_some_and(|onward| path(&onward.url) == path(address))
        && path(address) != path(&seen.from)
        && !step.check.is_empty()
        && !step.check.iter().any(is_learned)
}
