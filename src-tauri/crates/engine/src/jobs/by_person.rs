//! What a person does with jobs through the live view: opening their own, closing any, and repairing by pointing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use waymark_api::{ApiError, Call, Caution, Origin, Result, RunState, StartRecording};

use super::job::{Job, Turn};
use super::learning::Learning;
use super::registry::Jobs;
use super::run::Pointed;
use super::status::{Key, Steering};
use crate::failure::{Failure, Outcome};

/// No task's key starts so, and so no call can reach a person's own job.
const PERSONS: char = '\0';

static OPENED: AtomicU64 = AtomicU64::new(0);

impl Job {
    pub fn is_a_persons(&self) -> bool {
        self.key.task.starts_with(PERSONS)
    }

    /// Stops whatever it is doing, and closes its window.
    pub async fn dismiss(&self) {
        self.cancel();
        let mut turn = self.take_turn().await;
        if let Some(run) = turn.parked_run() {
            run.abandon();
        }
        turn.clear();
    }
}

impl Learning {
    /// Returns the route's id.
    pub async fn save_recording(&mut self, job: &Job) -> Outcome<i64> {
        if let Some(saved) = job
            .shared
            .store
            .route_for(&job.key.site, &self.task)?
            .filter(|saved| !saved.retired)
        {
            return Err(Failure::misuse(already_saved(&saved.name)));
        }
        Ok(self.store(Origin::Studio).await?.id)
    }
}

impl Jobs {
    pub fn persons_job(&self, profile: &str, site: &str, task: &str) -> Arc<Job> {
        let unique = format!("{PERSONS}{}", OPENED.fetch_add(1, Ordering::Relaxed));
        self.job(
            &Key {
                profile: profile.into(),
                site: site.into(),
                task: unique,
                worker: 0,
            },
            task,
        )
    }

    pub async fn open_recording(
        &self,
        StartRecording { task, url, profile }: StartRecording,
    ) -> Result<(Arc<Job>, Turn, Learning)> {
        if task.trim().is_empty() || url.trim().is_empty() {
            return Err(ApiError::invalid(
                "A recording needs a task and a start address. Give both.",
            ));
        }
        let call = Call {
            task,
            url: Some(url),
            profile,
            origin: Origin::Studio,
            ..Call::default()
        };
        let request = self.read(call).map_err(ApiError::invalid)?;
        if let Some(saved) = &request.saved {
            return Err(ApiError::conflict(already_saved(&saved.name)));
        }
        let job = self.persons_job(&request.key.profile, &request.key.site, &request.task);
        let turn = job.take_turn().await;
        match Learning::open(
            &job.context,
            &request,
            request.start_url().unwrap_or_default(),
        )
        .await
        {
            Ok(learning) => Ok((job, turn, learning)),
            Err(failure) => {
                turn.clear();
                Err(failure.into_studios_error())
            }
        }
    }

    /// Sets a broken run going again, unless the answer is a caution.
    pub fn repair_on(&self, job: Arc<Job>, pointed: Pointed) -> Result<Option<Caution>> {
        let not_broken =
            || ApiError::conflict("This run is not broken, so there is nothing to repair.");
        let mut turn = job.take_turn_now().ok_or_else(not_broken)?;
        let run = turn.parked_run().ok_or_else(not_broken)?;
        if let Some(caution) = run.check_pointed(&pointed)? {
            return Ok(Some(caution));
        }
        let deliver = self.pending.keep_for_caller(&job, run.request());
        run.announce(RunState::Running);
        job.steer(Steering::Go);
        tokio::spawn(async move {
            if let Some(run) = turn.parked_run() {
                deliver(run.repair_on(pointed).await);
            }
        });
        Ok(None)
    }
}

fn already_saved(name: &str) -> String {
    format!(
        "This site has a route for that task already: {name}. Word the task differently, or delete that route."
    )
}
