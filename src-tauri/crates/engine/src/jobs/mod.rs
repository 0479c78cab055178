//! Jobs: one task on one site in one profile, being learned, replayed or repaired.

mod by_person;
mod calls;
mod desk;
mod job;
mod learning;
mod login;
mod looking;
mod manner;
mod notes;
mod repair;
mod reply;
mod request;
mod run;
mod run_call;
mod run_end;
mod run_ledger;
mod run_loop;
mod run_pause;
mod run_record;
mod run_sign_in;
mod run_sketch;
mod run_start;
mod scope;
mod site;
mod trail;
mod unasked;
mod unattended;
mod values;

use std::sync::Arc;

pub use desk::Desk;
pub use job::{Job, Turn};
use job::{Steering, Work};
pub use learning::Learning;
pub use manner::Gate;
use request::Request;
pub use request::with_scheme;
pub use run_call::check_calls;
pub use unattended::{HIDDEN, Lane, Prospect};
use waymark_api::{
    ApiError, Call, ControlRun, ErrorCode, Origin, Purpose, Reply, Result, RunCommand, RunSummary,
    StartRun,
};

use crate::Shared;

pub struct Jobs {
    pub desk: Arc<Desk>,
}

impl Jobs {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            desk: Desk::new(shared),
        }
    }

    pub async fn call(&self, call: Call) -> Reply {
        let reply = self.answer(call).await;
        if let Some(run) = reply
            .run
            .filter(|_| reply.status == waymark_api::Status::Done)
        {
            let _ = self.desk.shared.store.release_result(run);
        }
        reply
    }

    async fn answer(&self, mut call: Call) -> Reply {
        if let Some(run) = call.run {
            if call
                .steps
                .as_deref()
                .is_none_or(|steps| steps.trim().is_empty())
            {
                return self
                    .desk
                    .calls
                    .result_of(&self.desk, run, call.patience_ms)
                    .await;
            }
            // With steps, it names the job that they are for.
            let Some(job) = self.desk.job_of_run(run) else {
                return reply::error(&format!(
                    "run {run} is over, and takes no steps. Call again without run"
                ));
            };
            (call.task, call.url) = (job.face.lock().route.clone().unwrap_or_default(), None);
            call.profile = Some(job.key.profile.clone());
        }
        match Request::read(&self.desk, call) {
            Ok(request) => self.desk.calls.answer(&self.desk, request).await,
            Err(problem) => reply::error(&problem),
        }
    }

    pub async fn start_run(&self, start: StartRun) -> Result<RunSummary> {
        let StartRun {
            route,
            inputs,
            profile,
            pause_before,
            restart,
            dry_run,
        } = start;
        let call = Call {
            task: route,
            inputs,
            profile,
            dry_run,
            origin: Origin::Studio,
            purpose: Purpose::Replay,
            ..Call::default()
        };
        let request = Request::read(&self.desk, call).map_err(ApiError::invalid)?;
        let job = self.desk.job(&request.key, &request.task);
        let conflict = |message: String| ApiError::new(ErrorCode::Conflict, message);
        let mut work = job.take_turn_now().ok_or_else(|| {
            conflict("This route is running in that profile. Wait for it, or stop it.".into())
        })?;
        if let Some(doubt) = run_start::doubt(&self.desk.shared, &request)?.filter(|_| !restart) {
            return Err(conflict(doubt));
        }
        let begun = run_start::Begun::record(&self.desk, &job, &request)
            .map_err(|failure| ApiError::invalid(failure.cause))?;
        job.steer(pause_before.map_or(Steering::Go, Steering::PauseBefore));
        let (desk, summary) = (self.desk.clone(), begun.summary.clone());
        tokio::spawn(async move { begun.start(&desk, &job, &mut work, request).await });
        Ok(summary)
    }

    pub async fn control_run(&self, ControlRun { run, command }: ControlRun) -> Result<()> {
        let job = self
            .desk
            .job_of_run(run)
            .ok_or_else(|| ApiError::not_found(format!("Run {run} is not going any more.")))?;
        match command {
            RunCommand::Pause => job.steer(Steering::Pause),
            RunCommand::Step => job.steer(Steering::OneStep),
            RunCommand::Resume => job.steer(Steering::Go),
            RunCommand::RunTo { step_id } => job.steer(Steering::PauseBefore(step_id)),
            RunCommand::Stop => job.cancel(),
        }
        // A run that waits for a person has no task at work, so it needs one to go on or to end.
        if let Some(mut work) = job.take_turn_now().filter(|_| command != RunCommand::Pause) {
            let desk = self.desk.clone();
            tokio::spawn(async move {
                match (&mut *work, command) {
                    (Work::Run(run), RunCommand::Stop) if run.is_parked() => {
                        drop(run.abandon(&desk))
                    }
                    (Work::Run(run), _) if run.is_parked() => {
                        desk.keep_for_caller(&job, run)(run.resume(&desk, &job).await)
                    }
                    _ => {}
                }
            });
        }
        Ok(())
    }

    pub fn ledgers(&self) -> Result<Vec<waymark_api::JobSummary>> {
        notes::summaries(&self.desk.shared)
    }

    pub async fn shutdown(&self) {
        self.desk.close().await;
    }

    pub fn is_idle(&self) -> bool {
        self.desk.is_idle()
    }
}
