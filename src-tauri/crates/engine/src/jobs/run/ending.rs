//! How a run ends or is parked: what is stored, and what its caller is told.

use waymark_api::{Event, Origin, Repair, RepairState, Reply, RunState, Status, StepState};
use waymark_route::check::Need;
use waymark_route::run::Ending;
use waymark_route::syntax::quote;
use waymark_route::template::with_inputs;
use waymark_route::words::clip;
use waymark_route::{BadData, Cause, Route, Stakes, Step, Trouble, is_rebuilt};
use waymark_store::RunEnd;

use super::runner::{Runner, innermost};
use crate::failure::Failure;
use crate::jobs::ledger;
use crate::jobs::reply::{self, ReplyBuilder};
use crate::pictures::Cut;
use crate::progress::Progress;

impl Runner {
    /// What a step's failure means for its route.
    pub(super) fn classify(&mut self, failure: Failure, progress: &Progress) -> Failure {
        let (store, id) = (
            &self.job.shared.store,
            self.machine.frame().step().map_or(0, |step| step.id),
        );
        let is_awaited = |repair: &&Repair| {
            repair.change.before.id == id
                && store
                    .repair(repair.id)
                    .is_ok_and(|now| now.state == RepairState::Pending)
        };
        let awaited = self
            .route()
            .withheld
            .iter()
            .rfind(is_awaited)
            .map(|repair| repair.id);
        let other = match (failure.trouble, awaited) {
            (Trouble::Missing | Trouble::Absent | Trouble::Unmet, Some(id))
                if progress.sent().is_none() =>
            {
                Some(Failure::new(Trouble::Approval, Cause::NeedsApproval(id)))
            }
            (Trouble::Missing, _) if self.is_a_fair_try() => self.count_as_broken(id),
            _ => None,
        };
        if other.is_some() {
            innermost(&mut self.routes).record.remarks.clear();
        }
        other.unwrap_or(failure.misuse_as(Trouble::Unmet))
    }

    /// A proof may well find nothing, and a rehearsal is repeated with nobody there to repair it.
    fn is_a_fair_try(&self) -> bool {
        !self.request.is_proof && !self.request.rehearse && !self.machine.is_astray()
    }

    /// Counts a step that needs someone's repair. If that makes more than half, the route is retired, unless a
    /// person is there to go on repairing it.
    fn count_as_broken(&mut self, step_id: u32) -> Option<Failure> {
        let is_attended =
            self.request.origin == Origin::Studio || self.job.status.lock().is_watched();
        let (shared, frame, route) = (
            &self.job.shared,
            self.machine.frame(),
            innermost(&mut self.routes),
        );
        route.needed_help = true;
        shared.store.add_broken_step(route.saved.id, step_id).ok()?;
        let (broken, steps) = (
            shared.store.broken_steps(route.saved.id).ok()?.len(),
            route.saved.route.steps.len(),
        );
        (is_rebuilt(steps, broken) && !is_attended)
            .then(|| shared.store.retire_route(route.saved.id))?
            .ok()?;
        [Event::Routes, Event::Repairs]
            .into_iter()
            .for_each(|event| shared.emit(event));
        let written_to = frame.has_written().then_some(frame.at());
        Some(Failure::new(
            Trouble::Retired,
            Cause::Rebuilt {
                route: route.saved.name.clone(),
                broken,
                steps,
                written_to,
            },
        ))
    }

    /// If it has just retired the route that was asked for: that route, and why.
    pub fn take_retired(&mut self) -> Option<(waymark_store::SavedRoute, String)> {
        let failure = self
            .failure
            .take_if(|failure| failure.trouble == Trouble::Retired && self.routes.len() == 1)?;
        Some((self.route().saved.clone(), failure.sentence()))
    }

    /// `failed` is the step that has just failed, if one has.
    pub(super) async fn end(&mut self, ending: Ending, failed: Option<&Progress>) -> Reply {
        let failure = self.failure.clone().unwrap_or_else(|| {
            Failure::system("Waymark lost its place in the run. Please report that")
        });
        let reply = match (ending, self.step()) {
            (Ending::Done, _) => self.finish(),
            (Ending::Dry, Ok(step)) => self.end_rehearsal(&step),
            (Ending::Proved, _) => {
                let reply = self.what_is_left();
                self.store_end(reply, true)
            }
            _ if failed.is_some() => self.park(failed).await,
            _ => self.store_end(
                ReplyBuilder::new(failure.status(), &failure.sentence()),
                true,
            ),
        };
        if self.machine.frame().sign_in().length > 0 || self.machine.frame().has_signed_in() {
            self.job.windows.browsers.keep_logins().await;
        }
        reply
    }

    /// Ends a run that would wait for a person who is not going to come.
    pub fn stop_waiting(&mut self) {
        let cause = self
            .failure
            .as_ref()
            .map(Failure::sentence)
            .unwrap_or_default();
        self.store_end(ReplyBuilder::new(Status::Stopped, &cause), true);
    }

    /// The innermost route has come to its end.
    pub(super) fn finish(&mut self) -> Reply {
        // It was not the job, and so speaks for no repair and leaves no window.
        if self.request.rehearse {
            self.keep_learned();
            return self.store_end(ReplyBuilder::new(Status::Done, ""), false);
        }
        let (job, is_asked_for) = (
            self.job.clone(),
            self.routes.len() == 1 && !self.request.is_inner,
        );
        let (store, route) = (&job.shared.store, innermost(&mut self.routes));
        if !route.needed_help {
            let _ = store.clear_broken_steps(route.saved.id);
        }
        if !route.needed_help && !route.used.is_empty() {
            let approved = store
                .count_clean_run(route.saved.id, &route.used)
                .unwrap_or_default();
            route.record.remarks.extend(
                approved.iter().map(|repair| {
                    format!("repair {} is approved, after three clean runs", repair.id)
                }),
            );
            [Event::Repairs, Event::Routes]
                .into_iter()
                .for_each(|event| job.shared.emit(event));
        }
        if (route.needed_help || !route.used.is_empty()) && !self.request.is_inner {
            ledger::forget(&job.shared, &job.key);
        }
        self.keep_learned();
        if is_asked_for
            && self.has_written()
            && matches!(self.request.origin, Origin::Agent | Origin::Cli)
        {
            let _ = store.hold_result(self.request.digest(), self.route().record.id);
        }
        let frame = self.machine.frame();
        self.note_sign_in(true, frame.is_sign_in() || frame.sign_in().length > 0);
        job.status.lock().is_reusable = is_asked_for && !self.request.dry_run;
        self.store_end(ReplyBuilder::new(Status::Done, ""), false)
    }

    /// Only a run that has come as far as it may shows that what it saw of written steps is how the job goes.
    pub(super) fn keep_learned(&mut self) {
        let saved = &self.route().saved;
        if self.request.trial.is_some() {
            return self.keep_steadied();
        }
        let has_sketches = saved.route.steps.iter().any(|step| step.sketch.is_some());
        if !has_sketches && (!self.route().has_gained || self.route().needed_help) {
            return;
        }
        let mut route = Route {
            background: self.driver.background.clone(),
            ..self.machine.frame().route.clone()
        };
        for step in &mut route.steps {
            step.forget_polls(&route.background);
            step.map_seen(&|text| self.driver.vault.hide(text));
        }
        match self
            .job
            .shared
            .store
            .save_first_run(saved, &route, self.request.rehearse)
        {
            Ok(new) if new.version == saved.version || !has_sketches => {}
            Ok(new) => self.remark(format!(
                "its checks were learned, and saved as version {}",
                new.version
            )),
            Err(error) => self.remark(format!("what it learned could not be saved: {error}")),
        }
        self.job.shared.emit(Event::Routes);
    }

    pub(super) fn step_in_words(&self, step: &Step) -> String {
        let intent = quote(&clip(&with_inputs(&step.intent, &self.driver.inputs), 120));
        format!(
            "step {} of {} {intent}",
            self.at() + 1,
            self.machine.frame().route.steps.len()
        )
    }

    pub(super) fn failure_in_words(&self, step: &Step, failure: &Failure) -> String {
        let route = self.route();
        let within = if self.routes.len() > 1 || self.request.is_inner {
            format!("in {}, ", route.saved.name)
        } else {
            String::new()
        };
        format!(
            "{within}{}{}: {}",
            self.step_in_words(step),
            route.loops.in_words(),
            failure.sentence()
        )
    }

    /// Says which step has failed, and what can be done about it.
    pub(super) async fn park(&mut self, failed: Option<&Progress>) -> Reply {
        let (Ok(step), Some(failure), Some(halt)) =
            (self.step(), self.failure.clone(), self.machine.halt())
        else {
            return reply::error("the run has ended");
        };
        if let Some(progress) = failed {
            let (at, record) = (self.at(), &mut innermost(&mut self.routes).record);
            record.report(
                (at, &step),
                StepState::Failed,
                Some(&failure),
                &self.driver,
                progress,
            );
            if failure.trouble != Trouble::Cancelled {
                record
                    .add_picture(step.id, Cut::Whole, &mut self.driver, progress)
                    .await;
            }
            self.note_need(failure.trouble);
        }
        let status = failure.status();
        if failure.trouble == Trouble::Retired {
            return self.store_end(ReplyBuilder::new(status, &failure.sentence()), true);
        }
        let mut reply = ReplyBuilder::new(status, &self.failure_in_words(&step, &failure));
        let ran = match self.at() {
            0 => "no step ran before it".into(),
            1 => "step 1 ran".into(),
            count => format!("steps 1-{count} ran"),
        };
        let sent = if halt.is_in_doubt() {
            format!(
                "; step {} was sent, and may have taken effect",
                self.at() + 1
            )
        } else {
            String::new()
        };
        reply.say(format!("run {}: {ran}{sent}", self.routes[0].record.id));
        if status == Status::Broken {
            reply.say(format!("the step: {}", clip(&step.line(), 200)));
            reply.say(self.reader().nearest(&failure.nearest).await);
            reply.say(self.note_break(&step, &failure));
        }
        let how = match self.request.origin {
            Origin::Cli => format!("waymark run {} --steps -", self.routes[0].saved.name),
            _ => "steps".into(),
        };
        reply.say(match (status, failure.trouble) {
            _ if self.machine.mode().sends_nothing() && status == Status::Broken && failure.trouble != Trouble::Absent => "Run the route itself to repair it".into(),
            _ if reply::needs_confirming(&failure) => format!("Only if that write is what the job wants, send the line confirm and then the step ({how})"),
            (_, Trouble::Absent) => "What it wants is not there. Do not pick another in its place unless that is the job".into(),
            (Status::Broken, _) if halt.sent.is_none_or(|sent| sent == Stakes::Reads) && self.bad_data().is_some() => "The value was turned down. The route needs no repair: run it with another".into(),
            (Status::Broken, _) if halt.sent.is_some() => {
                format!("If it did work, send an expect that shows so ({how}). Another action in its place may send it again")
            }
            (Status::Broken, _) => format!("Send one line in its place ({how}), or insert STEP, or drop; the run then goes on"),
            (_, Trouble::Person(_)) if self.request.rehearse => "A rehearsal waits for nobody. Sign the profile in with waymark login, and rehearse again".into(),
            (_, Trouble::Person(_)) => {
                "A person can deal with that in the studio's live view, and the run then goes on. Call again for its result".into()
            }
            _ => reply::advice(&failure).into(),
        });
        self.store_end(reply, true)
    }

    pub(super) fn bad_data(&self) -> Option<BadData> {
        let (failure, step) = (self.failure.as_ref()?, self.machine.frame().step()?);
        let follows_an_input =
            !step.action.asserts() && self.driver.inputs.keys().any(|name| step.depends_on(name));
        BadData::of(failure.trouble, &failure.cause, follows_an_input)
    }

    fn note_need(&self, trouble: Trouble) {
        let fact = match trouble {
            Trouble::Person(Need::SignIn) => "needs a sign-in",
            Trouble::Person(Need::Code) => "sends a code",
            Trouble::Person(Need::Captcha) => "may show a captcha",
            _ => return,
        };
        if self
            .job
            .shared
            .store
            .add_site_fact(&self.route().saved.site, fact)
            .unwrap_or(false)
        {
            self.job.shared.emit(Event::Sites);
        }
    }

    /// Stores the end of the innermost route, or with `ends_all` of every one.
    pub(super) fn store_end(&mut self, mut reply: ReplyBuilder, ends_all: bool) -> Reply {
        let state = match reply.status {
            Status::Done => RunState::Done,
            Status::Ok => RunState::Rehearsed,
            Status::Broken => RunState::Broken,
            Status::Waiting => RunState::Waiting,
            _ => RunState::Stopped,
        };
        let cause = ends_all.then(|| self.driver.vault.mask(&reply.headline));
        let setback = self
            .setback()
            .filter(|_| !matches!(state, RunState::Done | RunState::Rehearsed));
        reply.lines.splice(
            ..0,
            std::mem::take(&mut innermost(&mut self.routes).record.remarks),
        );
        let first = if ends_all { 0 } else { self.routes.len() - 1 };
        let outermost = &self.routes[first];
        reply.values = outermost
            .loops
            .values_so_far()
            .unwrap_or_else(|| outermost.values.clone());
        let reply = Reply {
            route: Some(outermost.saved.name.clone()),
            run: Some(outermost.record.id),
            bad_data: setback.as_ref().and_then(|setback| setback.bad_data),
            ..reply.finish(Some(&self.driver))
        };
        tracing::info!(?state, cause);
        for route in self.routes[first..].iter_mut().rev() {
            // Other runs need not wait for a person.
            route.sign_in_lock.take_if(|_| ends_all);
            let (steps, trials) = Default::default();
            let (cause, values, downloads) =
                (cause.clone(), reply.values.clone(), route.downloads.clone());
            route.record.store_end(RunEnd {
                state,
                cause,
                setback: setback.clone(),
                caveats: route.record.caveats.clone(),
                values,
                downloads,
                reply: reply.text.clone(),
                steps,
                trials,
            });
        }
        if first == 0 {
            self.hand_over(&reply);
        }
        reply
    }
}
