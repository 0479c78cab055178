//! A route's site, opened for a person to point at.

use std::sync::Arc;
use std::time::{Duration, Instant};

use waymark_api::{ApiError, DEFAULT_PROFILE, OpenScreen, Result, Screen};
use waymark_route::template::{Slot, slots, url_with_inputs};

use super::seat::Own;
use super::{Live, refusal};
use crate::driver::{Driver, Uploads};
use crate::jobs::{Desk, Job, Turn};

const KEPT_UNWATCHED: Duration = Duration::from_secs(120);
const LOOK_EVERY: Duration = Duration::from_secs(5);

impl Live {
    pub async fn open_screen(
        &self,
        OpenScreen {
            route,
            profile,
            inputs,
        }: OpenScreen,
    ) -> Result<Screen> {
        let (desk, shared) = (&self.desk, &self.desk.shared);
        let saved = shared.store.find_route(&route)?;
        let profile = profile
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| DEFAULT_PROFILE.into());
        shared.home.profile(&profile)?;
        let mut inputs = inputs;
        inputs.retain(|_, value| !value.is_empty());
        let url = url_with_inputs(&saved.route.url, &inputs);
        if let Some(Slot::Input(name)) = slots(&url).first() {
            return Err(ApiError::invalid(format!(
                "The start address needs the input {name}. Fill it in first."
            )));
        }
        let job = desk.persons_job(&profile, &saved.site, &saved.task);
        let turn = job.take_turn().await;
        job.face.lock().route = Some(saved.name);
        let opened = async {
            let mut driver = Driver::new(
                shared.clone(),
                desk.window_for(&job).await?,
                inputs.clone(),
                Uploads::default(),
            );
            let progress = job.begin_step(shared.settings.step_timeout());
            progress.bound(driver.open_page(&url, &progress)).await
        };
        if let Err(failure) = opened.await {
            desk.clear_after(&job, turn);
            return Err(refusal(failure));
        }
        tokio::spawn(keep_while_watched(desk.clone(), job.clone(), turn));
        self.seat_own(&job, Own::Editing { inputs }).await
    }
}

async fn keep_while_watched(desk: Arc<Desk>, job: Arc<Job>, turn: Turn) {
    let opened_at = Instant::now();
    let forgotten = async {
        while job.face.lock().watched_at.unwrap_or(opened_at).elapsed() < KEPT_UNWATCHED {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    job.cancellation().run_until_cancelled(forgotten).await;
    desk.clear_after(&job, turn);
}
