//! Runs that the engine starts by itself: the rows of a batch, and what a schedule has due.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use waymark_api::{ApiError, Call, Inputs, Origin, Purpose, Reply, Result, Status};
use waymark_route::{Cause, Trouble};
use waymark_store::SavedRoute;

use super::called::writes_of;
use super::dispatch::replay;
use super::job::{Job, Turn, Work};
use super::pace::Pace;
use super::parked_row::ParkedRow;
use super::registry::Jobs;
use super::request::Request;
use super::run::{NewRunner, check_doubt, prepare, without_passwords};
use super::settling::{settle_run, take_up};
use super::status::Steering;
use crate::failure::Failure;
use crate::shared::Shared;

static WORKERS: AtomicU64 = AtomicU64::new(1);

/// Lets one route run beside itself in one profile. It takes one row after another, in the same window.
pub struct BatchWorker {
    number: AtomicU64,
    pace: Arc<Pace>,
}

/// What became of a row that was unknown.
pub enum SettledRow {
    NoProof,
    /// It stays so, for this reason.
    Unknown(String),
    /// Its run has gone on, and has ended again.
    TakenUp,
}

/// What a route would run with, found out before anything moves.
pub struct CheckedRoute {
    pub saved: SavedRoute,
    pub profile: String,
    /// How often a run may change data.
    pub changes: usize,
    request: Request,
}

impl CheckedRoute {
    /// All that a run checks before the browser moves.
    pub fn check(&mut self, shared: &Shared, inputs: &Inputs) -> Result<(), String> {
        self.request.inputs.clone_from(inputs);
        prepare(shared, &self.saved, &self.saved.route, &self.request).map(drop)
    }

    /// Why it may not run: a write of an earlier run may have taken effect.
    pub fn doubt(&self, shared: &Shared) -> Option<String> {
        let doubt = check_doubt(&shared.store, &self.request, self.request.dry_run).err();
        doubt
            .filter(|doubt| matches!(*doubt.cause, Cause::InDoubt { .. }))
            .map(|doubt| doubt.sentence())
    }

    /// The call's, or those that a rehearsal takes in their place.
    pub fn inputs(&self) -> &Inputs {
        &self.request.inputs
    }

    pub fn without_passwords(&self, inputs: &Inputs) -> Inputs {
        without_passwords(&self.saved.route, inputs)
    }
}

impl Jobs {
    pub fn check_route(&self, call: Call) -> Result<CheckedRoute> {
        let request = self
            .read(Call {
                purpose: Purpose::Replay,
                ..call
            })
            .map_err(ApiError::invalid)?;
        let saved = request
            .saved
            .clone()
            .ok_or_else(|| ApiError::not_found("There is no such route."))?;
        if request
            .url
            .as_ref()
            .is_some_and(|url| *url != saved.route.url)
        {
            return Err(ApiError::invalid(
                "every row starts where the route does. Leave out url",
            ));
        }
        let changes = writes_of(&self.shared.store, &saved, &[saved.id]);
        Ok(CheckedRoute {
            saved,
            profile: request.key.profile.clone(),
            changes,
            request,
        })
    }

    /// The run that a call would have to wait for.
    pub fn run_in_the_way(&self, call: Call) -> Option<i64> {
        let request = self.read(call).ok()?;
        let status = self.job(&request.key, &request.task).status.lock().clone();
        status.run.filter(|_| status.is_busy)
    }

    /// As a call, but it never joins another one: a schedule or a test wants a run of its own. Returns why
    /// it is not done with the reply, as nobody reads that.
    pub async fn run_alone(&self, call: Call) -> (Reply, Option<String>) {
        let run = async {
            let request = self
                .read(Call {
                    purpose: Purpose::Replay,
                    ..call
                })
                .map_err(Failure::misuse)?;
            let job = self.job(&request.key, &request.task);
            let mut turn = job.take_turn().await;
            job.steer(Steering::Go);
            Box::pin(replay(&job.context, &mut turn, request, false)).await
        };
        match run.await {
            Ok(reply) => {
                let cause = reply
                    .run
                    .and_then(|run| self.shared.store.run_summary(run).ok()?.cause);
                (reply, cause)
            }
            Err(failure) => (super::reply::of(&failure), Some(failure.sentence())),
        }
    }
}

impl BatchWorker {
    pub fn new(pace: Arc<Pace>) -> Self {
        Self {
            number: WORKERS.fetch_add(1, Ordering::Relaxed).into(),
            pace,
        }
    }

    async fn take_turn(&self, jobs: &Jobs, call: Call) -> Result<(Arc<Job>, Turn, Request)> {
        let mut request = jobs.read(call).map_err(ApiError::invalid)?;
        (request.key.worker, request.origin, request.pace) = (
            self.number.load(Ordering::Relaxed),
            Origin::Batch,
            Some(self.pace.clone()),
        );
        let job = jobs.job(&request.key, &request.task);
        let turn = job.take_turn().await;
        job.steer(Steering::Go);
        Ok((job, turn, request))
    }

    /// `begun` hears the run's id before the browser moves. An error means that nothing was done.
    /// `may_park` is asked if the row has broken in a way that a repair could mend.
    pub async fn run(
        &self,
        jobs: &Jobs,
        call: Call,
        begun: impl FnOnce(i64) -> Result<()>,
        may_park: impl FnOnce() -> bool,
    ) -> Result<(Reply, Option<ParkedRow>)> {
        let (job, mut turn, request) = self.take_turn(jobs, call).await?;
        let new = NewRunner::record(&job.context, request, false)
            .map_err(|failure| ApiError::invalid(failure.sentence()))?;
        let run = new.summary.id;
        let reply = Self::see_through(&mut turn, new, begun).await?;
        let is_mendable = reply.status == Status::Broken
            && reply.bad_data.is_none()
            && turn.parked_run().is_some();
        if is_mendable && may_park() {
            self.number
                .store(WORKERS.fetch_add(1, Ordering::Relaxed), Ordering::Relaxed);
            return Ok((reply, Some(ParkedRow { job, run })));
        }
        Self::leave(turn);
        Ok((reply, None))
    }

    /// As [`BatchWorker::run`], for a row that `run` has left unknown: the rest of that run, if a proof finds its write.
    pub async fn settle(
        &self,
        jobs: &Jobs,
        call: Call,
        run: i64,
        begun: impl FnOnce(i64) -> Result<()>,
    ) -> Result<SettledRow> {
        let (job, mut turn, request) = self.take_turn(jobs, call).await?;
        let doubt = Failure::new(Trouble::Doubt, Cause::UnknownRow);
        let new = match settle_run(&job.context, &request, run, doubt).await {
            Ok(false) => return Ok(SettledRow::NoProof),
            Ok(true) => take_up(&job.context, request, run),
            Err(failure) => Err(failure),
        };
        match new {
            Ok(new) => {
                Self::see_through(&mut turn, new, begun).await?;
                Self::leave(turn);
                Ok(SettledRow::TakenUp)
            }
            Err(failure) => Ok(SettledRow::Unknown(failure.sentence())),
        }
    }

    async fn see_through(
        turn: &mut Turn,
        new: NewRunner,
        begun: impl FnOnce(i64) -> Result<()>,
    ) -> Result<Reply> {
        if let Err(error) = begun(new.summary.id) {
            new.give_up(&error.clone().into());
            return Err(error);
        }
        let mut reply = turn.start(new).await;
        if let (Work::Run(run), Status::Waiting) = (&mut **turn, reply.status) {
            run.stop_waiting();
            // Whether the site's route can sign in again is for the next row to show.
            if run.was_signed_out_after_a_write() {
                reply.status = Status::Stopped;
            }
        }
        Ok(reply)
    }

    fn leave(mut turn: Turn) {
        // Taken further by hand, it would do the row behind the batch's back.
        if turn.parked_run().is_some() {
            turn.clear();
        }
    }
}
