//! The operations that begin, join and steer jobs.

use std::time::Duration;

use waymark_api::{
    ApiError, Call, ControlRun, JobSummary, Origin, Purpose, Reply, Result, RunCommand, RunState,
    RunSummary, StartRun, Status,
};
use waymark_route::timing::KEPT_UNDELIVERED;

use super::dispatch::{begin, dispatch};
use super::pending::Patience;
use super::registry::Jobs;
use super::status::Steering;
use super::{ledger, reply};
use crate::deliveries::{add_waiting_rows, file_to_append_to};
use crate::failure::Failure;

impl Jobs {
    pub async fn call(&self, call: Call) -> Reply {
        let file = call
            .append
            .as_deref()
            .and_then(|file| file_to_append_to(file, call.folder.as_deref()).ok());
        let mut reply = self.answer(call).await;
        if let Some(file) = file
            && let Ok(Some(problem)) = add_waiting_rows(&self.shared, &file).await
        {
            reply.text += &format!("\n{problem}");
        }
        if let Some(run) = reply.run.filter(|_| reply.status == Status::Done) {
            let _ = self.shared.store.release_result(run);
        }
        reply
    }

    async fn answer(&self, mut call: Call) -> Reply {
        let patience = Patience {
            time: call
                .patience_ms
                .map_or(Duration::MAX, Duration::from_millis),
            dialect: call.dialect,
        };
        if let Some(run) = call.run {
            if call
                .steps
                .as_deref()
                .is_none_or(|steps| steps.trim().is_empty())
            {
                return self.result_of(run, patience).await;
            }
            // With steps, it names the job that they are for.
            let Some(job) = self.job_of_run(run) else {
                return reply::error(&format!(
                    "run {run} is over, and takes no steps. Call again without {}",
                    call.dialect.argument("run")
                ));
            };
            (call.task, call.url) = (job.status.lock().route.clone().unwrap_or_default(), None);
            call.profile = Some(job.key.profile.clone());
        }
        let named_run = call.run;
        let mut request = match self.read(call) {
            Ok(request) => request,
            Err(problem) => return reply::error(&problem),
        };
        let row = self.parked_row_for(&request, named_run);
        if let Some(key) = &row {
            request.key = key.clone();
        }
        let since = waymark_store::now() - KEPT_UNDELIVERED.as_millis() as i64;
        if let Ok(Some(run)) = self.shared.store.held_result(request.digest(), since) {
            return self.result_of(run, patience).await;
        }
        let (job, signature) = (
            self.job(&request.key, &request.task),
            request.signature.clone(),
        );
        let own = job.clone();
        let work = async move {
            let mut turn = own.take_turn().await;
            own.steer(Steering::Go);
            let mut reply = dispatch(&own.context, &mut turn, request).await;
            if row.is_some() && reply.status == Status::Done {
                reply.text += "\nThe row is done, and its batch goes on. Start that again in the same way for its result";
            }
            reply
        };
        self.pending
            .join_or_begin(&signature, &job, Box::pin(work), patience)
            .await
    }

    async fn result_of(&self, run: i64, patience: Patience) -> Reply {
        if let Some(reply) = self.pending.join_run(run, patience).await {
            return reply;
        }
        if let Some(job) = self.job_of_run(run).filter(|job| job.status.lock().is_busy)
            && tokio::time::timeout(patience.time, job.take_turn())
                .await
                .is_err()
        {
            return reply::still_going(&job.status.lock(), patience.dialect);
        }
        self.stored_result(run)
    }

    pub(super) fn stored_result(&self, run: i64) -> Reply {
        let Ok(detail) = self
            .shared
            .store
            .run(run)
            .map(|detail| self.shared.unstored.completed(detail))
        else {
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
            let cause = detail.summary.cause.unwrap_or("it is still going".into());
            let doubt = self
                .shared
                .store
                .step_in_doubt(detail.summary.route_id, &detail.summary.profile);
            match doubt
                .ok()
                .flatten()
                .filter(|marked| marked.run == run && status == Status::Stopped)
            {
                Some(marked) => format!(
                    "{}: {cause} Step {} was sent, and may have taken effect.",
                    status.word(),
                    marked.number
                ),
                None => format!("{}: {cause}", status.word()),
            }
        });
        Reply {
            status,
            text,
            values: detail.values,
            route: Some(detail.summary.route),
            run: Some(run),
            held: Vec::new(),
            bad_data: detail.summary.setback.and_then(|setback| setback.bad_data),
        }
    }

    pub async fn start_run(&self, start_run: StartRun) -> Result<RunSummary> {
        let StartRun {
            route,
            inputs,
            profile,
            pause_before,
            restart,
            dry_run,
            rehearse,
            append,
        } = start_run;
        let call = Call {
            task: route,
            inputs,
            profile,
            dry_run,
            rehearse,
            append,
            origin: Origin::Studio,
            purpose: Purpose::Replay,
            ..Call::default()
        };
        let request = self.read(call).map_err(ApiError::invalid)?;
        let job = self.job(&request.key, &request.task);
        let is_running = || {
            ApiError::conflict("This route is running in that profile. Wait for it, or stop it.")
        };
        let mut turn = if rehearse {
            // One that is still going has nothing to lose, and may be of an older version.
            job.cancel();
            job.take_turn().await
        } else {
            job.take_turn_now().ok_or_else(is_running)?
        };
        job.steer(Steering::Go);
        let new = begin(&job.context, &mut turn, request, restart)
            .await
            .map_err(Failure::into_studios_error)?;
        job.steer(pause_before.map_or(Steering::Go, Steering::PauseBefore));
        let summary = new.summary.clone();
        // The job is held, or it could be cleared away before it has a window.
        tokio::spawn(async move { (turn.start(new).await, job) });
        Ok(summary)
    }

    pub fn control_run(&self, ControlRun { run, command }: ControlRun) -> Result<()> {
        let job = self
            .job_of_run(run)
            .ok_or_else(|| ApiError::not_found(format!("Run {run} is not going any more.")))?;
        match command {
            RunCommand::Pause => job.steer(Steering::Pause),
            RunCommand::Step => job.steer(Steering::OneStep),
            RunCommand::Resume => job.steer(Steering::Go),
            RunCommand::RunTo { step_id } => job.steer(Steering::PauseBefore(step_id)),
            RunCommand::Stop => job.cancel(),
        }
        // A parked run has no task at work, so it needs one to go on or to end.
        if let Some(mut turn) = job.take_turn_now().filter(|_| command != RunCommand::Pause) {
            let pending = self.pending.clone();
            tokio::spawn(async move {
                match turn.parked_run() {
                    Some(run) if command == RunCommand::Stop => drop(run.abandon()),
                    Some(run) => pending.keep_for_caller(&job, run.request())(run.resume().await),
                    None => {}
                }
            });
        }
        Ok(())
    }

    pub fn ledgers(&self) -> Result<Vec<JobSummary>> {
        ledger::summaries(&self.shared)
    }
}
