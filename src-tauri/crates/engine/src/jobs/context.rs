//! What a job's work has at hand: the engine's shared parts, its window, and the controls that others hold on it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use waymark_api::Event;
use waymark_browser::Window;

use super::status::{JobStatus, Key, Steering};
use super::windows::Windows;
use crate::failure::Outcome;
use crate::progress::Progress;
use crate::shared::Shared;

pub struct JobContext {
    pub key: Key,
    pub shared: Arc<Shared>,
    pub status: Arc<Mutex<JobStatus>>,
    pub(super) windows: Arc<Windows>,
    pub(super) steering: watch::Sender<Steering>,
}

impl JobContext {
    pub(super) fn new(key: Key, task: &str, shared: Arc<Shared>, windows: Arc<Windows>) -> Self {
        let status = Arc::new(Mutex::new(JobStatus::new(task)));
        windows.add_holder(&key.profile, &status);
        Self {
            key,
            shared,
            status,
            windows,
            steering: watch::Sender::new(Steering::Go),
        }
    }

    /// For work in a window of its own, which is cancelled with this job.
    pub(super) fn aside(&self, task: &str) -> Self {
        let aside = Self::new(
            self.key.clone(),
            task,
            self.shared.clone(),
            self.windows.clone(),
        );
        let mut status = aside.status.lock();
        (status.is_busy, status.cancel) = (true, self.cancellation());
        drop(status);
        aside
    }

    pub async fn new_window(&self) -> Outcome<Window> {
        let window = self.windows.renew(&self.key.profile, &self.status).await;
        self.shared.emit(Event::Screens);
        window
    }

    pub(super) fn steer(&self, steering: Steering) {
        self.steering.send_replace(steering);
    }

    pub fn cancel(&self) {
        self.status.lock().cancel.cancel();
    }

    pub fn cancellation(&self) -> CancellationToken {
        self.status.lock().cancel.clone()
    }

    /// Begins a step, for all to see.
    pub fn begin_step(&self) -> Arc<Progress> {
        let progress = Arc::new(Progress::new(
            self.shared.settings.step_timeout(),
            self.cancellation(),
        ));
        self.status.lock().step = Some(progress.clone());
        progress
    }
}
