//! How a run begins.

use std::sync::Arc;

use tracing::Instrument;
use waymark_api::{Origin, Reply, RunState, RunSummary, Status, Values};
use waymark_browser::Window;
use waymark_route::Route;
use waymark_route::run::{Event, Mode, Run};
use waymark_store::{RunEnd, SentWrite};

use super::frame::RouteRun;
use super::runner::Runner;
use crate::driver::Driver;
use crate::failure::{Failure, Outcome};
use crate::jobs::called::{is_named_sign_in, routes_within};
use crate::jobs::context::JobContext;
use crate::jobs::reply;
use crate::jobs::request::Request;

/// A run that is on record and has not yet touched the browser.
pub struct NewRunner {
    pub summary: RunSummary,
    job: Arc<JobContext>,
    request: Request,
    run: RouteRun,
    route: Route,
    /// The write that it begins after, and the proof that has found it.
    proved: Option<(SentWrite, String)>,
}

impl NewRunner {
    /// With `restarts`, someone has said that what is in doubt may be sent again.
    pub fn record(job: &Arc<JobContext>, request: Request, restarts: bool) -> Outcome<Self> {
        let (run, route, summary) = RouteRun::begin(job, &request)?;
        if restarts && !request.dry_run {
            for saved in routes_within(&job.shared.store, &run.saved) {
                job.shared.store.lift_doubt(saved.id, &job.key.profile)?;
            }
        }
        if !request.is_inner {
            let mut status = job.status.lock();
            (status.run, status.route, status.task) = (
                Some(summary.id),
                Some(run.saved.name.clone()),
                run.saved.task.clone(),
            );
            (status.handwork_since, status.was_edited) = (None, false);
        }
        Ok(Self {
            summary,
            job: job.clone(),
            request,
            run,
            route,
            proved: None,
        })
    }

    /// For a request that takes a run up.
    pub fn after(self, write: SentWrite, proof: String) -> Self {
        Self {
            proved: Some((write, proof)),
            ..self
        }
    }

    /// For its reply.
    pub fn with_remarks(mut self, remarks: Vec<String>) -> Self {
        self.run.record.remarks = remarks;
        self
    }

    /// There is no runner if no browser could be started, or after a rehearsal, which is never parked.
    pub async fn start(self, last_ref: u32) -> (Option<Box<Runner>>, Reply) {
        let job = self.job.clone();
        let (runner, reply) = self.run(last_ref).await;
        if !job.key.is_a_rehearsal() {
            return (runner, reply);
        }
        job.discard_copy().await;
        if let Some(mut runner) = runner.filter(|_| reply.status == Status::Waiting) {
            runner.stop_waiting();
        }
        (None, reply)
    }

    async fn run(mut self, last_ref: u32) -> (Option<Box<Runner>>, Reply) {
        let mut setup = self.route.browser.clone();
        // A browser cannot come into view half way.
        setup.visible |= routes_within(&self.job.shared.store, &self.run.saved)
            .iter()
            .any(|called| called.route.browser.visible);
        let window = match self.job.new_window(&setup).await {
            Ok(window) => window,
            Err(failure) => return (None, self.give_up(&failure)),
        };
        let span = tracing::info_span!("run", id = self.summary.id, route = self.summary.route);
        let proved = self.proved.take();
        let mut runner = self.into_runner(window, last_ref);
        if let Some((write, proof)) = proved {
            runner.take_up(write, &proof);
        }
        let reply = runner.drive(Event::Start).instrument(span).await;
        (Some(runner), reply)
    }

    /// Runs it in the window of a task that is being learned. Returns its values and the names of its downloads.
    pub async fn run_within(self, outer: &mut Driver) -> Outcome<(Values, Vec<String>)> {
        let outer_setup = outer.window.setup();
        let mut runner = self.into_runner(outer.window.clone(), outer.viewer.refs.last());
        runner.driver.vault.take_in(&outer.vault);
        // The job's Ledger is the draft's.
        runner.request.origin = Origin::Cli;
        let reply = runner.drive(Event::Start).await;
        outer.take_over_from(&runner.driver);
        outer.window.set_up(&outer_setup).await?;
        let run = runner.routes.swap_remove(0);
        let Some(failure) = runner.failure.filter(|_| reply.status != Status::Done) else {
            return Ok((run.values, run.downloads));
        };
        let why = runner
            .job
            .shared
            .store
            .run_summary(run.record.id)?
            .cause
            .unwrap_or_default();
        let cause = waymark_route::Cause::CalledRouteFailed {
            route: run.saved.name,
            status: reply.status.word(),
            why,
        };
        Err(Failure::new(failure.trouble, cause))
    }

    fn into_runner(self, window: Window, last_ref: u32) -> Box<Runner> {
        let Self {
            job,
            request,
            run,
            route,
            ..
        } = self;
        let mode = match request.origin {
            _ if request.rehearse => Mode::Rehearsal,
            _ if request.dry_run => Mode::Dry,
            Origin::Batch => Mode::BatchRow,
            _ => Mode::Usual,
        };
        if mode == Mode::Dry {
            window.leave_silently();
        }
        let driver = run.driver(&job, &route, window, last_ref, &request);
        let machine = Run::new(route, is_named_sign_in(&job.shared.store, &run.saved), mode);
        Box::new(Runner {
            job,
            request,
            machine,
            routes: vec![run],
            driver,
            failure: None,
            refusal: None,
            sent_by_hand: Vec::new(),
            unmet: None,
            held: None,
            proved: None,
            handed: Default::default(),
        })
    }

    pub fn give_up(mut self, failure: &Failure) -> Reply {
        let reply = reply::plain(Status::Stopped, &failure.sentence());
        let (values, downloads, steps, trials) = Default::default();
        let (state, cause) = (RunState::Stopped, Some(failure.sentence()));
        self.run.record.store_end(RunEnd {
            state,
            cause,
            setback: Some(failure.setback()),
            caveats: Vec::new(),
            reply: reply.text.clone(),
            values,
            downloads,
            steps,
            trials,
        });
        let reply = Reply {
            route: Some(self.summary.route),
            run: Some(self.summary.id),
            ..reply
        };
        if self.request.is_news() {
            crate::deliveries::tell(&self.job.shared, self.summary.route_id, &reply);
        }
        reply
    }
}
