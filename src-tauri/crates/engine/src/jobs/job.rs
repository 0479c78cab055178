//! One job. Calls take turns at its work; its face can be read at any time.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, watch};
use tokio_util::sync::CancellationToken;
use waymark_browser::Window;

use super::learning::Learning;
use super::run::Run;
use crate::driver::{Driver, Progress};

/// A viewer that has not asked for a frame for this long has gone.
const WATCHED_FOR: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub profile: String,
    pub site: String,
    /// As `task_key` writes it.
    pub task: String,
    /// Tells apart the rows of a batch that run at once. Every call is for lane 0.
    pub lane: u64,
}

impl Key {
    /// No task's key ends in a full stop.
    pub fn is_a_sign_in(&self) -> bool {
        self.task.ends_with('.')
    }
}

#[derive(Default)]
pub enum Work {
    #[default]
    Nothing,
    Learning(Box<Learning>),
    /// Going, parked or ended.
    Run(Box<Run>),
}

impl Work {
    pub fn driver(&mut self) -> Option<&mut Driver> {
        match self {
            Self::Nothing => None,
            Self::Learning(learning) => Some(&mut learning.driver),
            Self::Run(run) => Some(&mut run.driver),
        }
    }

    /// It holds something that would be lost with its window.
    fn is_unfinished(&self) -> bool {
        match self {
            Self::Nothing => false,
            Self::Learning(_) => true,
            Self::Run(run) => run.is_parked(),
        }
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
pub struct Face {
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
    cancel: CancellationToken,
}

impl Face {
    pub fn is_watched(&self) -> bool {
        self.watched_at.is_some_and(|at| at.elapsed() < WATCHED_FOR)
    }
}

pub struct Job {
    pub key: Key,
    pub face: Mutex<Face>,
    pub steering: watch::Sender<Steering>,
    work: Arc<tokio::sync::Mutex<Work>>,
}

/// The right to work on a job.
pub struct Turn {
    job: Arc<Job>,
    work: OwnedMutexGuard<Work>,
}

impl Job {
    pub fn new(key: Key, task: &str) -> Self {
        let face = Face {
            screen: 0,
            window: None,
            task: task.into(),
            route: None,
            run: None,
            step: None,
            is_busy: false,
            is_unfinished: false,
            is_reusable: false,
            used_at: Instant::now(),
            watched_at: None,
            cancel: CancellationToken::new(),
        };
        Self {
            key,
            face: Mutex::new(face),
            steering: watch::Sender::new(Steering::Go),
            work: Arc::default(),
        }
    }

    fn turn(self: &Arc<Self>, work: OwnedMutexGuard<Work>) -> Turn {
        let mut face = self.face.lock();
        (face.is_busy, face.cancel) = (true, CancellationToken::new());
        Turn {
            job: self.clone(),
            work,
        }
    }

    pub async fn take_turn(self: &Arc<Self>) -> Turn {
        self.turn(self.work.clone().lock_owned().await)
    }

    pub fn take_turn_now(self: &Arc<Self>) -> Option<Turn> {
        Some(self.turn(self.work.clone().try_lock_owned().ok()?))
    }

    pub fn steer(&self, steering: Steering) {
        self.steering.send_replace(steering);
    }

    pub fn cancel(&self) {
        self.face.lock().cancel.cancel();
    }

    pub fn cancellation(&self) -> CancellationToken {
        self.face.lock().cancel.clone()
    }

    /// Begins a step, for all to see.
    pub fn begin_step(&self, limit: Duration) -> Arc<Progress> {
        let progress = Arc::new(Progress::new(limit, self.cancellation()));
        self.face.lock().step = Some(progress.clone());
        progress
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
        let mut face = self.job.face.lock();
        (face.is_busy, face.is_unfinished, face.step, face.used_at) =
            (false, self.work.is_unfinished(), None, Instant::now());
    }
}
