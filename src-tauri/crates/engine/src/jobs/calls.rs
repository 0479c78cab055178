//! A call does its work once, however often it is made and whether or not its caller stays.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;
use waymark_api::{Purpose, Reply, RunState, Status};
use waymark_route::syntax::Line;

use super::job::{Job, Steering, Work};
use super::request::Request;
use super::{Desk, learning, looking, reply, run_start};

/// A result that nobody has fetched for this long is no longer news.
const KEPT_UNDELIVERED: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
struct Flight {
    job: Arc<Job>,
    reply: watch::Receiver<Option<(Reply, Instant)>>,
}

#[derive(Default)]
pub struct Calls {
    flights: Mutex<HashMap<String, Flight>>,
}

impl Calls {
    pub async fn answer(&self, desk: &Arc<Desk>, request: Request) -> Reply {
        let (signature, patience_ms) = (request.signature.clone(), request.patience_ms);
        let since = waymark_store::now() - KEPT_UNDELIVERED.as_millis() as i64;
        if let Ok(Some(run)) = desk.shared.store.held_result(request.digest(), since) {
            return self.result_of(desk, run, patience_ms).await;
        }
        let flight = {
            let mut flights = self.flights.lock();
            flights.retain(|_, flight| {
                flight
                    .reply
                    .borrow()
                    .as_ref()
                    .is_none_or(|(_, at)| at.elapsed() < KEPT_UNDELIVERED)
            });
            flights
                .entry(signature.clone())
                .or_insert_with(|| take_off(desk.clone(), request))
                .clone()
        };
        self.await_flight(&signature, flight, patience_ms).await
    }

    async fn await_flight(
        &self,
        signature: &str,
        mut flight: Flight,
        patience_ms: Option<u64>,
    ) -> Reply {
        let patience = patience_ms.map_or(Duration::MAX, Duration::from_millis);
        let landed = tokio::time::timeout(patience, flight.reply.wait_for(Option::is_some))
            .await
            .map(|landed| landed.ok().and_then(|reply| reply.clone()));
        let Ok(landed) = landed else {
            return reply::still_going(&flight.job.face.lock());
        };
        let mut flights = self.flights.lock();
        if flights
            .get(signature)
            .is_some_and(|listed| listed.reply.same_channel(&flight.reply))
        {
            flights.remove(signature);
        }
        landed.map_or_else(
            || {
                reply::plain(
                    Status::Stopped,
                    "Waymark itself failed. Its log has the cause; please report it",
                )
            },
            |(reply, _)| reply,
        )
    }

    /// Lists work that no call has begun, so that a call with this signature joins it. The function takes its reply.
    pub fn adopt(&self, signature: &str, job: &Arc<Job>) -> impl FnOnce(Reply) + use<> {
        let (sender, reply) = watch::channel(None);
        self.flights.lock().insert(
            signature.into(),
            Flight {
                job: job.clone(),
                reply,
            },
        );
        move |reply| drop(sender.send_replace(Some((reply, Instant::now()))))
    }

    pub async fn result_of(&self, desk: &Desk, run: i64, patience_ms: Option<u64>) -> Reply {
        let is_its = |flight: &Flight| match &*flight.reply.borrow() {
            Some((reply, _)) => reply.run == Some(run),
            None => flight.job.face.lock().run == Some(run),
        };
        let flight = self
            .flights
            .lock()
            .iter()
            .find(|(_, flight)| is_its(flight))
            .map(|(signature, flight)| (signature.clone(), flight.clone()));
        if let Some((signature, flight)) = flight {
            return self.await_flight(&signature, flight, patience_ms).await;
        }
        if let Some(job) = desk.job_of_run(run).filter(|job| job.face.lock().is_busy) {
            let patience = patience_ms.map_or(Duration::MAX, Duration::from_millis);
            if tokio::time::timeout(patience, job.take_turn())
                .await
                .is_err()
            {
                return reply::still_going(&job.face.lock());
            }
        }
        let Ok(detail) = desk.shared.store.run(run) else {
            return reply::error(&format!(
                "there is no run {run}. Use the number that a waiting reply gave"
            ));
        };
        let status = match detail.summary.state {
            RunState::Done => Status::Done,
            RunState::Rehearsed => Status::Ok,
            RunState::Broken => Status::Broken,
            RunState::Stopped => Status::Stopped,
            RunState::Running | RunState::Paused | RunState::Waiting => Status::Waiting,
        };
        let text = detail.reply.unwrap_or_else(|| {
            format!(
                "{}: {}",
                status.word(),
                detail.summary.cause.unwrap_or_default()
            )
        });
        // A retired route's run was answered with `new`, which is no result of the run.
        let text = if text.starts_with(status.word()) {
            text
        } else {
            format!("{}: the site was rebuilt", status.word())
        };
        Reply {
            status,
            text,
            values: detail.values,
            route: Some(detail.summary.route),
            run: Some(run),
        }
    }
}

fn take_off(desk: Arc<Desk>, request: Request) -> Flight {
    let (sender, reply) = watch::channel(None);
    let job = desk.job(&request.key, &request.task);
    let flight = Flight {
        job: job.clone(),
        reply,
    };
    tokio::spawn(async move {
        let reply = {
            let mut work = job.take_turn().await;
            job.steer(Steering::Go);
            dispatch(&desk, &job, &mut work, request).await
        };
        sender.send_replace(Some((reply, Instant::now())));
    });
    flight
}

/// What a call means depends on where its job stands.
pub(super) async fn dispatch(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    mut request: Request,
) -> Reply {
    let opening = request
        .lines
        .first()
        .map(|(_, line)| line.clone())
        .filter(|line| matches!(line, Line::Restart | Line::Relearn));
    request.lines.drain(..usize::from(opening.is_some()));
    if let Some((number, _)) = request
        .lines
        .iter()
        .find(|(_, line)| matches!(line, Line::Restart | Line::Relearn))
    {
        return reply::error(&format!(
            "line {number}: restart and relearn come first in a call"
        ));
    }
    // The route may have changed while this call waited for its turn.
    if let Ok(Some(route)) = desk
        .shared
        .store
        .route_for(&request.key.site, &request.task)
        .map(|route| route.filter(|_| request.saved.is_none()))
    {
        request.saved = Some(route).filter(|route| !route.retired);
    }
    let reply = route_call(desk, job, work, request, opening).await;
    learning::after_rebuild(desk, job, work, reply).await
}

async fn route_call(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    request: Request,
    opening: Option<Line>,
) -> Reply {
    let has_lines = !request.lines.is_empty();
    let only_looks = has_lines
        && request
            .lines
            .iter()
            .all(|(_, line)| looking::only_looks(line));
    let is_asked_again =
        matches!(work, Work::Learning(learning) if learning.is_asked_again(&request));
    match (opening, &request.saved, work) {
        (_, _, work) if request.purpose == Purpose::SignIn => {
            learning::sign_in(desk, job, work, request).await
        }
        (Some(Line::Relearn), _, work) => learning::relearn(desk, job, work, request).await,
        (Some(_), Some(_), _) if has_lines => {
            reply::error("restart replays the saved route, and takes no other step")
        }
        (Some(_), Some(_), work) => run_start::start(desk, job, work, request).await,
        (Some(_), None, work) => learning::begin(desk, job, work, request, "").await,
        (None, _, work) if request.purpose == Purpose::Learn => {
            learning::begin_whole(desk, job, work, request).await
        }
        (None, None, work) if is_asked_again => learning::begin(desk, job, work, request, "").await,
        (None, saved, work @ Work::Learning(_)) if saved.is_none() || has_lines || request.save => {
            learning::go_on(desk, job, work, request).await
        }
        (None, None, work) => learning::begin_or_resume(desk, job, work, request).await,
        (None, Some(_), Work::Run(run)) if run.is_parked() && has_lines && !only_looks => {
            run.repair(desk, job, &request).await
        }
        (None, Some(_), Work::Run(run)) if only_looks => run.show(desk, job, &request.lines).await,
        (None, Some(saved), _) if has_lines => reply::error(&format!(
            "{} is saved, and no run of it is broken. Call without steps to replay it, or start the steps with relearn",
            saved.name
        )),
        (None, Some(_), Work::Run(run))
            if run.waits_to_go_on(&request) && !request.manner.dry_run =>
        {
            run.resume(desk, job).await
        }
        (None, Some(_), work) => match run_start::doubt(&desk.shared, &request) {
            Ok(None) => run_start::start(desk, job, work, request).await,
            Ok(Some(doubt)) => reply::plain(
                Status::Waiting,
                &format!(
                    "{doubt} Nothing was done. Check the site, then send the step restart to run it again"
                ),
            ),
            Err(error) => reply::plain(Status::Stopped, &error.message),
        },
    }
}
