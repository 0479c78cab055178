//! Runs that the engine starts by itself: the rows of a batch, and what a schedule has due.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use waymark_api::{ApiError, Call, Inputs, Origin, Purpose, Reply, Result, Status};
use waymark_store::SavedRoute;

use super::job::{Steering, Work};
use super::manner::{Gate, changes_of};
use super::request::Request;
use super::run_start::{self, Begun};
use super::{Desk, calls, reply};

/// Stands in a record for an input that is typed into a password field.
pub const HIDDEN: &str = "•••";

static LANES: AtomicU64 = AtomicU64::new(1);

/// Lets one route run beside itself in one profile. Rows take a lane one after another, and so reuse its window.
pub struct Lane {
    number: u64,
    gate: Gate,
}

/// What a route would run with, found out before anything moves.
pub struct Prospect {
    pub saved: SavedRoute,
    pub profile: String,
    /// How often a run may change data.
    pub changes: usize,
    request: Request,
}

impl Prospect {
    /// All that a run checks before the browser moves.
    pub fn check(&mut self, desk: &Desk, inputs: &Inputs) -> Result<(), String> {
        self.request.inputs.clone_from(inputs);
        run_start::prepare(&desk.shared, &self.saved, &self.saved.route, &self.request).map(drop)
    }

    pub fn without_passwords(&self, inputs: &Inputs) -> Inputs {
        let passwords = run_start::password_inputs(&self.saved.route);
        let shown = |name: &String, value: &String| {
            if passwords.contains(&&**name) {
                HIDDEN.into()
            } else {
                value.clone()
            }
        };
        inputs
            .iter()
            .map(|(name, value)| (name.clone(), shown(name, value)))
            .collect()
    }
}

impl Desk {
    pub fn prospect(&self, call: Call) -> Result<Prospect> {
        let request = Request::read(
            self,
            Call {
                purpose: Purpose::Replay,
                ..call
            },
        )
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
        let changes = changes_of(&self.shared.store, &saved.route, &[saved.id]);
        Ok(Prospect {
            saved,
            profile: request.key.profile.clone(),
            changes,
            request,
        })
    }

    /// As a call, but it never joins another one: a schedule wants a run of its own time.
    pub async fn run_scheduled(self: &Arc<Self>, call: Call) -> Reply {
        let request = match Request::read(self, call) {
            Ok(request) => request,
            Err(problem) => return reply::error(&problem),
        };
        let job = self.job(&request.key, &request.task);
        let mut work = job.take_turn().await;
        job.steer(Steering::Go);
        calls::dispatch(self, &job, &mut work, request).await
    }
}

impl Lane {
    pub fn new(gate: Gate) -> Self {
        Self {
            number: LANES.fetch_add(1, Ordering::Relaxed),
            gate,
        }
    }

    /// `begun` hears the run's id before the browser moves. An error means that nothing was done.
    pub async fn run(
        &self,
        desk: &Arc<Desk>,
        call: Call,
        begun: impl FnOnce(i64) -> Result<()>,
    ) -> Result<Reply> {
        let mut request = Request::read(desk, call).map_err(ApiError::invalid)?;
        (request.key.lane, request.origin, request.manner.gate) =
            (self.number, Origin::Batch, Some(self.gate.clone()));
        let job = desk.job(&request.key, &request.task);
        let mut work = job.take_turn().await;
        job.steer(Steering::Go);
        let run = Begun::record(desk, &job, &request)
            .map_err(|failure| ApiError::invalid(failure.cause))?;
        if let Err(error) = begun(run.summary.id) {
            super::run_end::never_began(&desk.shared, &run.summary, &error.clone().into());
            return Err(error);
        }
        let reply = run.start(desk, &job, &mut work, request).await;
        // Taken further by hand, it would do the row behind the batch's back.
        if let Work::Run(run) = &mut *work
            && let Some(halt) = run.halt.take()
        {
            if reply.status == Status::Waiting {
                run.stop(desk, &halt.failure);
            }
            desk.clear_after(&job, work);
        }
        Ok(reply)
    }
}
