//! The API's values as a person reads them.

use console::{Style, style};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use waymark_api::{Reply, RunState, Status};
pub use waymark_route::words::count;

use crate::output::{block, clean};

/// The word that the API has for a plain enum.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|word| word.as_str().map(str::to_owned))
        .unwrap_or_default()
}

/// In the local time zone.
pub fn moment(at: i64) -> String {
    let zoned = Timestamp::from_millisecond(at).map(|at| at.to_zoned_datetime(TimeZone::system()));
    zoned
        .map(|at| at.strftime("%Y-%m-%d %H:%M").to_string())
        .unwrap_or_default()
}

pub fn duration(ms: u64) -> String {
    if ms < 1000 {
        format!("{ms} ms")
    } else {
        format!("{:.1} s", ms as f64 / 1000.0)
    }
}

pub fn run_state(state: RunState) -> String {
    let colour = match state {
        RunState::Done | RunState::Rehearsed => Style::new().green(),
        RunState::Broken => Style::new().red(),
        RunState::Stopped | RunState::Waiting => Style::new().yellow(),
        RunState::Running | RunState::Paused => Style::new().cyan(),
    };
    colour.apply_to(word(state)).to_string()
}

/// The reply's own text, with its status in colour.
pub fn reply(reply: &Reply) -> String {
    with_status(reply.status, &reply.text)
}

pub fn with_status(plain: Status, text: &str) -> String {
    let status = style(plain.word()).bold();
    let status = match plain {
        Status::Done | Status::New | Status::Ok | Status::Saved => status.green(),
        Status::Broken | Status::Error => status.red(),
        Status::Stopped | Status::Waiting => status.yellow(),
    };
    block(text).replacen(plain.word(), &status.to_string(), 1)
}

/// Inputs or values on one line.
pub fn pairs<'a>(pairs: impl IntoIterator<Item = (&'a String, impl Serialize)>) -> String {
    let pair = |(name, value)| format!("{name}={}", serde_json::json!(value));
    clean(&pairs.into_iter().map(pair).collect::<Vec<_>>().join(" "))
}
