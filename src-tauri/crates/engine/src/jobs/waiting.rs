//! A parked run goes on without a call once a person has dealt with what it waited for.

use std::sync::Arc;

use waymark_api::RunState;
use waymark_route::check::blocked;

use super::job::Job;
use super::pending::PendingCalls;
use super::status::Steering;

pub async fn resume_if_dealt_with(job: Arc<Job>, pending: Arc<PendingCalls>) -> Option<()> {
    let status = job.status.lock().clone();
    job.shared
        .store
        .run_summary(status.run?)
        .ok()
        .filter(|run| run.state == RunState::Waiting)?;
    // The turn is left alone for as long as the person is at work.
    let page = tokio::time::timeout(
        job.shared.settings().step_timeout(),
        status.window?.report(),
    )
    .await
    .ok()?
    .ok()?;
    let mut turn = blocked(&page).is_none().then(|| job.take_turn_now())??;
    let run = turn.parked_run()?;
    if run.is_dealt_with().await {
        job.steer(Steering::Go);
        pending.keep_for_caller(&job, run.request())(run.resume().await);
    } else {
        drop(turn);
        // Looking is no use, or the window would be kept for ever.
        job.status.lock().used_at = status.used_at;
    }
    Some(())
}
