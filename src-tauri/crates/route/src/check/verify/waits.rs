//! The rules that put the verdict off.

use super::evidence::Evidence;
use crate::check::observed::Download;
use crate::check::verdict::Verdict;
use crate::timing::{BUSY_PATIENCE_MS, DRAW_MS, LONG_PATIENCE_MS, PATIENCE_MS};

pub fn other_write_failed(e: &Evidence) -> Option<Verdict> {
    e.failed_other_write()
        .map(|_| Verdict::Pending(e.expected()))
}

pub fn request_open(e: &Evidence) -> Option<Verdict> {
    e.open_request()
        .map(|exchange| Verdict::Pending(format!("{exchange} is answered")))
}

pub fn frames_awaited(e: &Evidence) -> Option<Verdict> {
    let frame = e
        .half_answered()
        .filter(|frame| e.seen.now - frame.last_activity() < crate::timing::FRAMES_MS)?;
    Some(Verdict::Pending(format!("{frame} is answered")))
}

pub fn page_loading(e: &Evidence) -> Option<Verdict> {
    (!e.seen.page.parsed || e.seen.download == Some(Download::Running))
        .then(|| Verdict::Pending(e.expected()))
}

/// A refusal in the answer's body takes a moment to reach the screen.
pub fn answer_not_drawn(e: &Evidence) -> Option<Verdict> {
    let is_silent_write = e.unmet.is_empty() && e.step.writes() && !e.has_shown_success();
    (is_silent_write && e.silence() < DRAW_MS)
        .then(|| Verdict::Pending("the page shows the answer".into()))
}

pub fn effect_awaited(e: &Evidence) -> Option<Verdict> {
    let patience = if e.commits() && e.unexcused().is_some() {
        LONG_PATIENCE_MS
    } else {
        PATIENCE_MS
    };
    let may_come = e.silence() < patience + 2.0 * f64::from(e.step.pace.lull_ms)
        || e.seen.page.busy && e.silence() < BUSY_PATIENCE_MS;
    may_come.then(|| Verdict::Pending(e.expected()))
}
