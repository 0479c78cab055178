//! The loop around the state machine: it carries out each command, and answers with what happened.

use std::time::Instant;

use tracing::Instrument;
use waymark_api::{Origin, RepairState, Reply, RunState, Status, StepState};
use waymark_route::check::slowdown;
use waymark_route::run::{Command, Event, Halt};
use waymark_route::template::url_with_inputs;
use waymark_route::{BrowserSetup, Cause, Stakes, Trouble};

use super::runner::{Runner, innermost};
use crate::failure::{Failure, Outcome};
use crate::jobs::reply::ReplyBuilder;
use crate::jobs::status::Steering;
use crate::progress::Progress;

fn is_a_step(command: &Command) -> bool {
    matches!(
        command,
        Command::Step
            | Command::Rehearse
            | Command::Decide
            | Command::NextRow { .. }
            | Command::EndBlock { .. }
            | Command::Call
    )
}

impl Runner {
    /// Until the run is parked or has ended.
    pub(super) async fn drive(&mut self, mut event: Event) -> Reply {
        // The step that has failed, unless something has been done about it since.
        let mut failed = None;
        loop {
            let command = match self.machine.on(event) {
                Command::Park => return Box::pin(self.park(failed.as_deref())).await,
                Command::End(ending) => return Box::pin(self.end(ending, failed.as_deref())).await,
                command if is_a_step(&command) && self.is_paused() => {
                    event = Event::Pause;
                    continue;
                }
                command => command,
            };
            match is_a_step(&command).then(|| self.take_edits()) {
                // The machine is asked anew, as the step in front of it may be of another kind.
                Some(Ok(true)) => {
                    self.machine.on(Event::Pause);
                    event = Event::Resume(Vec::new());
                    continue;
                }
                Some(Err(failure)) => {
                    event = self.failed(failure, None);
                    continue;
                }
                Some(Ok(false)) | None => {}
            }
            let _turn = match self.await_other_rows(&command).await {
                Ok(turn) => turn,
                Err(failure) => {
                    event = self.failed(failure, None);
                    continue;
                }
            };

            let progress = self.job.begin_step();
            let (is_of_a_step, is_a_remedy) = (
                is_a_step(&command) || command == Command::AwaitResume,
                matches!(command, Command::SignIn | Command::Prove),
            );
            let span = tracing::info_span!("step", number = self.at() + 1);
            let outcome = Box::pin(self.carry_out(command, &progress))
                .instrument(span)
                .await;
            if !is_a_remedy
                || outcome
                    .as_ref()
                    .is_ok_and(|event| *event != Event::Answer(false))
            {
                failed = (outcome.is_err() && is_of_a_step).then(|| progress.clone());
            }
            if let Err(failure) = &outcome {
                self.warn_other_rows(failure);
            }
            event = match outcome {
                Ok(event) => event,
                Err(failure) if is_of_a_step => {
                    self.show_nearest(&failure, &progress).await;
                    let failure = self.classify(failure, &progress);
                    self.failed(failure, progress.sent())
                }
                Err(failure) => self.failed(failure.misuse_as(Trouble::Site), None),
            };
        }
    }

    pub(super) fn failed(&mut self, mut failure: Failure, sent: Option<Stakes>) -> Event {
        self.driver.window.release_pictures();
        let halt = Halt {
            trouble: failure.trouble,
            sent,
        };
        self.unmet = failure.seen.take().or(self.unmet.take());
        (self.failure, self.refusal) = (Some(failure), None);
        // A warm window may have died a moment before the run, unnoticed.
        let may_renew = !self.request.is_inner && halt.trouble != Trouble::Cancelled;
        if may_renew && !self.driver.window.is_alive() {
            Event::WindowLost(halt)
        } else {
            Event::Failed(halt)
        }
    }

    async fn carry_out(&mut self, command: Command, progress: &Progress) -> Outcome<Event> {
        if is_a_step(&command) {
            let step = self.step()?;
            self.unmet = None;
            if !step.only_passes() {
                self.driver.window.release_pictures();
            }
            if step.opens_a_page() && step.stakes() == Stakes::Reads {
                self.hold_pictures_from(self.at() + 1);
            }
            self.report(&step, StepState::Running, progress);
            if let Some(name) = step
                .input_names()
                .find(|name| !self.driver.inputs.contains_key(*name))
            {
                return Err(Failure::new(Trouble::Absent, Cause::Unread(name.into())));
            }
            Box::pin(self.steady(&step, progress)).await?;
        }
        match command {
            Command::OpenStart { again } => {
                let route = innermost(&mut self.routes);
                if again {
                    route.loops.interrupt();
                    self.driver.return_to(&route.given);
                    (route.values, route.downloads) = Default::default();
                }
                route.opened_at = Instant::now();
                let url = url_with_inputs(&route.start_url, &self.driver.inputs);
                self.set_browser_up().await?;
                self.hold_pictures_from(0);
                progress
                    .bound(self.driver.open_page(&url, progress))
                    .await?;
            }
            Command::OpenPage(address) => drop(
                progress
                    .bound(self.driver.open_page(&address, progress))
                    .await?,
            ),
            Command::NewWindow => {
                self.driver.window = self.job.new_window(&self.driver.window.setup()).await?;
                for caller in self
                    .routes
                    .iter_mut()
                    .filter_map(|route| route.caller.as_mut())
                {
                    caller.window = self.driver.window.clone();
                }
            }
            Command::Skip(places) => {
                let (steps, record) = (
                    &self.machine.frame().route.steps,
                    &mut innermost(&mut self.routes).record,
                );
                if self.machine.frame().is_signing_in() {
                    progress.log("skipped, as the site is past its sign-in");
                }
                places.for_each(|at| {
                    record.report(
                        (at, &steps[at]),
                        StepState::Skipped,
                        None,
                        &self.driver,
                        progress,
                    )
                });
            }
            Command::EndBlock { ends_row } => self.end_block(ends_row, progress)?,
            Command::Return => {
                self.return_to_caller(progress);
                self.set_browser_up().await?;
            }
            Command::Rehearse => return Box::pin(self.rehearse(progress)).await,
            Command::Step => {
                self.note_write();
                self.check_handwork(progress)?;
                return Box::pin(self.do_step(progress)).await;
            }
            Command::Prove => return Box::pin(self.prove(progress)).await,
            Command::Reopen => return progress.bound(self.reopen(progress)).await,
            Command::Decide => return self.decide(progress).await,
            Command::NextRow { is_first } => {
                return Box::pin(self.next_row(is_first, progress)).await;
            }
            Command::Call => return self.call(),
            Command::CheckSignIn => return self.check_sign_in(progress).await,
            Command::SignIn => return self.sign_in(progress).await,
            Command::FindPlace => return progress.bound(self.find_place()).await.map(Event::Found),
            Command::TakenOver => return self.taken_over(progress).await,
            Command::AwaitResume => return self.await_resume().await,
            Command::Park | Command::End(_) => {}
        }
        Ok(Event::Done)
    }

    /// As the route wants it that the run is in.
    async fn set_browser_up(&self) -> Outcome<()> {
        let wanted = &self.machine.frames()[self.routes.len() - 1].route.browser;
        let setup = BrowserSetup {
            visible: self.driver.window.setup().visible,
            ..wanted.clone()
        };
        Ok(self.driver.window.set_up(&setup).await?)
    }

    /// For the page that opens next, on which the step at this place is the first.
    fn hold_pictures_from(&self, first: usize) {
        let is_looked_at = self.request.origin == Origin::Studio
            || self.job.shared.traces
            || self.job.status.lock().is_watched();
        self.driver.window.hold_next_pictures(
            !is_looked_at
                && !self.machine.is_signing_in()
                && self.machine.frame().route.passes_through(first),
        );
    }

    fn await_other_rows(
        &self,
        command: &Command,
    ) -> impl Future<Output = Outcome<Option<impl Send + use<>>>> + use<> {
        let stakes = match command {
            Command::Step => self
                .machine
                .frame()
                .step()
                .map(|step| self.machine.stakes_of(step)),
            Command::Rehearse
            | Command::OpenStart { .. }
            | Command::OpenPage(_)
            | Command::Decide
            | Command::NextRow { .. } => Some(Stakes::Reads),
            _ => None,
        };
        let (pace, run, has_written) = (
            self.request.pace.clone(),
            self.routes[0].record.id,
            // A proof is a part of the row that has written.
            self.has_written() || self.request.is_proof,
        );
        async move {
            let Some((pace, stakes)) = pace.zip(stakes) else {
                return Ok(None);
            };
            let turn = pace.take_turn(stakes, run, has_written).await;
            turn.map(Some)
                .ok_or_else(|| Failure::new(Trouble::Cancelled, Cause::GaveWay))
        }
    }

    /// While it still has its turn, so that no other row of its batch sends after it.
    fn warn_other_rows(&self, failure: &Failure) {
        let Some(pace) = &self.request.pace else {
            return;
        };
        // A page may have been refused its data before the step that misses it.
        let since = waymark_browser::now() - self.route().opened_at.elapsed().as_millis() as f64;
        let slowdown = slowdown(&self.driver.window.exchanges_since(since));
        if slowdown.is_some() || matches!(failure.trouble, Trouble::Site | Trouble::Person(_)) {
            pace.note_setback(self.routes[0].record.id, slowdown);
        }
    }

    /// Whether a person wants it to wait in front of the current step. If they asked for one step, this is that one.
    fn is_paused(&self) -> bool {
        let (id, steering) = (
            self.machine.frame().step().map(|step| step.id),
            *self.job.steering.borrow(),
        );
        let is_paused =
            steering == Steering::Pause || Some(steering) == id.map(Steering::PauseBefore);
        if is_paused || steering == Steering::OneStep {
            self.job.steer(Steering::Pause);
        }
        is_paused
    }

    async fn await_resume(&self) -> Outcome<Event> {
        self.job.status.lock().step = None;
        self.announce(RunState::Paused);
        let mut steering = self.job.steering.subscribe();
        let resumed = async {
            steering
                .wait_for(|steering| *steering != Steering::Pause)
                .await
                .is_ok()
        };
        self.job
            .cancellation()
            .run_until_cancelled(resumed)
            .await
            .ok_or_else(Failure::cancelled)?;
        self.announce(RunState::Running);
        Ok(Event::Resume(Vec::new()))
    }

    /// Goes on from where it is parked, with the repairs that have been approved since.
    pub async fn resume(&mut self) -> Reply {
        self.announce(RunState::Running);
        // A step that needs a secret tries again, and says what is wrong.
        let _ = self.driver.vault.reopen().await;
        let store = &self.job.shared.store;
        let is_approved = |id| {
            store
                .repair(id)
                .is_ok_and(|now| now.state == RepairState::Approved)
        };
        let approved = innermost(&mut self.routes)
            .withheld
            .extract_if(.., |repair| is_approved(repair.id));
        let approved = approved.map(|repair| repair.change).collect();
        self.drive(Event::Resume(approved)).await
    }

    /// Ends a parked run that nobody will take further. It keeps the cause for which it was parked.
    pub fn abandon(&mut self) -> Reply {
        let headline = match (self.step(), &self.failure) {
            (Ok(step), Some(failure)) => format!(
                "it was cancelled at {}",
                self.failure_in_words(&step, failure)
            ),
            _ => Cause::Cancelled.to_string(),
        };
        self.machine.on(Event::Cancel);
        self.store_end(ReplyBuilder::new(Status::Stopped, &headline), true)
    }
}
