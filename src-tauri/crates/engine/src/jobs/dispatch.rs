//! What a call means depends on where its job stands.

use std::sync::Arc;

use waymark_api::{Purpose, Reply};
use waymark_route::syntax::Line;

use super::context::JobContext;
use super::job::Work;
use super::request::Request;
use super::run::NewRunner;
use super::settling::{Settled, settle};
use super::{learn_calls, looking, reply};
use crate::failure::Outcome;

pub async fn dispatch(job: &Arc<JobContext>, work: &mut Work, mut request: Request) -> Reply {
    let is_opening = |line: &Line| matches!(line, Line::Restart | Line::Relearn);
    let opening = request
        .lines
        .first()
        .map(|(_, line)| line.clone())
        .filter(is_opening);
    request.lines.drain(..usize::from(opening.is_some()));
    if let Some((number, _)) = request.lines.iter().find(|(_, line)| is_opening(line)) {
        return reply::error(&format!(
            "line {number}: restart and relearn come first in a call"
        ));
    }
    // The route may have been saved while this call waited for its turn.
    let stored = || {
        job.shared
            .store
            .route_for(&request.key.site, &request.task)
            .ok()?
            .filter(|route| !route.retired)
    };
    request.saved = request.saved.take().or_else(stored);

    let has_lines = !request.lines.is_empty();
    let only_looks = has_lines
        && request
            .lines
            .iter()
            .all(|(_, line)| looking::only_looks(line));
    let is_asked_again =
        matches!(work, Work::Learning(learning) if learning.is_asked_again(&request));
    let reply = match (opening, &request.saved, &mut *work) {
        (_, _, work) if request.purpose == Purpose::SignIn => {
            learn_calls::sign_in(job, work, request).await
        }
        (Some(Line::Relearn), _, work) => learn_calls::relearn(job, work, request).await,
        (Some(_), Some(_), _) if has_lines => {
            reply::error("restart replays the saved route, and takes no other step")
        }
        (Some(_), Some(_), work) => replay(job, work, request, true)
            .await
            .unwrap_or_else(|failure| reply::of(&failure)),
        (Some(_), None, work) => learn_calls::begin(job, work, request, "").await,
        (None, _, work) if request.purpose == Purpose::Learn => {
            learn_calls::begin_whole(job, work, request).await
        }
        (None, None, work) if is_asked_again => learn_calls::begin(job, work, request, "").await,
        (None, saved, work @ Work::Learning(_)) if saved.is_none() || has_lines || request.save => {
            learn_calls::go_on(job, work, request).await
        }
        (None, None, work) => learn_calls::begin_or_resume(job, work, request).await,
        (None, Some(_), Work::Run(run)) if only_looks => run.show(&request.lines).await,
        (None, Some(_), Work::Run(run)) if run.is_parked() && has_lines => {
            run.repair(&request).await
        }
        (None, Some(saved), _) if has_lines => reply::error(&format!(
            "{} is saved, and no run of it is broken. Call without steps to replay it, or start the steps with relearn",
            saved.name
        )),
        (None, Some(_), work) => replay(job, work, request, false)
            .await
            .unwrap_or_else(|failure| reply::of(&failure)),
    };
    learn_calls::after_rebuild(job, work, reply).await
}

/// Takes a waiting run further, or begins one. A failure means that nothing was done.
pub async fn replay(
    job: &Arc<JobContext>,
    work: &mut Work,
    request: Request,
    restarts: bool,
) -> Outcome<Reply> {
    if let Some(run) = work
        .parked_run()
        .filter(|run| !restarts && run.waits_to_go_on(&request))
    {
        return Ok(run.resume().await);
    }
    let new = begin(job, work, request, restarts).await?;
    Ok(work.start(new).await)
}

/// Puts the run on record, once no write of an earlier one is in doubt.
pub async fn begin(
    job: &Arc<JobContext>,
    work: &mut Work,
    request: Request,
    restarts: bool,
) -> Outcome<NewRunner> {
    Ok(
        match Box::pin(settle(job, work, &request, restarts)).await? {
            Settled::TakenUp(earlier) => *earlier,
            Settled::Clear(remarks) => {
                NewRunner::record(job, request, restarts)?.with_remarks(remarks)
            }
        },
    )
}
