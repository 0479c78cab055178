//! What a person does with jobs through the live view: opening their own, closing any, and repairing by pointing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use waymark_api::{ApiError, Caution, Result, RunState};

use super::job::Job;
use super::registry::Jobs;
use super::run::Pointed;
use super::status::{Key, Steering};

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

    /// Tells the runs of that route which stand still. One that is going keeps the version that it began with.
    pub fn note_edit(&self, route: &str) {
        for job in self.all() {
            let run = job
                .status
                .lock()
                .run
                .and_then(|run| self.shared.store.run_summary(run).ok());
            if run.is_some_and(|run| run.route == route && run.state.stands_still()) {
                job.status.lock().was_edited = true;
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
