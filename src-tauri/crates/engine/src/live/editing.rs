//! A route's site, opened for a person to point at.

use std::sync::Arc;
use std::time::Instant;

use waymark_api::{ApiError, OpenScreen, Result, Screen};
use waymark_route::template::{Slot, slots, url_with_inputs};
use waymark_route::timing::{KEPT_UNWATCHED, SWEEP_EVERY};

use super::screen::Own;
use super::screens::Live;
use crate::driver::Driver;
use crate::file_access::FileAccess;
use crate::jobs::{Job, Turn, profile_for};

impl Live {
    pub async fn open_screen(
        &self,
        OpenScreen {
            route,
            profile,
            inputs,
        }: OpenScreen,
    ) -> Result<Screen> {
        let (jobs, shared) = (&self.jobs, &self.jobs.shared);
        let saved = shared.store.find_route(&route)?;
        let profile = profile_for(profile, Some(&saved));
        shared.home.profile(&profile)?;
        let mut inputs = inputs;
        inputs.retain(|_, value| !value.is_empty());
        let url = url_with_inputs(&saved.route.url, &inputs);
        if let Some(Slot::Input(name)) = slots(&url).first() {
            return Err(ApiError::invalid(format!(
                "The start address needs the input {name}. Fill it in first."
            )));
        }
        let job = jobs.persons_job(&profile, &saved.site, &saved.task);
        let turn = job.take_turn().await;
        job.status.lock().route = Some(saved.name);
        let opened = async {
            let mut driver = Driver::new(
                shared.clone(),
                job.new_window(&saved.route.browser).await?,
                inputs.clone(),
                FileAccess::default(),
            );
            let progress = job.begin_step();
            progress.bound(driver.open_page(&url, &progress)).await
        };
        if let Err(failure) = opened.await {
            turn.clear();
            return Err(failure.into_studios_error());
        }
        tokio::spawn(keep_while_watched(job.clone(), turn));
        self.add_own(&job, Own::Editing { inputs }).await
    }
}

async fn keep_while_watched(job: Arc<Job>, turn: Turn) {
    let opened_at = Instant::now();
    let forgotten = async {
        while job.status.lock().watched_at.unwrap_or(opened_at).elapsed() < KEPT_UNWATCHED {
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    };
    job.cancellation().run_until_cancelled(forgotten).await;
    turn.clear();
}
