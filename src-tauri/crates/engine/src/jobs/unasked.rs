//! A parked run goes on without a call once a person has dealt with what it waited for.

use std::sync::Arc;

use waymark_api::{Origin, Reply};
use waymark_route::check::blocked;

use super::Desk;
use super::job::{Job, Steering, Work};
use super::run::Run;

impl Desk {
    /// Its caller will ask again, and must then get this result and not a second run.
    pub(super) fn keep_for_caller(&self, job: &Arc<Job>, run: &Run) -> impl FnOnce(Reply) + use<> {
        let request = &run.outermost().request;
        let deliver =
            (request.origin != Origin::Studio).then(|| self.calls.adopt(&request.signature, job));
        move |reply| {
            deliver
                .into_iter()
                .for_each(|deliver| deliver(reply.clone()))
        }
    }

    pub(super) fn watch_waiting_runs(self: &Arc<Self>) {
        for job in self.jobs() {
            let face = job.face.lock().clone();
            let is_waiting = |run| {
                self.shared
                    .store
                    .run(run)
                    .is_ok_and(|run| run.summary.state == waymark_api::RunState::Waiting)
            };
            if face.is_unfinished && !face.is_busy && face.run.is_some_and(is_waiting) {
                tokio::spawn(self.clone().resume_if_dealt_with(job));
            }
        }
    }

    async fn resume_if_dealt_with(self: Arc<Self>, job: Arc<Job>) -> Option<()> {
        let (window, used_at) = {
            let face = job.face.lock();
            (face.window.clone()?, face.used_at)
        };
        // The turn is left alone for as long as the person is at work.
        let page = tokio::time::timeout(self.shared.settings.step_timeout(), window.report())
            .await
            .ok()?
            .ok()?;
        let mut turn = blocked(&page).is_none().then(|| job.take_turn_now())??;
        let Work::Run(run) = &mut *turn else {
            return None;
        };
        let progress = job.begin_step(self.shared.settings.step_timeout());
        if progress
            .bound(run.is_dealt_with(&progress))
            .await
            .unwrap_or(false)
        {
            job.steer(Steering::Go);
            self.keep_for_caller(&job, run)(run.resume(&self, &job).await);
        } else {
            drop(turn);
            // Looking is no use, or the window would be kept for ever.
            job.face.lock().used_at = used_at;
        }
        Some(())
    }
}
