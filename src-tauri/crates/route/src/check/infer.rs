//! From what a step was seen to do, to what it must do every time.

use super::note::Note;
use super::observed::{Download, Exchange, ExchangeKind, GONE, Observation};
use super::pattern::{address_pattern, outcome_pattern, request_pattern, text_pattern};
use super::traffic::Traffic;
use crate::template::{Inputs, generalize};
use crate::timing::OWN_REDRAW_MS;
use crate::words::{clip, wording};
use crate::{Action, Effect};

const MOST_REQUESTS: usize = 4;

#[derive(Debug, Default, PartialEq)]
pub struct Inferred {
    pub check: Vec<Effect>,
    pub tolerated: Vec<String>,
    pub lull_ms: u32,
}

pub fn infer(action: &Action, seen: &Observation, traffic: Traffic, inputs: &Inputs) -> Inferred {
    let mut check = Vec::new();
    if action.sets_state() || matches!(action, Action::Upload { .. }) {
        check.push(Effect::Holds);
    }
    let questions = seen.asked.iter().filter(|asked| asked.is_question);
    check.extend(questions.map(|asked| Effect::Confirmation {
        text: generalize(&asked.text, inputs),
    }));

    let requests = own_requests(seen, traffic);
    for exchange in &requests {
        let pattern = request_pattern(&exchange.url, &seen.from, inputs);
        let effect = Effect::Request {
            method: exchange.method.clone(),
            pattern,
            page: matches!(exchange.kind, ExchangeKind::Page | ExchangeKind::Frame),
        };
        if !check.contains(&effect) {
            check.push(effect);
        }
    }
    if let Some(Download::Saved { path }) = &seen.download {
        let extension = std::path::Path::new(path).extension().unwrap_or_default();
        check.push(Effect::Download {
            extension: extension.to_string_lossy().to_lowercase(),
        });
    }
    let moved = seen.moved();
    let writes = requests.iter().any(|exchange| exchange.is_write());
    let pattern_of = |text: &str| {
        if writes {
            outcome_pattern(text, inputs)
        } else {
            text_pattern(text, inputs)
        }
    };
    let pattern = address_pattern(&seen.page.address, &seen.from, inputs);
    if seen.new_tab {
        check.push(Effect::Tab { pattern });
    } else if moved {
        check.push(Effect::Address { pattern });
    }
    if seen.opened_a_page() && !seen.page.heading.is_empty() {
        check.push(Effect::Heading {
            text: pattern_of(&clip(&seen.page.heading, 200)),
        });
    }

    let notes = seen.notes();
    let message =
        message_of(&notes, writes, seen.opened_a_page()).filter(|_| writes || !action.sets_state());
    check.extend(message.map(|note| Effect::Message {
        text: pattern_of(&note.text),
    }));

    if !moved && !action.sets_state() {
        let flipped = seen
            .page
            .states
            .iter()
            .filter(|(name, on)| seen.states_before.get(*name) == Some(&!**on));
        check.extend(flipped.take(1).map(|(name, on)| Effect::State {
            name: name.clone(),
            on: *on,
        }));
    }
    let says_more = check.iter().any(|effect| {
        matches!(
            effect,
            Effect::Message { .. } | Effect::State { .. } | Effect::Download { .. }
        )
    });
    // A list that a field filters is redrawn late, after a debounce, and the next step must not see the old one.
    let redrew_late = !requests.is_empty() || seen.page.changed_at - seen.acted_at > OWN_REDRAW_MS;
    if seen.redrew()
        && !moved
        && !says_more
        && !matches!(action, Action::Hover | Action::Scroll)
        && (!action.sets_state() || redrew_late)
    {
        check.push(Effect::Changed);
    }

    // With no message, a row that was to go and has stayed is the only sign of a refusal.
    if writes
        && !moved
        && !says_more
        && *action == Action::Click
        && seen.page.states.contains_key(GONE)
    {
        check.push(Effect::State {
            name: GONE.into(),
            on: true,
        });
    }

    // A page that a write leads to, or that says nothing of it, looks much the same when the write is refused.
    let minds_warnings = writes && (moved || message.is_none()) && seen.page.need().is_none();
    check.extend(minds_warnings.then_some(Effect::NoObjection));

    let errors = notes.iter().filter(|note| {
        note.is_error() || minds_warnings && note.is_warning() && Some(*note) != message
    });
    let first_sign = requests
        .first()
        .map_or(seen.page.changed_at, |exchange| exchange.started_at);
    Inferred {
        check,
        tolerated: errors.map(|note| pattern_of(&note.text)).collect(),
        lull_ms: (first_sign - seen.acted_at).clamp(0.0, crate::timing::LATE_WRITE_MS) as u32,
    }
}

/// The answered requests that belong to the action: not what the next page loads, and writes before reads.
fn own_requests<'a>(seen: &'a Observation, traffic: Traffic) -> Vec<&'a Exchange> {
    let caused = traffic.caused(seen);
    let next_page = caused
        .iter()
        .find(|exchange| exchange.kind == ExchangeKind::Page && !exchange.abandoned);
    let is_own = |exchange: &&Exchange| match exchange.kind {
        ExchangeKind::Script => false,
        ExchangeKind::Page => exchange.is_write(),
        _ => next_page
            .is_none_or(|page| exchange.started_at <= page.started_at && exchange.is_write()),
    };
    let mut own: Vec<_> = caused
        .iter()
        .copied()
        .filter(|exchange| exchange.succeeded())
        .filter(is_own)
        .collect();
    // Another site's failure says nothing of a job that the site itself was told of.
    let has_own_write = own
        .iter()
        .any(|exchange| exchange.is_write() && !exchange.is_foreign);
    own.retain(|exchange| {
        !exchange.is_foreign
            || !has_own_write && exchange.kind != ExchangeKind::Beacon
            || !exchange.is_write()
    });
    own.sort_by_key(|exchange| !exchange.is_write());
    own.truncate(MOST_REQUESTS);
    own
}

/// The note that tells how it went. Plain text counts only after a write, and only if it sounds like news.
fn message_of(notes: &[Note], writes: bool, new_page: bool) -> Option<&Note> {
    let worded = || notes.iter().filter(|note| !wording(&note.text).is_empty());
    let good = worded()
        .find(|note| note.is_message() && note.is_success())
        .or_else(|| worded().find(|note| writes && note.is_success()));
    let first = good
        .filter(|_| writes || !new_page)
        .or_else(|| worded().find(|note| note.is_message() && !new_page))?;
    // A message that counts up has its outcome in its last form.
    worded().rfind(|note| note.style == first.style && wording(&note.text) == wording(&first.text))
}
