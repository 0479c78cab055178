//! When a value may be read.

use serde::Deserialize;

use super::observed::{Exchange, ExchangeKind};
use super::pattern::{fits, request_pattern};
use super::symptom::{Need, Symptom};
use super::traffic::Traffic;
use super::verdict::{Fault, Verdict};
use super::verify::is_method;
use crate::template::Inputs;
use crate::timing::{
    BEAT_MS, CLOCK_SLACK_MS, DRAW_MS, FED_WITHIN_MS, OTHER_REQUEST_MS, SAME_VALUE_MS, USE_ANSWER_MS,
};
use crate::wire::AnswerBody;
use crate::words::{clip, is_blank, says_failure, says_not_loaded, says_working, wording};
use crate::{Effect, Step};

/// An element's text, and how it came to be there.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Arrival {
    pub text: String,
    /// When a script last wrote it. 0 if it came with the page.
    pub written_at: f64,
    /// What stood there before that.
    pub previous: Option<String>,
    /// It, or what it lies in, is marked as loading.
    pub busy: bool,
    /// It is rewritten all the time, as a clock is.
    pub restless: bool,
    pub parsed: bool,
    pub now: f64,
    #[serde(skip)]
    pub redraw: Redraw,
}

/// Whether the page is going to draw something of the answers that it has had.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Redraw {
    #[default]
    Unknown,
    /// It has set a timer that has yet to fire.
    PutOff,
    /// It has set none, and they are the very answers that left the value alone while it was learned.
    Unlikely,
}

/// What a later read has to wait for. `exchanges` are those of this document, and `acted_at` is
/// when the last action was sent or the document was opened.
pub fn infer_arrival(
    arrival: &Arrival,
    exchanges: &[Exchange],
    acted_at: f64,
    address: &str,
    inputs: &Inputs,
) -> (Vec<Effect>, u32) {
    let written_at = arrival.written_at;
    if written_at == 0.0 || arrival.restless {
        return (Vec::new(), 0);
    }
    let fed = |exchange: &&Exchange| {
        exchange.kind == ExchangeKind::Data
            && exchange.succeeded()
            && !exchange.from_timer_loop
            && exchange
                .answered_at
                .is_some_and(|at| at <= written_at + CLOCK_SLACK_MS)
            && written_at - exchange.last_activity() < FED_WITHIN_MS
    };
    let source = exchanges.iter().filter(fed).max_by(|a, b| {
        a.last_activity()
            .min(written_at)
            .total_cmp(&b.last_activity().min(written_at))
    });
    let mut check = Vec::from_iter(source.map(|e| Effect::FedBy {
        method: e.method.clone(),
        pattern: request_pattern(&e.url, address, inputs),
    }));
    let lull = source.map_or(written_at, |exchange| exchange.started_at) - acted_at;
    if written_at >= acted_at && (source.is_some() || lull > 30.0) {
        check.push(Effect::Replaces {
            placeholder: clip(arrival.previous.as_deref().unwrap_or_default(), 100),
        });
    }
    (check, lull.clamp(0.0, 10_000.0) as u32)
}

/// The learned effect that a request brings the value, and that request once it has left.
pub fn feed_of<'a>(
    step: &'a Step,
    exchanges: &'a [Exchange],
    acted_at: f64,
    traffic: Traffic,
) -> Option<(&'a Effect, Option<&'a Exchange>)> {
    let is_rewritten = step
        .check
        .iter()
        .any(|effect| matches!(effect, Effect::Replaces { .. }));
    step.check.iter().find_map(|effect| {
        let Effect::FedBy { method, pattern } = effect else {
            return None;
        };
        let is_feed = |e: &&Exchange| {
            is_method(method, e)
                && fits(pattern, &e.url)
                && !e.abandoned
                && (!is_rewritten || e.started_at >= acted_at - CLOCK_SLACK_MS)
        };
        // A poll is always about to bring a newer value; the first answer is enough.
        let mut feeds = exchanges.iter().filter(is_feed);
        let first = feeds.next();
        Some((
            effect,
            if first.is_some_and(|e| traffic.is_background(e)) {
                first
            } else {
                feeds.next_back().or(first)
            },
        ))
    })
}

/// While learning. A small number, such as a count of rows, stands in an answer by chance.
pub fn is_in_answer(text: &str, answer: &AnswerBody) -> bool {
    let is_telling =
        text.chars().filter(char::is_ascii_digit).count() >= 3 && wording(text).len() <= 1;
    is_telling && answer.holds(text) == Some(true)
}

/// Why the answers of the request that brings a value speak against it. `last` is the newest of those requests.
pub fn disbelief(
    step: &Step,
    arrival: &Arrival,
    last: &Exchange,
    answers: &[AnswerBody],
) -> Option<Symptom> {
    let text = arrival.text.clone();
    if answers.iter().any(|answer| {
        answer.holds(&text) == Some(true) && answer.refusal(&[], &last.payload).is_none()
    }) {
        return None;
    }
    let answer = answers.last()?;
    let is_old = arrival.written_at + CLOCK_SLACK_MS < last.answered_at?;
    let was_in_it = step.check.contains(&Effect::InAnswer);
    let signs = Vec::from_iter(was_in_it.then(|| "json".to_owned()));
    match answer.refusal(&signs, &last.payload) {
        Some(refusal)
            if answer.is_only_an_error(&last.payload)
                || answer.holds(&text) != Some(true) && (is_old || was_in_it) =>
        {
            Some(Symptom::AnswerRefuses {
                request: last.to_string(),
                refusal,
            })
        }
        _ => (was_in_it && answer.holds(&text) == Some(false))
            .then_some(Symptom::NotInAnswer { text }),
    }
}

pub fn value_is_ready(
    step: &Step,
    arrival: &Arrival,
    exchanges: &[Exchange],
    acted_at: f64,
    address: &str,
    traffic: Traffic,
) -> Verdict {
    let pending = |what: &str| Verdict::Pending(what.into());
    if !arrival.parsed || arrival.busy || says_working(&arrival.text) {
        return pending("the value has finished loading");
    }
    if stands_for_a_failure(step, &arrival.text) {
        let seen = Symptom::ErrorForValue {
            text: arrival.text.clone(),
        };
        return Verdict::Fails {
            fault: Fault::Site,
            expected: "the value arrives".into(),
            seen,
        };
    }
    // The first beat of a figure that counts up looks like any other write.
    let is_scripted = step
        .check
        .iter()
        .any(|effect| matches!(effect, Effect::Replaces { .. }));
    let is_a_figure =
        arrival.text.len() < 40 && arrival.text.contains(|c: char| c.is_ascii_digit());
    let has_begun_lately = arrival.now - acted_at < f64::from(step.pace.lull_ms) + OTHER_REQUEST_MS;
    if is_scripted
        && is_a_figure
        && has_begun_lately
        && !arrival.restless
        && arrival.now - arrival.written_at < BEAT_MS
    {
        return pending("the value stands still");
    }
    let replaces = step.check.iter().find_map(|effect| {
        if let Effect::Replaces { placeholder } = effect {
            Some(placeholder)
        } else {
            None
        }
    });
    let feed = feed_of(step, exchanges, acted_at, traffic);
    let is_stranger = |e: &&Exchange| {
        e.kind == ExchangeKind::Data
            && traffic.holds_up(e, address)
            && arrival.now - e.started_at < OTHER_REQUEST_MS
    };
    let last_activity = exchanges
        .iter()
        .filter(|e| !traffic.is_background(e))
        .map(Exchange::last_activity)
        .fold(acted_at, f64::max);
    let silence =
        arrival.now - last_activity.max(arrival.written_at.min(last_activity + SAME_VALUE_MS));
    let patience = SAME_VALUE_MS + 2.0 * f64::from(step.pace.lull_ms);

    if let Some((effect, Some(exchange))) = feed {
        if exchange.failed() {
            let seen = match exchange.failure.clone() {
                Some(error) => Symptom::FeedFailed { error },
                None => Symptom::FeedRefused {
                    status: exchange.status.unwrap_or(0),
                },
            };
            let fault = if exchange.status == Some(401) {
                Fault::Person(Need::SignIn)
            } else {
                Fault::Site
            };
            return Verdict::Fails {
                fault,
                expected: effect.to_string(),
                seen,
            };
        }
        let Some(answered_at) = exchange
            .answered_at
            .filter(|_| !exchange.is_open() || traffic.is_background(exchange))
        else {
            return pending(&effect.to_string());
        };
        // The last part of a stream is drawn a moment after it has come.
        if exchange.heard_at.is_some_and(|at| {
            at > arrival.written_at + CLOCK_SLACK_MS && arrival.now - at < DRAW_MS
        }) {
            return pending(&effect.to_string());
        }
        let is_written = arrival.written_at + CLOCK_SLACK_MS >= answered_at;
        // An answer that changes nothing on the screen leaves the old value standing, and true.
        let may_be_undrawn =
            replaces.is_some_and(|placeholder| clip(&arrival.text, 100) == *placeholder);
        let draw_ms = if may_be_undrawn {
            SAME_VALUE_MS
        } else {
            2.0 * FED_WITHIN_MS
        };
        let stands =
            !exchange.is_open() && silence > draw_ms && !exchanges.iter().any(|e| is_stranger(&e));
        return if is_written && (!is_blank(&arrival.text) || silence > SAME_VALUE_MS) || stands {
            Verdict::Holds
        } else {
            pending(&effect.to_string())
        };
    }
    if exchanges.iter().any(|e| is_stranger(&e)) {
        return pending("the page's requests are answered");
    }
    let fresh = exchanges.iter().filter(|e| {
        e.kind == ExchangeKind::Data && e.started_at >= acted_at && !traffic.is_background(e)
    });
    let last_answer = fresh
        .clone()
        .filter_map(|e| e.answered_at)
        .fold(0.0, f64::max);
    let is_written = arrival.written_at + CLOCK_SLACK_MS >= last_answer.max(acted_at);
    let Some(placeholder) = replaces else {
        let redraw_ms = match arrival.redraw {
            Redraw::Unlikely => USE_ANSWER_MS,
            Redraw::Unknown => FED_WITHIN_MS / 4.0,
            Redraw::PutOff => FED_WITHIN_MS,
        };
        let awaits_redraw = !is_written && arrival.now - last_answer < redraw_ms
            || is_blank(&arrival.text)
                && step
                    .fingerprint()
                    .is_some_and(|print| !is_blank(&print.text) && !print.is_field())
                && silence < SAME_VALUE_MS;
        return if awaits_redraw {
            pending("the value is there")
        } else {
            Verdict::Holds
        };
    };
    let is_placeholder = clip(&arrival.text, 100) == *placeholder || is_blank(&arrival.text);
    // What was written at once, where the value took its time, is the page clearing the way.
    let came_late =
        arrival.written_at - acted_at >= f64::from(step.pace.lull_ms) / 2.0 || last_answer > 0.0;
    if is_written && !is_placeholder && came_late && (feed.is_none() || silence > FED_WITHIN_MS) {
        return Verdict::Holds;
    }
    if silence < patience {
        return pending("the value has replaced what stood there first");
    }
    let failed = fresh.clone().find(|e| e.failed());
    match (is_written, is_placeholder, failed) {
        (false, _, Some(exchange)) => Verdict::Fails {
            fault: Fault::Site,
            expected: "the value arrives".into(),
            seen: Symptom::DataFailed {
                url: exchange.url.clone(),
            },
        },
        (false, true, None) if last_answer == 0.0 => {
            let seen = Symptom::PlaceholderStays {
                text: arrival.text.clone(),
            };
            Verdict::Fails {
                fault: Fault::Drift,
                expected: "the value replaces what stood there first".into(),
                seen,
            }
        }
        _ => Verdict::Holds,
    }
}

/// An error message stands where the value stood.
fn stands_for_a_failure(step: &Step, text: &str) -> bool {
    let Some(learned) = step.fingerprint().map(|print| print.text.as_str()) else {
        return false;
    };
    let was_a_figure = !is_blank(learned) && wording(learned).is_empty();
    let is_an_error =
        text.len() < 120 && says_not_loaded(text) || was_a_figure && says_failure(text);
    is_an_error && !learned.is_empty() && !says_failure(learned)
}
