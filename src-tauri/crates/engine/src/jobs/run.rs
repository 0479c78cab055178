//! One run of a saved route, from step to step.

use std::time::Instant;

use serde_json::Value;
use tracing::Instrument;
use waymark_api::{Author, Origin, Repair, Reply, StepOutcome, StepState, Values};
use waymark_route::ledger::Ledger;
use waymark_route::template::url_with_inputs;
use waymark_route::{Action, LocatorRecord, Policy, Route, Step};
use waymark_store::{LocatorTrial, SavedRoute};

use super::desk::MOST_SPARE;
use super::job::{Job, Key};
use super::request::Request;
use super::run_call::Caller;
use super::run_loop::Loop;
use super::trail::opens_a_page;
use super::{Desk, values};
use crate::Shared;
use crate::driver::{Driver, Failure, Outcome, Passed, Progress, Terms, Trouble};
use crate::pictures::{Cut, Shot};

/// Where and why a run is parked.
pub struct Halt {
    pub failure: Failure,
    /// The step's action has left.
    pub sent: bool,
}

pub struct Run {
    pub id: i64,
    pub driver: Driver,
    pub(super) saved: SavedRoute,
    pub(super) origin: Origin,
    /// The route with the pending repairs that its policy lets it use.
    pub(super) route: Route,
    pub(super) used: Vec<i64>,
    pub(super) withheld: Vec<Repair>,
    pub(super) records: Vec<LocatorRecord>,
    /// The place of the next step.
    pub(super) at: usize,
    pub(super) halt: Option<Halt>,
    pub(super) values: Values,
    pub(super) downloads: Vec<String>,
    pub(super) outcomes: Vec<StepOutcome>,
    pub(super) trials: Vec<LocatorTrial>,
    /// What its reply says besides the values.
    pub(super) remarks: Vec<String>,
    pub(super) needed_help: bool,
    /// It has changed something on the site, so it must not start over by itself.
    pub(super) has_committed: bool,
    /// To begin it again would do nothing twice.
    pub(super) is_repeatable: bool,
    /// The place after the last step that opened a page, and that page, while nothing since has changed data.
    pub(super) way_back: Option<(usize, String)>,
    /// The steps, with the count of finished rows, at which it has had the site's route sign in.
    pub(super) signed_in_at: Vec<(usize, usize)>,
    pub(super) opened_at: Instant,
    pub(super) reopened: usize,
    /// Its inputs, without what its steps have read.
    pub(super) given: waymark_api::Inputs,
    /// The open loops, outermost first.
    pub(super) loops: Vec<Loop>,
    /// The loop that it was in when it had to begin again.
    pub(super) interrupted: Option<Loop>,
    pub(super) caller: Option<Box<Caller>>,
    /// The call that began it.
    pub(super) request: Request,
    pub(super) rebuilt: Option<String>,
    pub(super) ledger: Ledger,
    pub(super) key: Key,
}

impl Run {
    pub fn is_parked(&self) -> bool {
        self.halt.is_some()
    }

    pub fn take_rebuild(&mut self) -> Option<(Request, String)> {
        let (why, retired) = (
            self.rebuilt.take().filter(|_| !self.request.is_inner)?,
            Some(self.saved.clone()),
        );
        Some((
            Request {
                retired,
                saved: None,
                lines: Vec::new(),
                save: false,
                ..self.request.clone()
            },
            why,
        ))
    }

    pub(super) async fn start(&mut self, desk: &Desk, job: &Job) -> Reply {
        match self.open(desk, job).await {
            Err(failure) if !self.reopen(desk, job).await => self.stop(desk, &failure),
            _ => self.go_on(desk, job).await,
        }
    }

    /// A warm window may have died a moment before the run, unnoticed. True if the run is at its start in another.
    async fn reopen(&mut self, desk: &Desk, job: &Job) -> bool {
        let may_try = |run: &Self| {
            run.at == 0
                && !run.request.is_inner
                && run.reopened <= MOST_SPARE
                && !run.driver.window.is_alive()
        };
        while may_try(self) && !job.cancellation().is_cancelled() {
            self.reopened += 1;
            let Ok(window) = desk.window_for(&desk.job(&job.key, &self.saved.task)).await else {
                break;
            };
            self.driver.window = window;
            if self.open(desk, job).await.is_ok() {
                return true;
            }
        }
        false
    }

    pub(super) async fn open(&mut self, desk: &Desk, job: &Job) -> Outcome<()> {
        let _gate = self.pass_gate(None).await;
        let url = url_with_inputs(
            &self.request.start_url().unwrap_or_default(),
            &self.driver.inputs,
        );
        let progress = job.begin_step(desk.shared.settings.step_timeout());
        self.opened_at = Instant::now();
        progress
            .bound(self.driver.open_page(&url, &progress))
            .await?;
        self.skip_sign_in(desk, job).await
    }

    pub(super) async fn go_on(&mut self, desk: &Desk, job: &Job) -> Reply {
        loop {
            let Some(step) = self.route.steps.get(self.at).cloned() else {
                let (caller, remarks) = (self.caller.take(), self.remarks.clone());
                let reply = self.finish(desk, job);
                let Some(caller) = caller else { return reply };
                match self.return_to(desk, job, *caller, remarks).await {
                    Ok(()) => continue,
                    Err(failure) => return self.stop(desk, &failure),
                }
            };
            // A person may have signed in while they had the page.
            if self.hold(desk, job, step.id).await {
                let at = self.at;
                if self.skip_sign_in(desk, job).await.is_ok() && self.at > at {
                    continue;
                }
            }
            if let Some(reply) = self.end_if_dry(desk, &step) {
                return reply;
            }
            // The steps of an inner run pass the gate one by one.
            let gate = if matches!(step.action, Action::Call { .. }) {
                None
            } else {
                self.pass_gate(Some(&step)).await
            };
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            self.report(desk, StepState::Running, &progress, None);
            let span = tracing::info_span!("step", number = self.at + 1);
            let unread = step
                .input_names()
                .find(|name| !self.driver.inputs.contains_key(*name));
            let unread = unread.map(|name| {
                Failure::new(
                    Trouble::Absent,
                    format!("it needs {{{{{name}}}}}, and the step that reads that was skipped"),
                )
            });
            let outcome = match (unread, step.action.steers()) {
                (Some(failure), _) => Err(failure),
                (_, true) => {
                    Box::pin(self.steer(desk, job, &step, &progress))
                        .instrument(span)
                        .await
                }
                (_, false) => {
                    self.do_step(desk, job, step, &progress)
                        .instrument(span)
                        .await
                }
            };
            drop(gate);
            if let Err(failure) = outcome
                && let Err(failure) =
                    Box::pin(self.sign_in_instead(desk, job, failure, &progress)).await
                && (progress.was_sent() || !Box::pin(self.reopen(desk, job)).await)
            {
                return self.fail(desk, failure, &progress).await;
            }
        }
    }

    async fn do_step(
        &mut self,
        desk: &Desk,
        job: &Job,
        mut step: Step,
        progress: &Progress,
    ) -> Outcome<()> {
        let mut outcome = self.replay(desk, &step, progress).await;
        // The site may have taken its change back before the repair was decided on.
        let is_missing = outcome
            .as_ref()
            .is_err_and(|failure| failure.trouble == Trouble::Missing);
        let original = self
            .saved
            .route
            .steps
            .iter()
            .find(|old| old.id == step.id && old.target != step.target);
        if let Some(original) = original
            .filter(|_| is_missing && !progress.was_sent())
            .cloned()
        {
            progress
                .log("the pending repair's control is not there, so the saved one is looked for");
            let second = self.replay(desk, &original, progress).await;
            if second.is_ok() || progress.was_sent() {
                (outcome, step) = (second, original);
                self.used.clear();
            }
        }
        self.take_in(desk, job, &step, outcome, progress).await
    }

    /// Its id and the place of its current step, and the same for the runs that it goes within.
    pub(super) fn places(&self) -> Vec<(i64, usize)> {
        self.chain().map(|run| (run.id, run.at)).collect()
    }

    /// That a risky step is about to be sent is on disk before it is sent.
    pub(super) fn mark(shared: &Shared, places: &[(i64, usize)], step: &Step) -> Outcome<()> {
        let mut places = places.iter().filter(|_| step.risky);
        Ok(places.try_for_each(|(run, at)| {
            shared.store.mark_risky(*run, *at as u32 + 1, &step.intent)
        })?)
    }

    async fn replay(&mut self, desk: &Desk, step: &Step, progress: &Progress) -> Outcome<Passed> {
        if step.sketch.is_some() {
            return self.learn_sketch(desk, step, progress).await;
        }
        let (store, route_id, places, at) =
            (&desk.shared.store, self.saved.id, self.places(), self.at);
        let marked = self.as_marked(step);
        let terms = Terms {
            records: &self.records,
            rejected: &|| {
                store
                    .rejected_repairs(route_id, step.id)
                    .unwrap_or_default()
                    .into_iter()
                    .map(|repair| repair.change)
                    .collect()
            },
            next: self.route.steps.get(at + 1),
            may_try: self.saved.policy != Policy::Ask,
            before_sending: &|| Self::mark(&desk.shared, &places, &marked),
        };
        progress
            .bound(self.driver.replay(step, &terms, progress))
            .await
    }

    /// Records a step that has passed, and moves on.
    async fn take_in(
        &mut self,
        desk: &Desk,
        job: &Job,
        step: &Step,
        outcome: Outcome<Passed>,
        progress: &Progress,
    ) -> Outcome<()> {
        let passed = outcome?;
        let check_result = (!passed.withheld).then(|| held(step));
        let mended = !passed.mends.is_empty();
        for mend in passed.mends {
            self.propose(desk, mend, Author::Waymark, check_result.clone())
                .await?;
        }
        if passed.withheld {
            return Err(Failure::new(Trouble::Missing, "its control has changed"));
        }
        self.trials.extend(passed.trials);
        self.remarks.extend(
            passed
                .remark
                .map(|remark| format!("step {}: {remark}", self.at + 1)),
        );
        let state = if passed.skipped {
            StepState::Skipped
        } else if mended {
            StepState::Healed
        } else {
            StepState::Passed
        };
        self.advance(desk, job, step, passed.value, state, progress)
            .await;
        Ok(())
    }

    pub(super) async fn advance(
        &mut self,
        desk: &Desk,
        job: &Job,
        step: &Step,
        value: Option<Value>,
        state: StepState,
        progress: &Progress,
    ) {
        let download = value.and_then(|value| {
            values::keep(&mut self.values, &mut self.driver, &step.action, value)
        });
        self.downloads
            .extend(download.filter(|_| self.loops.is_empty()));
        let signs_in = self.is_in_own_sign_in() || self.is_signing_in();
        if progress.was_sent() && (step.risky || step.writes() && !signs_in) {
            (self.has_committed, self.is_repeatable, self.way_back) = (true, false, None);
        }
        if opens_a_page(step) && state != StepState::Skipped {
            self.way_back = Some((self.at + 1, self.driver.window.address()));
        }
        let is_watched = self.origin == Origin::Studio || job.face.lock().is_watched();
        let at = self.report(desk, state, progress, None);
        // A loop would make a picture for each row, and keep only the last.
        if (is_watched && self.rows_done() == 0 || desk.shared.traces)
            && state != StepState::Skipped
        {
            self.add_picture(
                desk,
                at,
                if desk.shared.traces {
                    Cut::Whole
                } else {
                    Cut::Thumbnail
                },
                progress,
            )
            .await;
        }
        self.at += 1;
    }

    pub(super) async fn add_picture(
        &mut self,
        desk: &Desk,
        outcome: usize,
        cut: Cut,
        progress: &Progress,
    ) {
        // A test's pictures leave the machine.
        if let Some(context) = &desk.shared.context {
            self.driver
                .vault
                .guard_keys(&context.logins(&self.driver.window).await);
        }
        let Some(shot) = Shot::take(
            &self.driver.window,
            &self.driver.vault,
            progress.control().as_ref(),
        )
        .await
        else {
            return;
        };
        self.outcomes[outcome].picture = shot
            .develop(cut)
            .await
            .and_then(|jpeg| desk.shared.store.add_picture(&jpeg).ok());
        self.emit_step(desk, outcome);
    }
}

/// What a check that held has seen, in words.
pub(super) fn held(step: &Step) -> String {
    match step
        .check
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
    {
        effects if effects.is_empty() => "It was done; the step has no check.".into(),
        effects => format!("It held: {}.", effects.join("; ")),
    }
}
