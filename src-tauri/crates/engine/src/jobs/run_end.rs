//! How a run ends or is parked: what is stored, and what its caller is told.

use waymark_api::{Event, Origin, Reply, RunState, RunSummary, Status, StepState};
use waymark_route::check::Need;
use waymark_route::is_rebuilt;
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_store::RunEnd;

use super::job::Job;
use super::reply::{self, Draft};
use super::run::{Halt, Run};
use super::run_call::Caller;
use super::{Desk, notes};
use crate::Shared;
use crate::driver::{Failure, Progress, Trouble};
use crate::pictures::Cut;

/// A run whose browser could not be started.
pub fn never_began(shared: &Shared, run: &RunSummary, failure: &Failure) -> Reply {
    let reply = Reply {
        route: Some(run.route.clone()),
        run: Some(run.id),
        ..reply::plain(Status::Stopped, &failure.sentence())
    };
    let (values, downloads, steps, trials) = Default::default();
    store_end(
        shared,
        run.id,
        &RunEnd {
            state: RunState::Stopped,
            cause: Some(failure.sentence()),
            reply: reply.text.clone(),
            values,
            downloads,
            steps,
            trials,
        },
    );
    reply
}

/// The site's work is done or not whatever happens here, so a storage fault must not change the reply.
fn store_end(shared: &Shared, run: i64, end: &RunEnd) {
    match shared.store.finish_run(run, end) {
        Ok(run) => shared.emit(Event::Run { run }),
        Err(error) => tracing::error!(%error, "the run's end could not be stored"),
    }
    shared.emit(Event::Screens);
}

impl Run {
    pub(super) fn end(&mut self, desk: &Desk, mut draft: Draft, cause: Option<String>) -> Reply {
        let state = match draft.status {
            Status::Done => RunState::Done,
            Status::Ok => RunState::Rehearsed,
            Status::Broken => RunState::Broken,
            Status::Waiting => RunState::Waiting,
            _ => RunState::Stopped,
        };
        draft.values = self.outermost().values_so_far();
        draft.lines.splice(..0, std::mem::take(&mut self.remarks));
        let reply = Reply {
            route: Some(self.outermost().saved.name.clone()),
            run: Some(self.outermost().id),
            ..draft.finish(Some(&self.driver))
        };
        let (cause, values, trials) = (
            cause.map(|cause| self.driver.vault.mask(&cause)),
            reply.values.clone(),
            std::mem::take(&mut self.trials),
        );
        tracing::info!(?state, cause);
        let end = RunEnd {
            state,
            cause,
            values,
            downloads: self.downloads.clone(),
            reply: reply.text.clone(),
            steps: self.outcomes.clone(),
            trials,
        };
        store_end(&desk.shared, self.id, &end);
        let mut caller = self.caller.as_deref_mut();
        while let Some(Caller { run, sign_in }) = caller {
            // Other runs need not wait for a person.
            sign_in.iter_mut().for_each(|sign_in| sign_in.0 = None);
            let mut steps = run.outcomes.clone();
            for step in steps
                .iter_mut()
                .filter(|step| step.state == StepState::Running)
            {
                (step.state, step.seen) = (StepState::Failed, end.cause.clone());
            }
            let (downloads, trials) = (run.downloads.clone(), std::mem::take(&mut run.trials));
            let (cause, values, reply) = (end.cause.clone(), end.values.clone(), end.reply.clone());
            store_end(
                &desk.shared,
                run.id,
                &RunEnd {
                    state,
                    cause,
                    values,
                    downloads,
                    reply,
                    steps,
                    trials,
                },
            );
            caller = run.caller.as_deref_mut();
        }
        reply
    }

    pub(super) fn finish(&mut self, desk: &Desk, job: &Job) -> Reply {
        let store = &desk.shared.store;
        if !self.needed_help {
            let _ = store.clear_broken_steps(self.saved.id);
        }
        if !self.needed_help && !self.used.is_empty() {
            let approved = store
                .count_clean_run(self.saved.id, &self.used)
                .unwrap_or_default();
            self.remarks.extend(
                approved.iter().map(|repair| {
                    format!("repair {} is approved, after three clean runs", repair.id)
                }),
            );
            [Event::Repairs, Event::Routes]
                .into_iter()
                .for_each(|event| desk.shared.emit(event));
        }
        if self.needed_help || !self.used.is_empty() {
            notes::forget(&desk.shared, &job.key);
        }
        self.keep_learned(desk);
        if self.has_committed
            && !self.request.is_inner
            && matches!(self.origin, Origin::Agent | Origin::Cli)
        {
            let _ = desk
                .shared
                .store
                .hold_result(self.request.digest(), self.id);
        }
        self.note_sign_in(desk, true);
        job.face.lock().is_reusable = !self.request.is_inner;
        self.end(desk, Draft::new(Status::Done, ""), None)
    }

    pub(super) fn stop(&mut self, desk: &Desk, failure: &Failure) -> Reply {
        self.end(
            desk,
            Draft::new(Status::Stopped, &failure.sentence()),
            Some(failure.sentence()),
        )
    }

    /// Ends a parked run that nobody will take further.
    pub fn abandon(&mut self, desk: &Desk) -> Reply {
        self.halt = None;
        self.stop(desk, &Failure::new(Trouble::Cancelled, "it was cancelled"))
    }

    pub(super) async fn fail(
        &mut self,
        desk: &Desk,
        mut failure: Failure,
        progress: &Progress,
    ) -> Reply {
        let (store, step) = (&desk.shared.store, self.route.steps[self.at].clone());
        if step.risky && !progress.was_sent() && !self.is_repeating() {
            let _ = store.clear_risky(self.id, self.at as u32 + 1);
        }
        let outcome = self.report(desk, StepState::Failed, progress, Some(&failure));
        if failure.trouble != Trouble::Cancelled {
            self.add_picture(desk, outcome, Cut::Whole, progress).await;
        }
        let is_pending = |repair: &&waymark_api::Repair| {
            store
                .repair(repair.id)
                .is_ok_and(|now| now.state == waymark_api::RepairState::Pending)
        };
        let awaited = self
            .withheld
            .iter()
            .filter(|repair| repair.change.before.id == step.id)
            .rfind(is_pending);
        match (failure.trouble, awaited) {
            (Trouble::Missing | Trouble::Absent | Trouble::Unmet, Some(repair))
                if !progress.was_sent() =>
            {
                self.remarks.clear();
                failure = Failure::new(
                    Trouble::Approval,
                    format!(
                        "it needs repair {0}, which a person has to approve: waymark approve {0}",
                        repair.id
                    ),
                );
            }
            (Trouble::Missing, _) => {
                if let Some(reply) = self.count_as_broken(desk, step.id) {
                    return reply;
                }
            }
            (Trouble::Person(need), _) => self.note_site(desk, need),
            (Trouble::Usage, _) => failure.trouble = Trouble::Unmet,
            _ => {}
        }
        self.park(
            desk,
            Halt {
                failure,
                sent: progress.was_sent(),
            },
        )
        .await
    }

    fn note_site(&self, desk: &Desk, need: Need) {
        let fact = match need {
            Need::SignIn => "needs a sign-in",
            Need::Code => "sends a code",
            Need::Captcha => "may show a captcha",
            Need::ProxyLogin => return,
        };
        if desk
            .shared
            .store
            .add_site_fact(&self.saved.site, fact)
            .unwrap_or(false)
        {
            desk.shared.emit(Event::Sites);
        }
    }

    /// Counts a step that needs someone's repair. If that makes more than half, the route is retired.
    fn count_as_broken(&mut self, desk: &Desk, step_id: u32) -> Option<Reply> {
        let store = &desk.shared.store;
        self.needed_help = true;
        store.add_broken_step(self.saved.id, step_id).ok()?;
        let (broken, steps) = (
            store.broken_steps(self.saved.id).ok()?.len(),
            self.saved.route.steps.len(),
        );
        if !is_rebuilt(steps, broken) {
            return None;
        }
        store.retire_route(self.saved.id).ok()?;
        [Event::Routes, Event::Repairs]
            .into_iter()
            .for_each(|event| desk.shared.emit(event));
        let ran = if self.has_committed {
            format!(
                " Steps 1-{} ran just now and changed data; do not repeat them blindly.",
                self.at
            )
        } else {
            String::new()
        };
        let why = format!(
            "the site was rebuilt: {broken} of {steps} steps broke, so {} is retired.{ran} Learn it anew",
            self.saved.name
        );
        self.rebuilt = Some(why.clone());
        self.remarks.clear();
        Some(self.end(desk, Draft::new(Status::Broken, &why), Some(why)))
    }

    pub(super) async fn park(&mut self, desk: &Desk, halt: Halt) -> Reply {
        let Some(step) = self.route.steps.get(self.at).cloned() else {
            return reply::error("the run has ended");
        };
        let (status, sentence) = (Status::from(halt.failure.trouble), halt.failure.sentence());
        let intent = waymark_route::template::with_inputs(&step.intent, &self.driver.inputs);
        let within = if self.request.is_inner {
            format!("in {}, ", self.saved.name)
        } else {
            String::new()
        };
        let (number, count, rows) = (self.at + 1, self.route.steps.len(), self.rows_in_words());
        let cause = format!(
            "{within}step {number} of {count} {}{rows}: {sentence}",
            quote(&clip(&intent, 120))
        );
        let mut draft = Draft::new(status, &cause);
        let ran = match self.at {
            0 => "no step ran before it".into(),
            1 => "step 1 ran".into(),
            count => format!("steps 1-{count} ran"),
        };
        let sent = if halt.sent && (step.risky || step.writes()) {
            "; it was sent, and may have taken effect"
        } else {
            ""
        };
        draft.say(format!("run {}: {ran}{sent}", self.outermost().id));
        if status == Status::Broken {
            draft.say(format!("the step: {}", clip(&step.line(), 200)));
            draft.say(self.reader(desk).nearest(&halt.failure.nearest).await);
        }
        if status == Status::Broken {
            draft.say(self.note_break(desk, &halt.failure));
        }
        let how = if self.origin == Origin::Cli {
            format!("waymark run {} --steps -", self.outermost().saved.name)
        } else {
            "steps".into()
        };
        draft.say(match (status, halt.failure.trouble) {
            (Status::Broken, Trouble::Absent) => {
                "What it wants is not there. Do not pick another in its place unless that is the job".into()
            }
            (Status::Broken, _) if halt.sent => {
                format!("If it did work, send an expect that shows so ({how}); else one line in its place")
            }
            (Status::Broken, _) => {
                format!("Send one line in its place ({how}), or insert STEP, or drop; the run then goes on")
            }
            (_, Trouble::Person(_)) => {
                "A person can deal with that in the studio's live view, and the run then goes on. Call again for its result".into()
            }
            _ => String::new(),
        });
        self.halt = matches!(status, Status::Broken | Status::Waiting).then_some(halt);
        self.end(desk, draft, Some(cause))
    }
}
