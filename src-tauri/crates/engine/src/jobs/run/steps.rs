//! The commands that do one step of the route.

use serde_json::Value;
use waymark_api::{Author, Origin, StepState};

use waymark_route::run::{Event, Passed};
use waymark_route::{Action, Cause, Policy, Step, Trouble};
use waymark_route::{Change, check::Scrutiny, run::Run};
use waymark_store::SavedRoute;

use super::frame::RouteRun;
use super::loops::{Loop, NextRow, check_rows};
use super::marks::{Marker, check_steps};
use super::runner::{Runner, innermost};
use crate::driver::{ReplayRules, Replayed};
use crate::failure::{Failure, Outcome};
use crate::jobs::called::{called_by, is_named_sign_in};
use crate::jobs::scope::scope_of;
use crate::jobs::values;
use crate::pictures::Cut;
use crate::progress::Progress;

impl Runner {
    pub(super) async fn do_step(&mut self, progress: &Progress) -> Outcome<Event> {
        let mut step = self.step()?;
        let mut outcome = match step.sketch {
            Some(_) => match self.learn_sketch(&mut step, progress).await.transpose() {
                Some(outcome) => outcome,
                None => return Ok(self.end_with_held(&step, StepState::Passed, progress)),
            },
            None => self.replay(&step, progress).await,
        };
        // The site may have taken its change back before the repair was decided on.
        let is_missing = outcome
            .as_ref()
            .is_err_and(|failure| failure.trouble == Trouble::Missing);
        let original = self
            .route()
            .saved
            .route
            .steps
            .iter()
            .find(|old| old.id == step.id && old.target != step.target);
        if let Some(original) = original
            .filter(|old| is_missing && progress.sent().is_none() && old.sketch.is_none())
            .cloned()
        {
            progress
                .log("the pending repair's control is not there, so the saved one is looked for");
            let second = self.replay(&original, progress).await;
            if second.is_ok() || progress.sent().is_some() {
                (outcome, step) = (second, original);
                innermost(&mut self.routes).used.clear();
            }
        }
        let has_begun_to_write = outcome.as_ref().is_err_and(|failure| {
            matches!(*failure.cause, Cause::WriteHeld { is_alone: true, .. })
        });
        if has_begun_to_write && self.machine.mode().sends_nothing() && !step.writes() {
            return Ok(self.end_with_held(&step, StepState::Skipped, progress));
        }
        let Replayed {
            skipped,
            withheld,
            value,
            remark,
            proposals,
            trials,
            gained,
        } = outcome?;
        if let Some(gained) = gained {
            let at = self.at();
            (step, self.machine.frame_mut().route.steps[at]) = (Step::clone(&gained), *gained);
            innermost(&mut self.routes).has_gained = true;
        }
        let state = match () {
            () if skipped => StepState::Skipped,
            () if proposals.is_empty() => StepState::Passed,
            () => StepState::Healed,
        };
        for proposal in proposals {
            self.propose(proposal, Author::Waymark, (!withheld).then_some(&step))
                .await?;
        }
        if withheld {
            return Err(Failure::new(Trouble::Missing, Cause::ControlChanged));
        }
        innermost(&mut self.routes).record.trials.extend(trials);
        if let Some(remark) = remark.map(|remark| format!("step {}: {remark}", self.at() + 1)) {
            self.caveat(&remark);
            self.remark(remark);
        }
        Ok(Event::Passed(
            self.pass(&step, value, state, progress).await,
        ))
    }

    fn end_with_held(&mut self, step: &Step, state: StepState, progress: &Progress) -> Event {
        self.held = Some(self.driver.held_in_words(step));
        self.report(step, state, progress);
        Event::Done
    }

    async fn replay(&mut self, step: &Step, progress: &Progress) -> Outcome<Replayed> {
        let (store, route) = (&self.job.shared.store, &self.routes[self.routes.len() - 1]);
        let rejected = || {
            let repairs = store
                .rejected_repairs(route.saved.id, step.id)
                .unwrap_or_default();
            repairs.into_iter().map(|repair| repair.change).collect()
        };
        let mut rules = rules_for(&self.machine, &self.routes, &rejected);
        // A test's database is thrown away.
        rules.may_gain &= self.job.shared.context.is_none();
        rules.is_a_trial = self.request.trial.is_some() && self.routes.len() == 1;
        let marker = Marker::new(store, &self.machine, &self.routes);
        let outcome = progress
            .bound(self.driver.replay(step, &rules, marker.gate(), progress))
            .await;
        marker.finish(progress);
        outcome
    }

    /// Records a step that has passed.
    pub(super) async fn pass(
        &mut self,
        step: &Step,
        value: Option<Value>,
        state: StepState,
        progress: &Progress,
    ) -> Passed {
        let route = innermost(&mut self.routes);
        let download = value.and_then(|value| {
            values::keep(&mut route.values, &mut self.driver, &step.action, value)
        });
        route
            .downloads
            .extend(download.filter(|_| route.loops.is_empty()));
        self.note_account();
        self.report(step, state, progress);
        // A loop would make a picture for each row, and keep only the last.
        let is_watched =
            self.request.origin == Origin::Studio || self.job.status.lock().is_watched();
        let cut = match self.job.shared.traces {
            true => Some(Cut::Whole),
            false => {
                (is_watched && self.machine.frame().rows_done() == 0).then_some(Cut::Thumbnail)
            }
        };
        if let Some(cut) = cut.filter(|_| state != StepState::Skipped) {
            innermost(&mut self.routes)
                .record
                .add_picture(step.id, cut, &mut self.driver, progress)
                .await;
        }
        Passed {
            // An untried step was sent as a write, and is known better now.
            sent: progress.sent().map(|_| self.machine.stakes_of(step)),
            opened: (step.opens_a_page() && state != StepState::Skipped)
                .then(|| self.driver.window.address()),
        }
    }

    pub(super) async fn decide(&mut self, progress: &Progress) -> Outcome<Event> {
        let step = self.step()?;
        let applies = progress.bound(self.driver.meets(&step, progress)).await?;
        self.pass(&step, None, StepState::Passed, progress).await;
        Ok(Event::Answer(applies))
    }

    pub(super) async fn next_row(&mut self, is_first: bool, progress: &Progress) -> Outcome<Event> {
        let mut step = self.step()?;
        if step.sketch.is_some() {
            self.learn_sketch(&mut step, progress).await?;
        }
        let (job, frame, route) = (&self.job, self.machine.frame(), innermost(&mut self.routes));
        if is_first {
            let remembers = matches!(step.action, Action::Each { only_new: true, .. });
            let scope = remembers.then(|| {
                (
                    route.saved.id,
                    scope_of(&frame.route, frame.at(), &self.driver, &job.key.profile),
                )
            });
            let new = Loop::new(&frame.route, frame.at(), scope, &job.shared.store)?;
            route
                .loops
                .enter(new, &mut route.values, &self.driver.inputs);
        }
        let open = route
            .loops
            .innermost()
            .ok_or_else(|| Failure::misuse("the loop is not open"))?;
        match progress
            .bound(open.seek(&step, &mut self.driver, progress))
            .await
        {
            Ok(NextRow::Row { key, record }) => {
                route.values = record;
                self.pass(&step, None, StepState::Passed, progress).await;
                Ok(Event::Row(Some(key)))
            }
            Ok(NextRow::End { remarks }) => {
                // What follows the loop counts on all of its rows.
                if let Some(scope) = open.scope().filter(|_| !self.request.rehearse) {
                    check_rows(
                        &job.shared.store,
                        &route.saved,
                        &job.key.profile,
                        Some(scope),
                    )?;
                }
                route.values = route.loops.leave();
                for remark in remarks {
                    self.caveat(&remark);
                    self.remark(remark);
                }
                self.report(&step, StepState::Passed, progress);
                Ok(Event::Row(None))
            }
            Err(failure) => {
                if is_first {
                    route.values = route.loops.back_out();
                }
                Err(failure)
            }
        }
    }

    pub(super) fn end_block(&mut self, ends_row: bool, progress: &Progress) -> Outcome<()> {
        self.report(&self.step()?, StepState::Passed, progress);
        let route = innermost(&mut self.routes);
        let row = ends_row
            .then(|| route.loops.finish_row(std::mem::take(&mut route.values)))
            .flatten();
        Ok(row
            .filter(|_| !self.request.dry_run)
            .map_or(Ok(()), |row| self.job.shared.store.finish_row(&row))?)
    }

    pub(super) fn call(&mut self) -> Outcome<Event> {
        let store = &self.job.shared.store;
        let (called, inputs) = called_by(store, &self.step()?, &self.driver)?;
        if !self.request.dry_run {
            check_steps(store, &called, &self.job.key.profile)?;
        }
        self.enter(called, inputs)
    }

    pub(super) fn enter(
        &mut self,
        called: SavedRoute,
        inputs: waymark_api::Inputs,
    ) -> Outcome<Event> {
        // A route may have been edited since this run began.
        if self.routes.iter().any(|route| route.saved.id == called.id) {
            return Err(Failure::misuse(format!(
                "{} would call itself",
                called.name
            )));
        }
        let (is_named_sign_in, request) = (
            is_named_sign_in(&self.job.shared.store, &called),
            self.request.within(called, inputs),
        );
        let (mut inner, route, _) = RouteRun::begin(&self.job, &request)?;
        let mut driver = inner.driver(
            &self.job,
            &route,
            self.driver.window.clone(),
            self.driver.viewer.refs.last(),
            &request,
        );
        driver.vault.take_in(&self.driver.vault);
        inner.caller = Some(std::mem::replace(&mut self.driver, driver).into());
        self.routes.push(inner);
        Ok(Event::Entered {
            route,
            is_named_sign_in,
        })
    }

    pub(super) fn return_to_caller(&mut self, progress: &Progress) {
        let remarks = self.route().record.remarks.clone();
        self.finish();
        let Some(mut inner) = self.routes.pop() else {
            return;
        };
        let Some(caller) = inner.caller.take() else {
            return;
        };
        let driver = std::mem::replace(&mut self.driver, *caller);
        self.driver.take_over_from(&driver);
        self.driver.viewer.refs = waymark_route::view::Refs::after(driver.viewer.refs.last());
        let (frame, route) = (
            &self.machine.frames()[self.routes.len() - 1],
            innermost(&mut self.routes),
        );
        route.record.remarks.extend(
            remarks
                .iter()
                .map(|remark| format!("in {}, {remark}", inner.saved.name)),
        );
        if self.machine.frame().is_sign_in() {
            return inner
                .sign_in_lock
                .into_iter()
                .for_each(|mut signed_in_at| *signed_in_at = Some(std::time::Instant::now()));
        }
        let downloads = values::take_in(
            &mut route.values,
            &mut self.driver,
            &inner.values,
            &inner.downloads,
        );
        route
            .downloads
            .extend(downloads.into_iter().filter(|_| route.loops.is_empty()));
        progress.log(format!("it was run {}", inner.record.id));
        if let Some(step) = frame.step() {
            route.record.report(
                (frame.at(), step),
                StepState::Passed,
                None,
                &self.driver,
                progress,
            );
        }
    }
}

/// What the run allows its current step.
pub(super) fn rules_for<'a>(
    machine: &'a Run,
    routes: &'a [RouteRun],
    rejected: &'a (dyn Fn() -> Vec<Change> + Sync),
) -> ReplayRules<'a> {
    let (route, frame) = (&routes[routes.len() - 1], machine.frame());
    let is_guarded = machine.mode().sends_nothing() && !machine.is_signing_in();
    ReplayRules {
        records: &route.locators,
        rejected,
        may_try: route.saved.policy != Policy::Ask,
        next: frame.route.steps.get(frame.at() + 1),
        scrutiny: if is_guarded {
            Scrutiny::NoWrites
        } else {
            Scrutiny::Values
        },
        shows_a_record: frame.route.picks_a_record(frame.at()),
        may_gain: !machine.mode().sends_nothing(),
        is_a_trial: false,
    }
}
