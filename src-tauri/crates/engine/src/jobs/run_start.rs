//! How a run begins: what it may use, what it needs, and whether it may begin at all.

use std::sync::Arc;

use tracing::Instrument;
use waymark_api::{Event, Inputs, Repair, Reply, RunSummary, Values};
use waymark_route::ledger::Ledger;
use waymark_route::syntax::quote;
use waymark_route::template::url_with_inputs;
use waymark_route::{Route, Step};
use waymark_store::{NewRun, SavedRoute};

use super::job::{Job, Work};
use super::request::Request;
use super::run::Run;
use super::{Desk, reply};
use crate::Shared;
use crate::driver::{Driver, Failure, Outcome, Trouble};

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
pub(super) fn check_inputs(route: &Route, name: &str, inputs: &Inputs) -> Outcome<()> {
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

pub(super) fn password_inputs(route: &Route) -> Vec<&str> {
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
            .for_each(|(_, value)| *value = super::HIDDEN.into());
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
