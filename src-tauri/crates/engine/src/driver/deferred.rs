//! What a page puts off: a write behind a countdown, or an editor that hands its text to the form a moment later.

use waymark_browser::{Armed, Element, Timers, now};
use waymark_route::check::Observation;
use waymark_route::{Action, Step, timing};

use super::state::Driver;
use crate::progress::Progress;

impl Driver {
    pub async fn watch_timers(&self, step: &Step, element: Option<&Element>) -> Option<Timers> {
        let document = match (element, &step.action) {
            (Some(element), _) => element.document.clone(),
            (None, Action::Press { .. }) => self.window.top().await.ok()?,
            _ => return None,
        };
        document.watch_timers(timing::LATE_WRITE_MS).await.ok()
    }

    /// Waits until the timers that the action has set have fired, or a write has left. Returns `Pace::defers_ms`.
    pub(super) async fn await_timers(
        &self,
        step: &Step,
        armed: &Armed,
        timers: &Timers,
        progress: &Progress,
    ) -> u32 {
        let has_written = || {
            self.has_written_since(&Observation {
                acted_at: armed.at(),
                ..Observation::default()
            }) || !self.held_writes().is_empty()
        };
        let is_late = || {
            now() - armed.at() > timing::LATE_WRITE_MS + timing::WATCH_MS
                || progress.is_nearly_over()
        };
        while self.window.still_shows(armed)
            && !has_written()
            && timers.are_due(!step.action.sets_state()).await
        {
            if is_late() {
                return 0;
            }
            progress
                .wait(&self.window, "what the page has put off is done")
                .await;
        }
        deferral_of(step, timers).await
    }

    /// On a replay. The timers of several fields run side by side, so only the last of them is waited for.
    pub(super) async fn await_deferral(
        &mut self,
        step: &Step,
        next: Option<&Step>,
        progress: &Progress,
    ) {
        if step.pace.defers_ms > 0 {
            self.deferred_until = self
                .deferred_until
                .max(now() + f64::from(step.pace.defers_ms) + timing::TIMER_SLACK_MS);
        }
        let is_last = !next.is_some_and(|next| {
            matches!(next.action, Action::Fill { .. }) && next.pace.defers_ms > 0 && !next.optional
        });
        while is_last && now() < self.deferred_until {
            progress
                .wait(&self.window, "the page has taken the value over")
                .await;
        }
    }
}

/// A timer that comes later only takes a hint away, or else its write is learned.
pub async fn deferral_of(step: &Step, timers: &Timers) -> u32 {
    let ms = if step.action.sets_state() {
        timers.deferral_ms().await
    } else {
        0.0
    };
    if (timing::TIMER_SLACK_MS / 2.0..timing::LONGEST_DEFERRAL_MS).contains(&ms) {
        ms as u32
    } else {
        0
    }
}
