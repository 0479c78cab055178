//! One run of a saved route, from step to step.

use std::sync::Arc;

use tracing::Instrument;
use waymark_api::{Author, Event, Inputs, Origin, Repair, Reply, RunState, RunSummary, StepOutcome, StepState, Values};
use waymark_route::ledger::Ledger;
use waymark_route::syntax::quote;
use waymark_route::template::url_with_inputs;
use waymark_route::{Action, LocatorRecord, Policy, RepairKind, Route, Step};
use waymark_store::{LocatorTrial, NewRepair, NewRun, SavedRoute};

use super::Desk;
use super::job::{Job, Key, Steering, Work};
use super::reply::{self, add_download};
use super::request::Request;
use crate::Shared;
use crate::driver::{Driver, Failure, Mend, Outcome, Passed, Progress, Terms, Trouble};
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
    records: Vec<LocatorRecord>,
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
    /// The call that began it, kept to learn the task anew if the site turns out to be rebuilt.
    pub(super) request: Option<Request>,
    pub(super) rebuilt: Option<String>,
    pub(super) ledger: Ledger,
    pub(super) key: Key,
}

/// A run that is on record and has not yet touched the browser.
pub struct Begun {
    pub summary: RunSummary,
    saved: SavedRoute,
    plan: Plan,
}

struct Plan {
    route: Route,
    used: Vec<i64>,
    withheld: Vec<Repair>,
}

impl Plan {
    fn of(shared: &Shared, saved: &SavedRoute) -> Outcome<Self> {
        let mut plan = Self { route: saved.route.clone(), used: Vec::new(), withheld: Vec::new() };
        for repair in shared.store.pending_repairs(saved.id)? {
            if repair.change.usable_while_pending(saved.policy) && repair.change.apply(&mut plan.route) {
                plan.used.push(repair.id);
            } else {
                plan.withheld.push(repair);
            }
        }
        Ok(plan)
    }
}

/// Why the route must not simply be run again.
pub fn doubt(shared: &Shared, request: &Request) -> waymark_api::Result<Option<String>> {
    let Some(saved) = &request.saved else { return Ok(None) };
    let mark = shared.store.risky_in_doubt(saved.id, &request.key.profile)?;
    Ok(mark.map(|mark| {
        format!(
            "Run {} did not finish, and its step {} {} was sent and may have taken effect.",
            mark.run,
            mark.number,
            quote(&mark.intent)
        )
    }))
}

pub async fn start(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
    match Begun::record(desk, job, &request) {
        Ok(begun) => begun.start(desk, job, work, request).await,
        Err(failure) => reply::plain(failure.trouble.into(), &failure.cause),
    }
}

/// An input that the route has no use for would be ignored, and the caller would not know.
fn check_inputs(route: &Route, name: &str, inputs: &Inputs) -> Outcome<()> {
    let needed = route.inputs();
    let takes = if needed.is_empty() { "none".into() } else { needed.join(", ") };
    let missing = needed
        .iter()
        .find(|name| !inputs.contains_key(*name))
        .map(|missing| format!("{name} needs the input {missing}. It takes: {takes}"));
    let unknown = inputs
        .keys()
        .find(|name| !needed.contains(name))
        .map(|unknown| format!("{name} has no input {unknown}. It takes: {takes}"));
    missing.or(unknown).map_or(Ok(()), |problem| Err(Failure::new(Trouble::Usage, problem)))
}

fn password_inputs(route: &Route) -> Vec<&str> {
    route.steps.iter().filter(|step| step.types_password()).flat_map(Step::input_names).collect()
}

impl Begun {
    pub fn record(desk: &Desk, job: &Job, request: &Request) -> Outcome<Self> {
        let saved = request.saved.clone().ok_or_else(|| Failure::new(Trouble::Usage, "there is no route to run"))?;
        let plan = Plan::of(&desk.shared, &saved)?;
        check_inputs(
            &Route { url: request.start_url().unwrap_or_default(), ..plan.route.clone() },
            &saved.name,
            &request.inputs,
        )?;
        let mut inputs = request.inputs.clone();
        inputs
            .iter_mut()
            .filter(|(name, _)| password_inputs(&plan.route).contains(&name.as_str()))
            .for_each(|(_, value)| *value = "•••".into());
        let run = NewRun {
            route_id: saved.id,
            version: saved.version,
            profile: &request.key.profile,
            origin: request.origin,
            inputs: &inputs,
        };
        let summary = desk.shared.store.begin_run(run)?;
        let mut face = job.face.lock();
        (face.run, face.route, face.task) = (Some(summary.id), Some(saved.name.clone()), saved.task.clone());
        desk.shared.emit(Event::Run { run: summary.clone() });
        Ok(Self { summary, saved, plan })
    }

    pub async fn start(self, desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
        let Self { summary, saved, plan: Plan { route, used, withheld } } = self;
        // A ref from the last run must not come to mean an element of this one.
        let refs = work.driver().map_or(0, |driver| driver.viewer.refs.last());
        *work = Work::Nothing;
        let window = match desk.window_for(job).await {
            Ok(window) => window,
            Err(failure) => return super::run_end::never_began(&desk.shared, &summary, &failure),
        };
        let url = url_with_inputs(&request.start_url().unwrap_or_default(), &request.inputs);
        let mut driver = Driver::new(desk.shared.clone(), window, request.inputs.clone(), request.uploads.clone());
        driver.viewer.refs = waymark_route::view::Refs::after(refs);
        (driver.followed, driver.background) = (request.inputs.clone(), route.background.clone());
        password_inputs(&route)
            .iter()
            .filter_map(|name| request.inputs.get(*name))
            .for_each(|value| driver.vault.guard(value));
        let mut run = Box::new(Run {
            id: summary.id,
            driver,
            ledger: Ledger::new(&saved.task),
            key: job.key.clone(),
            records: desk.shared.store.locator_records(saved.id).unwrap_or_default(),
            saved,
            origin: request.origin,
            route,
            used,
            withheld,
            at: 0,
            halt: None,
            values: Values::new(),
            downloads: Vec::new(),
            outcomes: Vec::new(),
            trials: Vec::new(),
            remarks: Vec::new(),
            needed_help: false,
            has_committed: false,
            request: Some(request),
            rebuilt: None,
        });
        let span = tracing::info_span!("run", id = summary.id, route = summary.route);
        let going = async {
            match run.open(desk, job, &url).await {
                Ok(()) => run.go_on(desk, job).await,
                Err(failure) => run.stop(desk, &failure),
            }
        };
        let reply = going.instrument(span).await;
        *work = Work::Run(run);
        reply
    }
}

impl Run {
    pub fn is_parked(&self) -> bool {
        self.halt.is_some()
    }

    /// It waited for a person half way, and the same call again is to take it further.
    pub fn waits_to_go_on(&self, request: &Request) -> bool {
        let waits = self.halt.as_ref().is_some_and(|halt| halt.failure.trouble == Trouble::Person && !halt.sent);
        waits && self.has_committed && request.inputs == self.driver.inputs && self.driver.window.is_alive()
    }

    pub fn take_rebuild(&mut self) -> Option<(Request, String)> {
        let why = self.rebuilt.take()?;
        self.request.take().map(|request| {
            (Request { retired: Some(self.saved.clone()), saved: None, lines: Vec::new(), save: false, ..request }, why)
        })
    }

    async fn open(&mut self, desk: &Desk, job: &Job, url: &str) -> Outcome<()> {
        let progress = job.begin_step(desk.shared.settings.step_timeout());
        progress.bound(self.driver.open_page(url, &progress)).await?;
        self.skip_sign_in(desk, job).await
    }

    async fn skip_sign_in(&mut self, desk: &Desk, job: &Job) -> Outcome<()> {
        let Some(length) = self.route.sign_in_length().filter(|length| self.at < *length) else { return Ok(()) };
        let (progress, (sign_in, rest)) =
            (job.begin_step(desk.shared.settings.step_timeout()), self.route.steps.split_at(length));
        if !progress.bound(self.driver.is_past(&sign_in[self.at..], rest, &progress)).await? {
            return Ok(());
        }
        if sign_in.iter().any(|step| step.input_names().next().is_some()) {
            let cause = "the profile is signed in already, perhaps as someone other than the inputs say. Use one profile for each account, and a route that does not sign in";
            return Err(Failure::new(Trouble::Site, cause));
        }
        progress.log("skipped, as the site is past its sign-in");
        while self.at < length {
            self.report(desk, StepState::Skipped, &progress, None);
            self.at += 1;
        }
        Ok(())
    }

    /// Goes on from where it is parked, with the repairs that have been approved since.
    pub async fn resume(&mut self, desk: &Desk, job: &Job) -> Reply {
        let Some(halt) = self.halt.take() else { return reply::error("the run has ended") };
        if halt.sent && halt.failure.trouble != Trouble::Person {
            return self.park(desk, halt).await;
        }
        self.announce(desk, RunState::Running);
        let is_approved = |repair: &Repair| {
            desk.shared.store.repair(repair.id).is_ok_and(|now| now.state == waymark_api::RepairState::Approved)
        };
        let step_id = self.route.steps.get(self.at).map(|step| step.id);
        for repair in self.withheld.extract_if(.., |repair| is_approved(repair)).collect::<Vec<_>>() {
            let is_ahead = self.route.steps[self.at..].iter().any(|step| step.id == repair.change.before.id);
            let _ = is_ahead && repair.change.apply(&mut self.route);
        }
        // The site asked for a person after the step was sent, and the person has taken it from there.
        if halt.sent && self.route.steps.get(self.at).is_some_and(|step| Some(step.id) == step_id) {
            if self.route.sign_in_length().is_none_or(|length| self.at >= length) {
                return self.park(desk, halt).await;
            }
            self.at += 1;
        }
        match self.skip_sign_in(desk, job).await {
            Ok(()) => self.go_on(desk, job).await,
            Err(failure) => self.park(desk, Halt { failure, sent: false }).await,
        }
    }

    pub(super) async fn go_on(&mut self, desk: &Desk, job: &Job) -> Reply {
        while let Some(step) = self.route.steps.get(self.at).cloned() {
            // A person may have signed in while they had the page.
            if self.hold(desk, job, step.id).await {
                let at = self.at;
                if self.skip_sign_in(desk, job).await.is_ok() && self.at > at {
                    continue;
                }
            }
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            self.report(desk, StepState::Running, &progress, None);
            let span = tracing::info_span!("step", number = self.at + 1);
            let outcome = self.replay(desk, &step, &progress).instrument(span).await;
            if let Err(failure) = self.take_in(desk, job, &step, outcome, &progress).await {
                return self.fail(desk, failure, &progress).await;
            }
        }
        self.finish(desk, job)
    }

    /// Waits for as long as a person has paused the run, and returns whether they had.
    async fn hold(&self, desk: &Desk, job: &Job, step_id: u32) -> bool {
        let holds = |steering: &Steering| *steering == Steering::Pause || *steering == Steering::PauseBefore(step_id);
        let is_held = holds(&job.steering.borrow());
        if is_held {
            job.steer(Steering::Pause);
            job.face.lock().step = None;
            self.announce(desk, RunState::Paused);
            let mut steering = job.steering.subscribe();
            job.cancellation()
                .run_until_cancelled(async { steering.wait_for(|steering| !holds(steering)).await.is_ok() })
                .await;
            self.announce(desk, RunState::Running);
        }
        job.steering.send_if_modified(|steering| {
            *steering == Steering::OneStep && std::mem::replace(steering, Steering::Pause) != Steering::Pause
        });
        is_held
    }

    pub(super) fn announce(&self, desk: &Desk, state: RunState) {
        if let Ok(run) = desk.shared.store.set_run_state(self.id, state) {
            desk.shared.emit(Event::Run { run });
        }
    }

    /// That a risky step is about to be sent is on disk before it is sent.
    pub(super) fn mark(shared: &Shared, run: i64, at: usize, step: &Step) -> Outcome<()> {
        if step.risky { Ok(shared.store.mark_risky(run, at as u32 + 1, &step.intent)?) } else { Ok(()) }
    }

    async fn replay(&mut self, desk: &Desk, step: &Step, progress: &Progress) -> Outcome<Passed> {
        let (store, route_id, run, at) = (&desk.shared.store, self.saved.id, self.id, self.at);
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
            before_sending: &|| Self::mark(&desk.shared, run, at, step),
        };
        progress.bound(self.driver.replay(step, &terms, progress)).await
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
            self.propose(desk, mend, Author::Waymark, check_result.clone()).await?;
        }
        if passed.withheld {
            return Err(Failure::new(Trouble::Missing, "its control has changed"));
        }
        self.trials.extend(passed.trials);
        let state = if passed.skipped {
            StepState::Skipped
        } else if mended {
            StepState::Healed
        } else {
            StepState::Passed
        };
        self.advance(desk, job, step, passed.value, state, progress).await;
        Ok(())
    }

    pub(super) async fn advance(
        &mut self,
        desk: &Desk,
        job: &Job,
        step: &Step,
        value: Option<String>,
        state: StepState,
        progress: &Progress,
    ) {
        match (&step.action, value) {
            (Action::Read { name }, Some(value)) => drop(self.values.insert(name.clone(), value.into())),
            (_, Some(path)) => self.downloads.push(add_download(&mut self.values, path)),
            _ => {}
        }
        let signs_in = self.route.sign_in_length().is_some_and(|length| self.at < length);
        self.has_committed |= progress.was_sent() && (step.risky || step.writes() && !signs_in);
        let is_watched = self.origin == Origin::Studio || job.face.lock().is_watched();
        let at = self.report(desk, state, progress, None);
        if is_watched && state != StepState::Skipped {
            self.add_picture(desk, at, Cut::Thumbnail, progress).await;
        }
        self.at += 1;
    }

    pub(super) async fn add_picture(&mut self, desk: &Desk, outcome: usize, cut: Cut, progress: &Progress) {
        let Some(shot) = Shot::take(&self.driver.window, &self.driver.vault, progress.control().as_ref()).await else {
            return;
        };
        self.outcomes[outcome].picture =
            shot.develop(cut).await.and_then(|jpeg| desk.shared.store.add_picture(&jpeg).ok());
        self.emit_step(desk, outcome);
    }

    /// Records a repair as pending, unless the very same one is pending already.
    pub(super) async fn propose(
        &mut self,
        desk: &Desk,
        mend: Mend,
        author: Author,
        check_result: Option<String>,
    ) -> Outcome<waymark_route::Change> {
        let (store, Mend { mut change, reason, agrees, differs, picture }) = (&desk.shared.store, mend);
        let gist = |change: &waymark_route::Change| {
            (change.kind, change.before.id, change.after.as_ref().map(|step| (step.line(), step.check.clone())))
        };
        if author == Author::Waymark
            && store.pending_repairs(self.saved.id)?.iter().any(|pending| gist(&pending.change) == gist(&change))
        {
            return Ok(change);
        }
        if let Some(step) = change.after.as_mut().filter(|step| step.id == 0) {
            step.id = store.next_step_id(self.saved.id)?;
        }
        let after_picture = match picture {
            Some(shot) => shot.develop(Cut::AroundControl).await.and_then(|jpeg| store.add_picture(&jpeg).ok()),
            None => None,
        };
        let mask = |texts: Vec<String>| texts.iter().map(|text| self.driver.vault.mask(text)).collect();
        let (reason, agrees, differs) = (self.driver.vault.mask(&reason), mask(agrees), mask(differs));
        let repair = store.add_repair(NewRepair {
            route_id: self.saved.id,
            change,
            reason,
            agrees,
            differs,
            author,
            check_result,
            after_picture,
            run: Some(self.id),
        })?;
        let verb = match (author, repair.change.kind) {
            (Author::Waymark, RepairKind::Check) => "got a new check",
            (Author::Waymark, _) => "healed",
            _ => "repaired",
        };
        self.remarks.push(format!("step {} {verb}: repair {} is pending", self.at + 1, repair.id));
        let change = repair.change.clone();
        if repair.check_result.is_none() && author == Author::Waymark {
            self.withheld.push(repair);
        }
        [Event::Repairs, Event::Routes].into_iter().for_each(|event| desk.shared.emit(event));
        Ok(change)
    }

    /// Notes how the current step stands, and returns the place of that note.
    pub(super) fn report(
        &mut self,
        desk: &Desk,
        state: StepState,
        progress: &Progress,
        failure: Option<&Failure>,
    ) -> usize {
        let (step, vault) = (&self.route.steps[self.at], &self.driver.vault);
        let outcome = StepOutcome {
            step_id: step.id,
            number: self.at as u32 + 1,
            intent: waymark_route::template::with_inputs(&vault.mask(&step.intent), &self.driver.inputs),
            state,
            took_ms: progress.elapsed().as_millis() as u64,
            log: progress.lines().iter().map(|line| vault.mask(line)).collect(),
            expected: failure.and_then(|failure| failure.expected.as_deref()).map(|text| vault.mask(text)),
            seen: failure.map(|failure| vault.mask(&failure.cause)),
            picture: None,
        };
        if state != StepState::Running {
            tracing::info!(number = outcome.number, ?state, took_ms = outcome.took_ms, log = ?outcome.log, seen = outcome.seen);
        }
        self.outcomes.retain(|earlier| earlier.step_id != outcome.step_id);
        self.outcomes.push(outcome);
        self.emit_step(desk, self.outcomes.len() - 1);
        self.outcomes.len() - 1
    }

    fn emit_step(&self, desk: &Desk, outcome: usize) {
        let (task, outcome) = (self.saved.task.clone(), self.outcomes[outcome].clone());
        desk.shared.emit(Event::Step { run: Some(self.id), task, of: self.route.steps.len() as u32, outcome });
    }
}

/// What a check that held has seen, in words.
pub(super) fn held(step: &Step) -> String {
    match step.check.iter().map(ToString::to_string).collect::<Vec<_>>() {
        effects if effects.is_empty() => "It was done; the step has no check.".into(),
        effects => format!("It held: {}.", effects.join("; ")),
    }
}
