//! What names a job, and what can be read of it at any time.

use std::sync::Arc;
use std::time::Instant;

use tokio_util::sync::CancellationToken;
use waymark_browser::Window;
use waymark_route::timing;

use crate::progress::Progress;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub profile: String,
    pub site: String,
    /// As `task_key` writes it.
    pub task: String,
    /// Tells apart the rows of a batch that run at once. Every call has 0, but a rehearsal.
    pub worker: u64,
}

impl Key {
    /// A job of its own, so that it neither takes the window of a parked run nor waits for a real one.
    pub const REHEARSAL: u64 = u64::MAX;

    pub fn is_a_rehearsal(&self) -> bool {
        self.worker == Self::REHEARSAL
    }

    /// No task's key ends in a full stop.
    pub fn is_a_sign_in(&self) -> bool {
        self.task.ends_with('.')
    }
}

/// How far a run may go by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Steering {
    Go,
    Pause,
    OneStep,
    PauseBefore(u32),
}

#[derive(Clone)]
pub struct JobStatus {
    /// Changes whenever the job begins anew.
    pub screen: i64,
    pub window: Option<Window>,
    pub task: String,
    pub route: Option<String>,
    pub run: Option<i64>,
    /// The step that is being done.
    pub step: Option<Arc<Progress>>,
    pub is_busy: bool,
    pub is_unfinished: bool,
    /// Its page is in order, so the next job may have its window.
    pub is_reusable: bool,
    pub used_at: Instant,
    pub watched_at: Option<Instant>,
    /// When a person began to work the page of its run, which stood still, by the browser's clock.
    pub handwork_since: Option<f64>,
    /// Its route has been edited while its run stood still.
    pub was_edited: bool,
    pub(super) cancel: CancellationToken,
}

impl JobStatus {
    pub fn new(task: &str) -> Self {
        let (
            screen,
            window,
            route,
            run,
            step,
            is_busy,
            is_unfinished,
            is_reusable,
            watched_at,
            cancel,
        ) = Default::default();
        let (task, used_at) = (task.into(), Instant::now());
        Self {
            handwork_since: None,
            was_edited: false,
            screen,
            window,
            task,
            route,
            run,
            step,
            is_busy,
            is_unfinished,
            is_reusable,
            used_at,
            watched_at,
            cancel,
        }
    }

    pub fn is_watched(&self) -> bool {
        self.watched_at
            .is_some_and(|at| at.elapsed() < timing::WATCHED_FOR)
    }
}
