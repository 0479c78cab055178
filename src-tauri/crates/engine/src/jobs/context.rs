//! What a job's work has at hand: the engine's shared parts, its window, and the controls that others hold on it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use waymark_api::Event;
use waymark_browser::Window;
use waymark_route::BrowserSetup;

use super::status::{JobStatus, Key, Steering};
use super::windows::{SignInLock, Windows};
use crate::failure::Outcome;
use crate::progress::Progress;
use crate::shared::Shared;
use crate::throwaway::Throwaway;

pub struct JobContext {
    pub key: Key,
    pub shared: Arc<Shared>,
    pub status: Arc<Mutex<JobStatus>>,
    pub(super) windows: Arc<Windows>,
    pub(super) steering: watch::Sender<Steering>,
    /// Changes whenever a turn at it has ended.
    pub(super) rested: watch::Sender<()>,
    /// The browser of a rehearsal that is going.
    throwaway: Mutex<Option<Throwaway>>,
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
            rested: watch::Sender::new(()),
            throwaway: Mutex::default(),
        }
    }

    /// For work in a window of its own, which is cancelled with this job.
    pub(super) fn aside(&self, key: Key, task: &str) -> Self {
        let aside = Self::new(key, task, self.shared.clone(), self.windows.clone());
        let mut status = aside.status.lock();
        (status.is_busy, status.cancel) = (true, self.cancellation());
        drop(status);
        aside
    }

    pub async fn new_window(&self, setup: &BrowserSetup) -> Outcome<Window> {
        let window = if self.key.is_a_rehearsal() {
            self.window_in_a_copy(setup.visible).await
        } else {
            self.windows
                .renew(&self.key.profile, &self.status, setup.visible)
                .await
        };
        self.shared.emit(Event::Screens);
        let window = window?;
        window.set_up(setup).await?;
        Ok(window)
    }

    async fn window_in_a_copy(&self, is_visible: bool) -> Outcome<Window> {
        self.discard_copy().await;
        let copy = Throwaway::of(
            &self.shared,
            &self.windows.browsers,
            &self.key.profile,
            is_visible,
        )
        .await?;
        let opened = copy.open().await;
        *self.throwaway.lock() = Some(copy);
        Ok(self.windows.give(opened?, &self.status))
    }

    /// Kills a rehearsal's browser, and removes its copy of the profile.
    pub(super) async fn discard_copy(&self) {
        let Some(copy) = self.throwaway.lock().take() else {
            return;
        };
        self.status.lock().window = None;
        copy.discard().await;
        self.shared.emit(Event::Screens);
    }

    /// That a rehearsal has signed in helps no other run, nor the other way round.
    pub(super) fn sign_in_lock(&self, site: &str) -> SignInLock {
        if self.key.is_a_rehearsal() {
            SignInLock::default()
        } else {
            self.windows.sign_in_lock(&self.key.profile, site)
        }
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
            self.shared.settings().step_timeout(),
            self.cancellation(),
        ));
        self.status.lock().step = Some(progress.clone());
        progress
    }
}
