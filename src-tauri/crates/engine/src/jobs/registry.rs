//! Keeps the jobs, and clears away what nobody uses.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::Notify;
use waymark_api::Call;
use waymark_route::timing::{KEPT_ENDED, KEPT_UNFINISHED, LAST_TURN, SWEEP_EVERY};

use super::context::JobContext;
use super::job::{Job, Turn};
use super::last_inputs::with_last_inputs;
use super::pending::PendingCalls;
use super::request::Request;
use super::status::Key;
use super::waiting::resume_if_dealt_with;
use super::windows::Windows;
use crate::browsers::Browsers;
use crate::shared::Shared;

const MOST_UNFINISHED: usize = 24;
/// Windows of ended jobs, and browsers with no window, that are kept warm.
const MOST_SPARE: usize = 3;

pub struct Jobs {
    pub shared: Arc<Shared>,
    pub(super) windows: Arc<Windows>,
    pub(super) pending: Arc<PendingCalls>,
    jobs: Mutex<HashMap<Key, Arc<Job>>>,
    has_work: Arc<Notify>,
}

impl Jobs {
    pub fn new(shared: Arc<Shared>) -> Arc<Self> {
        let (pending, jobs, has_work) = Default::default();
        let windows = Arc::new(Windows::new(Browsers::new(shared.clone())));
        let jobs = Arc::new(Self {
            shared,
            windows,
            pending,
            jobs,
            has_work,
        });
        tokio::spawn(keep_tidy(Arc::downgrade(&jobs), jobs.has_work.clone()));
        jobs
    }

    pub(super) fn read(&self, call: Call) -> Result<Request, String> {
        let open = || {
            self.all()
                .iter()
                .filter(|job| job.status.lock().window.is_some())
                .map(|job| job.key.clone())
                .collect()
        };
        Request::read(
            &self.shared,
            with_last_inputs(&self.shared.store, call),
            open,
        )
    }

    pub(super) fn job(&self, key: &Key, task: &str) -> Arc<Job> {
        self.has_work.notify_one();
        let new = || {
            Arc::new(Job::new(JobContext::new(
                key.clone(),
                task,
                self.shared.clone(),
                self.windows.clone(),
            )))
        };
        self.jobs
            .lock()
            .entry(key.clone())
            .or_insert_with(new)
            .clone()
    }

    pub fn browsers(&self) -> &Browsers {
        &self.windows.browsers
    }

    pub fn all(&self) -> Vec<Arc<Job>> {
        self.jobs.lock().values().cloned().collect()
    }

    pub(super) fn job_of_run(&self, run: i64) -> Option<Arc<Job>> {
        self.all()
            .into_iter()
            .find(|job| job.status.lock().run == Some(run))
    }

    pub fn is_idle(&self) -> bool {
        self.all()
            .iter()
            .map(|job| job.status.lock().clone())
            .all(|status| !status.is_busy && !status.is_unfinished)
    }

    async fn sweep(&self) {
        let mut resting: Vec<_> = self
            .all()
            .into_iter()
            .map(|job| (job.status.lock().clone(), job.clone()))
            .collect();
        resting.retain(|(status, _)| {
            !status.is_busy && !status.is_watched() && status.window.is_some()
        });
        resting.sort_by_key(|(status, _)| std::cmp::Reverse(status.used_at));
        let (unfinished, ended): (Vec<_>, Vec<_>) = resting
            .into_iter()
            .partition(|(status, _)| status.is_unfinished);
        for (jobs, most, kept) in [
            (unfinished, MOST_UNFINISHED, KEPT_UNFINISHED),
            (ended, MOST_SPARE, KEPT_ENDED),
        ] {
            for (newer, (status, job)) in jobs.into_iter().enumerate() {
                if newer >= most || status.used_at.elapsed() > kept {
                    job.take_turn_now().into_iter().for_each(Turn::clear);
                }
            }
        }
        // A job that somebody holds may be about to get a turn.
        self.jobs
            .lock()
            .retain(|_, job| Arc::strong_count(job) > 1 || job.status.lock().window.is_some());
        let in_use: Vec<_> = self
            .all()
            .iter()
            .map(|job| job.key.profile.clone())
            .collect();
        let idle = self
            .shared
            .settings()
            .idle_time()
            .unwrap_or(KEPT_UNFINISHED)
            / 2;
        self.windows
            .browsers
            .close_unused(
                |profile| in_use.iter().any(|used| used == profile),
                idle,
                MOST_SPARE,
            )
            .await;
    }

    pub async fn shutdown(&self) {
        let jobs = self.all();
        jobs.iter().for_each(|job| job.cancel());
        for job in jobs {
            let _ = tokio::time::timeout(LAST_TURN, job.take_turn()).await;
        }
        self.windows.browsers.close_all().await;
    }
}

/// An engine with no browser sleeps until it has work again.
async fn keep_tidy(jobs: Weak<Jobs>, has_work: Arc<Notify>) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let Some(jobs) = jobs.upgrade() else { return };
        let mut is_in_use = false;
        for job in jobs.all() {
            let status = job.status.lock().clone();
            is_in_use |=
                status.is_busy || status.is_watched() || status.used_at.elapsed() < 2 * SWEEP_EVERY;
            if status.is_unfinished && !status.is_busy {
                tokio::spawn(resume_if_dealt_with(job, jobs.pending.clone()));
            }
        }
        if is_in_use {
            jobs.windows.browsers.keep_logins().await;
        }
        jobs.sweep().await;
        jobs.shared.unstored.try_again(&jobs.shared.store);
        if jobs.windows.browsers.is_empty()
            && jobs.all().is_empty()
            && jobs.shared.unstored.is_empty()
        {
            drop(jobs);
            has_work.notified().await;
        }
    }
}
