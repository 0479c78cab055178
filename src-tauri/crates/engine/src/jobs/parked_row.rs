//! A broken row of a batch that keeps its page, so that it can be repaired where it stands.

use std::sync::Arc;

use waymark_route::syntax::Line;

use super::job::{Job, Turn};
use super::registry::Jobs;
use super::request::Request;
use super::status::Key;

#[derive(Clone)]
pub struct ParkedRow {
    pub(super) job: Arc<Job>,
    pub run: i64,
}

impl ParkedRow {
    /// Calls `on_rest` whenever somebody has been at it, and returns once it is over or has lost its page.
    pub async fn follow(&self, on_rest: impl Fn()) {
        let mut rested = self.job.rested.subscribe();
        loop {
            let status = self.job.status.lock().clone();
            if !status.is_busy {
                on_rest();
                if !status.is_unfinished {
                    return;
                }
            }
            let _ = rested.changed().await;
        }
    }

    /// Keeps repairs away for as long as it is held. Nothing if one is going.
    pub fn hold(&self) -> Option<Turn> {
        self.job.take_turn_now()
    }

    /// Its row stays as it has ended, and can no longer be taken further.
    pub async fn give_up(&self) {
        self.job.take_turn().await.clear();
    }
}

impl Jobs {
    /// The job of the parked row that a call's lines are for, unless the route has a parked run of its own.
    pub(super) fn parked_row_for(&self, request: &Request, named_run: Option<i64>) -> Option<Key> {
        let (_, first) = request.lines.first()?;
        if matches!(first, Line::Restart | Line::Relearn) || request.saved.is_none() || request.save
        {
            return None;
        }
        let parked = self.all().into_iter().filter_map(|job| {
            let status = job.status.lock();
            let is_its_route = Key {
                worker: 0,
                ..job.key.clone()
            } == request.key
                && !job.key.is_a_rehearsal();
            (is_its_route
                && status.is_unfinished
                && named_run.is_none_or(|run| status.run == Some(run)))
            .then(|| (job.key.clone(), status.run))
        });
        let (key, _) = parked.max_by_key(|(key, run)| (key.worker == 0, *run))?;
        (key.worker != 0).then_some(key)
    }
}
