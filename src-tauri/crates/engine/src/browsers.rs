//! One browser for each profile, started when it is first needed.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use waymark_browser::{Browser, BrowserError, Launch, Window, find_browser};

use crate::Shared;
use crate::driver::{Failure, Outcome, Trouble};

struct Slot {
    browser: Arc<OnceCell<Browser>>,
    used_at: Instant,
}

pub struct Browsers {
    shared: Arc<Shared>,
    /// `None` once they have been closed for good.
    slots: Mutex<Option<HashMap<String, Slot>>>,
    /// Held while browsers close, as a profile cannot be opened again before that is done.
    closing: tokio::sync::RwLock<()>,
}

impl Browsers {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, slots: Mutex::new(Some(HashMap::new())), closing: tokio::sync::RwLock::default() }
    }

    pub async fn open_window(&self, profile: &str) -> Outcome<Window> {
        let _not_closing = self.closing.read().await;
        match self.try_open(profile).await {
            // It died a moment ago, and that had not been noticed.
            Err(OpenError::Browser(BrowserError::Ended)) => self.try_open(profile).await,
            opened => opened,
        }
        .map_err(|error| match error {
            OpenError::Browser(error) => error.into(),
            OpenError::Other(failure) => failure,
        })
    }

    async fn try_open(&self, profile: &str) -> Result<Window, OpenError> {
        let (cell, dead) = {
            let mut slots = self.slots.lock();
            let slots = slots
                .as_mut()
                .ok_or_else(|| OpenError::Other(Failure::new(Trouble::Cancelled, "the engine is ending")))?;
            let is_dead =
                slots.get(profile).and_then(|slot| slot.browser.get()).is_some_and(|browser| !browser.is_alive());
            let dead = is_dead.then(|| slots.remove(profile)).flatten();
            let slot = slots
                .entry(profile.into())
                .or_insert_with(|| Slot { browser: Arc::default(), used_at: Instant::now() });
            slot.used_at = Instant::now();
            (slot.browser.clone(), dead)
        };
        close(dead.into_iter().collect()).await;
        let Shared { home, settings, .. } = &*self.shared;
        let folder = home.profile(profile).map_err(|error| OpenError::Other(error.into()))?;
        let launch = || async {
            tracing::info!(profile, "starting a browser");
            let (headless, ignore_certificate_errors) = (settings.headless, settings.ignore_certificate_errors);
            Browser::launch(&Launch {
                program: find_browser()?,
                profile: folder,
                downloads: home.downloads(),
                headless,
                ignore_certificate_errors,
            })
            .await
        };
        cell.get_or_try_init(launch).await.map_err(OpenError::Browser)?.open().await.map_err(OpenError::Browser)
    }

    pub fn is_empty(&self) -> bool {
        self.slots.lock().as_ref().is_none_or(HashMap::is_empty)
    }

    /// Closes the browsers that have had no window for `idle`, and all but the `spare` newest of the others without one.
    pub async fn close_unused(&self, has_windows: impl Fn(&str) -> bool, idle: Duration, spare: usize) {
        let Ok(_closing) = self.closing.try_write() else { return };
        let unused = {
            let mut slots = self.slots.lock();
            let Some(slots) = slots.as_mut() else { return };
            slots
                .iter_mut()
                .filter(|(profile, _)| has_windows(profile))
                .for_each(|(_, slot)| slot.used_at = Instant::now());
            let mut empty: Vec<_> = slots
                .iter()
                .filter(|(profile, _)| !has_windows(profile))
                .map(|(profile, slot)| (slot.used_at.elapsed(), profile.clone()))
                .collect();
            empty.sort();
            let unused = empty
                .into_iter()
                .enumerate()
                .filter(|(newer, (age, _))| *age > idle || *newer >= spare && age.as_secs() > 2);
            unused.filter_map(|(_, (_, profile))| slots.remove(&profile)).collect()
        };
        close(unused).await;
    }

    pub async fn close_all(&self) {
        let _closing = self.closing.write().await;
        let slots = self.slots.lock().take();
        close(slots.into_iter().flat_map(HashMap::into_values).collect()).await;
    }
}

enum OpenError {
    Browser(BrowserError),
    Other(Failure),
}

async fn close(slots: Vec<Slot>) {
    join_all(slots.iter().filter_map(|slot| slot.browser.get()).map(Browser::close)).await;
}
