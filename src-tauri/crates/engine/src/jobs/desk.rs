//! Keeps the jobs, gives them windows, and clears away what nobody uses.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;
use waymark_api::Event;
use waymark_browser::Window;

use super::calls::Calls;
use super::job::{Job, Key, Work};
use crate::Shared;
use crate::browsers::Browsers;
use crate::driver::Outcome;

const SWEEP_EVERY: Duration = Duration::from_secs(3);
/// How long a window is kept after its job has ended, and while its job waits for someone.
const KEPT_ENDED: Duration = Duration::from_secs(60);
const KEPT_UNFINISHED: Duration = Duration::from_secs(60 * 60);
const MOST_UNFINISHED: usize = 24;
/// Windows of ended jobs, and browsers with no window, that are kept warm.
pub const MOST_SPARE: usize = 3;

type SignInLock = Arc<tokio::sync::Mutex<Option<Instant>>>;

pub struct Desk {
    pub shared: Arc<Shared>,
    pub browsers: Browsers,
    pub(super) calls: Calls,
    jobs: Mutex<HashMap<Key, Arc<Job>>>,
    /// By profile and site.
    sign_ins: Mutex<HashMap<(String, String), SignInLock>>,
    last_screen: AtomicI64,
    has_work: Arc<Notify>,
}

impl Desk {
    pub fn new(shared: Arc<Shared>) -> Arc<Self> {
        let has_work = Arc::<Notify>::default();
        let desk = Self {
            browsers: Browsers::new(shared.clone()),
            shared,
            calls: Calls::default(),
            jobs: Mutex::default(),
            sign_ins: Mutex::default(),
            last_screen: AtomicI64::new(0),
            has_work: has_work.clone(),
        };
        let desk = Arc::new(desk);
        tokio::spawn(keep_tidy(Arc::downgrade(&desk), has_work));
        desk
    }

    pub fn job(&self, key: &Key, task: &str) -> Arc<Job> {
        self.has_work.notify_one();
        self.jobs
            .lock()
            .entry(key.clone())
            .or_insert_with(|| Arc::new(Job::new(key.clone(), task)))
            .clone()
    }

    pub fn jobs(&self) -> Vec<Arc<Job>> {
        self.jobs.lock().values().cloned().collect()
    }

    pub fn job_of_run(&self, run: i64) -> Option<Arc<Job>> {
        self.jobs()
            .into_iter()
            .find(|job| job.face.lock().run == Some(run))
    }

    pub(super) fn sign_in_lock(&self, profile: &str, site: &str) -> SignInLock {
        self.sign_ins
            .lock()
            .entry((profile.into(), site.into()))
            .or_default()
            .clone()
    }

    pub fn is_idle(&self) -> bool {
        self.jobs()
            .iter()
            .map(|job| job.face.lock().clone())
            .all(|face| !face.is_busy && !face.is_unfinished)
    }

    /// A clean window for a job that begins anew. A warm one is much quicker than a new one.
    pub async fn window_for(&self, job: &Arc<Job>) -> Outcome<Window> {
        let (own, is_reusable) = {
            let mut face = job.face.lock();
            (face.window.take(), std::mem::take(&mut face.is_reusable))
        };
        // It is closed last, as a browser with no window forgets its session cookies.
        let spoiled = own.clone().filter(|_| !is_reusable);
        let window = match own
            .filter(|window| is_reusable && window.is_alive())
            .or_else(|| self.take_spare(&job.key.profile))
        {
            Some(window) => Ok(window),
            None => self.browsers.open_window(&job.key.profile).await,
        };
        spoiled.inspect(Window::close);
        let window = window?;
        window.reset();
        let mut face = job.face.lock();
        (face.window, face.screen) = (
            Some(window.clone()),
            self.last_screen.fetch_add(1, Ordering::Relaxed) + 1,
        );
        self.shared.emit(Event::Screens);
        Ok(window)
    }

    fn take_spare(&self, profile: &str) -> Option<Window> {
        self.jobs()
            .iter()
            .filter(|job| job.key.profile == profile)
            .find_map(|job| {
                let face = job.face.lock().clone();
                let mut work = (face.is_reusable
                    && !face.is_unfinished
                    && !face.is_watched()
                    && face.window.is_some())
                .then(|| job.take_turn_now())
                .flatten()?;
                *work = Work::Nothing;
                job.face.lock().window.take().filter(Window::is_alive)
            })
    }

    /// Closes a job's window, and forgets its work. False if it is busy.
    pub fn clear(&self, job: &Arc<Job>) -> bool {
        let Some(mut work) = job.take_turn_now() else {
            return false;
        };
        *work = Work::Nothing;
        if let Some(window) = job.face.lock().window.take() {
            window.close();
            self.shared.emit(Event::Screens);
        }
        true
    }

    async fn sweep(&self) {
        let mut resting: Vec<_> = self
            .jobs()
            .into_iter()
            .map(|job| (job.face.lock().clone(), job.clone()))
            .collect();
        resting.retain(|(face, _)| !face.is_busy && !face.is_watched() && face.window.is_some());
        resting.sort_by_key(|(face, _)| std::cmp::Reverse(face.used_at));
        let (unfinished, ended): (Vec<_>, Vec<_>) = resting
            .into_iter()
            .partition(|(face, _)| face.is_unfinished);
        for (jobs, most, kept) in [
            (unfinished, MOST_UNFINISHED, KEPT_UNFINISHED),
            (ended, MOST_SPARE, KEPT_ENDED),
        ] {
            for (newer, (face, job)) in jobs.into_iter().enumerate() {
                if newer >= most || face.used_at.elapsed() > kept {
                    self.clear(&job);
                }
            }
        }
        // A job that somebody holds may be about to get a turn.
        self.jobs
            .lock()
            .retain(|_, job| Arc::strong_count(job) > 1 || job.face.lock().window.is_some());
        let in_use: Vec<_> = self
            .jobs()
            .iter()
            .map(|job| job.key.profile.clone())
            .collect();
        self.browsers
            .close_unused(
                |profile| in_use.iter().any(|used| used == profile),
                self.shared.settings.idle_time().unwrap_or(KEPT_UNFINISHED) / 2,
                MOST_SPARE,
            )
            .await;
    }

    pub async fn close(&self) {
        let jobs = self.jobs();
        jobs.iter().for_each(|job| job.cancel());
        for job in jobs {
            // Lets a cancelled run write down how far it came.
            let _ = tokio::time::timeout(Duration::from_secs(2), job.take_turn()).await;
        }
        self.browsers.close_all().await;
    }
}

/// An engine with no browser sleeps until it has work again.
async fn keep_tidy(desk: Weak<Desk>, has_work: Arc<Notify>) {
    loop {
        tokio::time::sleep(SWEEP_EVERY).await;
        let Some(desk) = desk.upgrade() else { return };
        desk.watch_waiting_runs();
        let is_in_use = |job: &Arc<Job>| {
            let face = job.face.lock();
            face.is_busy || face.is_watched() || face.used_at.elapsed() < 2 * SWEEP_EVERY
        };
        if desk.jobs().iter().any(is_in_use) {
            desk.browsers.keep_logins().await;
        }
        desk.sweep().await;
        if desk.browsers.is_empty() && desk.jobs().is_empty() {
            drop(desk);
            has_work.notified().await;
        }
    }
}
