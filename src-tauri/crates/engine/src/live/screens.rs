//! The screens that are open.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::join_all;
use parking_lot::Mutex;

use waymark_api::{ApiError, Event, Id, Result, Screen};
use waymark_browser::BrowserError;

use super::screen::{LiveScreen, Own, closed};
use crate::failure::Failure;
use crate::jobs::{Job, Jobs};

pub struct Live {
    pub(super) jobs: Arc<Jobs>,
    screens: Mutex<HashMap<i64, Arc<LiveScreen>>>,
}

impl Live {
    pub fn new(jobs: Arc<Jobs>) -> Self {
        Self {
            jobs,
            screens: Mutex::default(),
        }
    }

    /// The screens that are open, oldest first.
    pub(super) fn open_screens(&self) -> Vec<Arc<LiveScreen>> {
        let mut screens = self.screens.lock();
        for job in self.jobs.all().iter().filter(|job| !job.is_a_persons()) {
            if let Some(live) = LiveScreen::new(job, None) {
                screens.entry(live.id).or_insert(live);
            }
        }
        screens.retain(|_, live| live.job().is_ok());
        let mut open: Vec<_> = screens
            .values()
            .filter(|live| live.is_open())
            .cloned()
            .collect();
        open.sort_by_key(|live| live.id);
        open
    }

    pub(super) fn screen(&self, screen: i64) -> Result<Arc<LiveScreen>> {
        self.open_screens()
            .into_iter()
            .find(|live| live.id == screen)
            .ok_or_else(|| closed(screen))
    }

    /// Gives a screen to a job that a person has opened.
    pub(super) async fn add_own(&self, job: &Arc<Job>, own: Own) -> Result<Screen> {
        let live = LiveScreen::new(job, Some(own))
            .ok_or_else(|| ApiError::from(Failure::from(BrowserError::TabLost)))?;
        self.screens.lock().insert(live.id, live.clone());
        self.jobs.shared.emit(Event::Screens);
        live.describe().await
    }

    pub async fn list_screens(&self) -> Vec<Screen> {
        join_all(self.open_screens().iter().map(|live| live.describe()))
            .await
            .into_iter()
            .flatten()
            .collect()
    }

    pub async fn finish_sign_in(&self, Id { id }: Id) -> Result<()> {
        let live = self.screen(id)?;
        self.jobs.finish_sign_in(&*live.job()?, &live.window).await
    }

    pub async fn close_screen(&self, Id { id }: Id) -> Result<()> {
        let live = self.screen(id)?;
        if let Some(recorder) = live.recorder() {
            // A dialog would hold its task up.
            live.window.stop_holding();
            recorder.discard().await?;
        }
        live.job()?.dismiss().await;
        Ok(())
    }
}
