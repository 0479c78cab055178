//! One job. Calls take turns at its work.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;
use waymark_api::{Event, Reply};

use super::context::JobContext;
use super::learning::Learning;
use super::run::{NewRunner, Runner};
use crate::driver::Driver;

#[derive(Default)]
pub enum Work {
    #[default]
    Nothing,
    Learning(Box<Learning>),
    /// Going, parked or ended.
    Run(Box<Runner>),
}

impl Work {
    pub fn driver(&mut self) -> Option<&mut Driver> {
        match self {
            Self::Nothing => None,
            Self::Learning(learning) => Some(&mut learning.driver),
            Self::Run(run) => Some(&mut run.driver),
        }
    }

    /// Replaces the work with this run, until that is parked or has ended.
    pub(super) async fn start(&mut self, new: NewRunner) -> Reply {
        // A ref from the last run must not come to mean an element of this one.
        let last_ref = std::mem::take(self)
            .driver()
            .map_or(0, |driver| driver.viewer.refs.last());
        let (runner, reply) = new.start(last_ref).await;
        *self = runner.map_or(Self::Nothing, Self::Run);
        reply
    }

    pub(super) fn parked_run(&mut self) -> Option<&mut Runner> {
        if let Self::Run(run) = self {
            Some(&mut **run).filter(|run| run.is_parked())
        } else {
            None
        }
    }
}

pub struct Job {
    pub(super) context: Arc<JobContext>,
    work: Arc<Mutex<Work>>,
}

/// The right to work on a job.
pub struct Turn {
    job: Arc<JobContext>,
    work: OwnedMutexGuard<Work>,
}

impl Job {
    pub(super) fn new(context: JobContext) -> Self {
        Self {
            context: context.into(),
            work: Arc::default(),
        }
    }

    fn turn(&self, mut work: OwnedMutexGuard<Work>) -> Turn {
        if let Some(run) = work.parked_run() {
            run.mark_handwork();
        }
        let mut status = self.status.lock();
        (status.is_busy, status.cancel) = (true, CancellationToken::new());
        // Another job has taken the window of its ended run.
        if status.window.is_none() {
            *work = Work::Nothing;
        }
        Turn {
            job: self.context.clone(),
            work,
        }
    }

    pub async fn take_turn(&self) -> Turn {
        self.turn(self.work.clone().lock_owned().await)
    }

    pub fn take_turn_now(&self) -> Option<Turn> {
        Some(self.turn(self.work.clone().try_lock_owned().ok()?))
    }
}

impl Turn {
    /// Forgets the work and closes the window before the turn is given up, so that nobody finds them in between.
    pub fn clear(mut self) {
        *self.work = Work::Nothing;
        if let Some(window) = self.job.status.lock().window.take() {
            window.stop_holding();
            window.close();
        }
        self.job.shared.emit(Event::Screens);
    }
}

impl Deref for Job {
    type Target = JobContext;

    fn deref(&self) -> &JobContext {
        &self.context
    }
}

impl Deref for Turn {
    type Target = Work;

    fn deref(&self) -> &Work {
        &self.work
    }
}

impl DerefMut for Turn {
    fn deref_mut(&mut self) -> &mut Work {
        &mut self.work
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // Such work would be lost with its window.
        let is_unfinished =
            matches!(*self.work, Work::Learning(_)) || self.work.parked_run().is_some();
        let mut status = self.job.status.lock();
        (
            status.is_busy,
            status.is_unfinished,
            status.step,
            status.used_at,
        ) = (false, is_unfinished, None, Instant::now());
        self.job.rested.send_replace(());
    }
}
