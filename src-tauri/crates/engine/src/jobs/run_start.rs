//! How a run begins: what it may use, what it needs, and whether it may begin at all.

use std::sync::Arc;
use std::time::Instant;

use tracing::Instrument;
use waymark_api::{Event, Inputs, Repair, Reply, RunSummary, Values};
use waymark_browser::Window;
use waymark_route::ledger::Ledger;
use waymark_route::syntax::quote;
use waymark_route::template::with_inputs;
use waymark_route::{Action, InputKind, Route, Step};
use waymark_store::{NewRun, SavedRoute};

use super::job::{Job, Work};
use super::request::Request;
use super::run::Run;
use super::run_call::check_calls;
use super::{Desk, reply};
use crate::Shared;
use crate::driver::{Driver, Failure, Outcome, Trouble};

/// A run that is on record and has not yet touched the browser.
pub struct Begun {
    pub summary: RunSummary,
    saved: SavedRoute,
    inputs: Inputs,
    plan: Plan,
}

struct Plan {
    route: Route,
    used: Vec<i64>,
    withheld: Vec<Repair>,
}

impl Plan {
    fn of(shared: &Shared, saved: &SavedRoute) -> Outcome<Self> {
        let mut plan = Self {
            route: saved.route.clone(),
            used: Vec::new(),
            withheld: Vec::new(),
        };
        for repair in shared.store.pending_repairs(saved.id)? {
            if repair.change.usable_while_pending(saved.policy)
                && repair.change.apply(&mut plan.route)
            {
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
    let Some(saved) = &request.saved else {
        return Ok(None);
    };
    let mark = shared
        .store
        .risky_in_doubt(saved.id, &request.key.profile)?;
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

/// The run's inputs, once all that can be checked without a browser has been.
pub(super) fn prepare(
    shared: &Shared,
    saved: &SavedRoute,
    route: &Route,
    request: &Request,
) -> Result<Inputs, String> {
    route
        .check_blocks()
        .map_err(|(number, problem)| format!("step {number}: {problem}"))?;
    check_calls(&shared.store, route, &[saved.id])?;
    let route = Route {
        url: request.start_url().unwrap_or_default(),
        ..route.clone()
    };
    let inputs = route.resolve_inputs(&request.inputs, crate::today())?;
    let is_file = |name: &&String| {
        route
            .declared
            .iter()
            .any(|input| input.name == **name && input.kind == InputKind::File)
    };
    let uploaded = route.steps.iter().filter_map(|step| {
        if let Action::Upload { path } = &step.action {
            Some(path)
        } else {
            None
        }
    });
    let paths = uploaded
        .filter(|path| path.contains("{{"))
        .map(|path| with_inputs(path, &inputs))
        .filter(|path| !path.contains("{{"));
    for path in paths.chain(
        inputs
            .keys()
            .filter(is_file)
            .map(|name| inputs[name].clone()),
    ) {
        request.uploads.file(&shared.settings, &path)?;
    }
    Ok(inputs)
}

/// The problem with the route's name for "it".
fn said_of(route: &str, problem: &str) -> String {
    problem.strip_prefix("it ").map_or_else(
        || format!("{route}: {problem}"),
        |rest| format!("{route} {rest}"),
    )
}

pub(super) fn password_inputs(route: &Route) -> Vec<&str> {
    route
        .steps
        .iter()
        .filter(|step| step.types_password())
        .flat_map(Step::input_names)
        .collect()
}

impl Begun {
    pub fn record(desk: &Desk, job: &Job, request: &Request) -> Outcome<Self> {
        let saved = request
            .saved
            .clone()
            .ok_or_else(|| Failure::new(Trouble::Usage, "there is no route to run"))?;
        let plan = Plan::of(&desk.shared, &saved)?;
        let inputs = prepare(&desk.shared, &saved, &plan.route, request)
            .map_err(|problem| Failure::new(Trouble::Usage, said_of(&saved.name, &problem)))?;
        let mut shown = inputs.clone();
        shown
            .iter_mut()
            .filter(|(name, _)| password_inputs(&plan.route).contains(&name.as_str()))
            .for_each(|(_, value)| *value = super::HIDDEN.into());
        let run = NewRun {
            route_id: saved.id,
            version: saved.version,
            profile: &request.key.profile,
            origin: request.origin,
            inputs: &shown,
        };
        let summary = desk.shared.store.begin_run(run)?;
        if !request.is_inner {
            let mut face = job.face.lock();
            (face.run, face.route, face.task) = (
                Some(summary.id),
                Some(saved.name.clone()),
                saved.task.clone(),
            );
        }
        desk.shared.emit(Event::Run {
            run: summary.clone(),
        });
        Ok(Self {
            summary,
            saved,
            inputs,
            plan,
        })
    }

    pub async fn start(
        self,
        desk: &Arc<Desk>,
        job: &Arc<Job>,
        work: &mut Work,
        request: Request,
    ) -> Reply {
        // A ref from the last run must not come to mean an element of this one.
        let refs = work.driver().map_or(0, |driver| driver.viewer.refs.last());
        *work = Work::Nothing;
        let window = match desk.window_for(job).await {
            Ok(window) => window,
            Err(failure) => {
                return super::run_end::never_began(&desk.shared, &self.summary, &failure);
            }
        };
        let span = tracing::info_span!("run", id = self.summary.id, route = self.summary.route);
        let mut run = Box::new(self.into_run(desk, job, window, refs, request));
        let reply = run.start(desk, job).instrument(span).await;
        if run.may_have_signed_in() {
            desk.browsers.keep_logins().await;
        }
        *work = Work::Run(run);
        reply
    }

    pub(super) fn into_run(
        self,
        desk: &Desk,
        job: &Job,
        window: Window,
        last_ref: u32,
        request: Request,
    ) -> Run {
        let Self {
            summary,
            saved,
            inputs,
            plan:
                Plan {
                    route,
                    used,
                    withheld,
                },
        } = self;
        let mut driver = Driver::new(
            desk.shared.clone(),
            window,
            inputs.clone(),
            request.uploads.clone(),
        );
        driver.vault.set_environment(&request.environment);
        driver.viewer.refs = waymark_route::view::Refs::after(last_ref);
        password_inputs(&route)
            .iter()
            .filter_map(|name| inputs.get(*name))
            .for_each(|value| driver.vault.guard(value));
        (driver.followed, driver.background) = (inputs.clone(), route.background.clone());
        Run {
            id: summary.id,
            driver,
            ledger: Ledger::new(&saved.task),
            key: job.key.clone(),
            records: desk
                .shared
                .store
                .locator_records(saved.id)
                .unwrap_or_default(),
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
            is_repeatable: true,
            way_back: None,
            signed_in_at: Vec::new(),
            opened_at: Instant::now(),
            given: inputs,
            reopened: 0,
            loops: Vec::new(),
            interrupted: None,
            caller: None,
            request,
            rebuilt: None,
        }
    }
}
