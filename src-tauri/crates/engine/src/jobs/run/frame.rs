//! What the engine holds for one route of a run. A called route, or the site's sign-in route, has a record,
//! repairs and values of its own, and works in its caller's window.

use std::time::Instant;

use tokio::sync::OwnedMutexGuard;
use waymark_api::{Event, Inputs, Repair, RunState, RunSummary, Values};
use waymark_route::ledger::Ledger;
use waymark_route::template::with_inputs;
use waymark_route::{Action, InputKind, LocatorRecord, Route, Step};
use waymark_store::{NewRun, SavedRoute, SentWrite};

use super::loops::Loops;
use super::record::RunRecord;
use crate::driver::Driver;
use crate::failure::{Failure, Outcome};
use crate::file_access::FileAccess;
use crate::jobs::called::check_calls;
use crate::jobs::context::JobContext;
use crate::jobs::request::Request;
use crate::shared::Shared;

/// Stands in a record for an input that is typed into a password field.
pub const HIDDEN: &str = "•••";

#[derive(Clone)]
pub struct ProvedWrite {
    pub step: Step,
    /// The page that it was sent from.
    pub address: String,
    /// A sentence that names the step and its proof.
    pub in_words: String,
}

pub struct RouteRun {
    pub saved: SavedRoute,
    pub record: RunRecord,
    /// Its inputs, without what its steps have read.
    pub given: Inputs,
    pub start_url: String,
    /// The pending repairs that its policy lets it use, and the others.
    pub used: Vec<i64>,
    pub withheld: Vec<Repair>,
    pub needed_help: bool,
    /// One of its steps has gained a contract.
    pub has_gained: bool,
    pub locators: Vec<LocatorRecord>,
    pub values: Values,
    /// The names in `values` that are paths of files.
    pub downloads: Vec<String>,
    pub loops: Loops,
    pub ledger: Ledger,
    pub opened_at: Instant,
    /// The driver of the route that it goes within.
    pub caller: Option<Box<Driver>>,
    /// Held by the site's sign-in route.
    pub sign_in_lock: Option<OwnedMutexGuard<Option<Instant>>>,
    /// What is stored with its marks if the current step writes.
    pub write: Option<SentWrite>,
}

impl RouteRun {
    /// Puts the run on record. Returns the route with the repairs that it uses.
    pub fn begin(job: &JobContext, request: &Request) -> Outcome<(Self, Route, RunSummary)> {
        let (store, saved) = (
            &job.shared.store,
            request
                .saved
                .clone()
                .ok_or_else(|| Failure::misuse("there is no route to run"))?,
        );
        let mut route = saved.route.clone();
        let (used, withheld): (Vec<_>, Vec<_>) = store
            .pending_repairs(saved.id)?
            .into_iter()
            .partition(|repair| repair.is_usable(saved.policy) && repair.change.apply(&mut route));
        let given = prepare(&job.shared, &saved, &route, request).map_err(Failure::misuse)?;
        let inputs = &without_passwords(&route, &given);
        let summary = match request.takes_up {
            Some(run) => store.set_run_state(run, RunState::Running)?,
            None => store.begin_run(NewRun {
                route_id: saved.id,
                version: saved.version,
                profile: &job.key.profile,
                origin: request.origin,
                inputs,
            })?,
        };
        job.shared.emit(Event::Run {
            run: summary.clone(),
        });
        let mut run = Self {
            record: RunRecord::new(
                job.shared.clone(),
                summary.id,
                &saved.task,
                route.steps.len(),
            ),
            given,
            start_url: request.start_url().unwrap_or_default(),
            used: used.iter().map(|repair| repair.id).collect(),
            withheld,
            needed_help: false,
            has_gained: false,
            locators: store.locator_records(saved.id).unwrap_or_default(),
            values: Values::new(),
            downloads: Vec::new(),
            loops: Loops::default(),
            ledger: Ledger::new(&saved.task),
            opened_at: Instant::now(),
            caller: None,
            sign_in_lock: None,
            write: None,
            saved,
        };
        if let Some(id) = request.takes_up {
            run.record.outcomes = store.run(id)?.steps;
        }
        Ok((run, route, summary))
    }

    pub fn driver(
        &self,
        job: &JobContext,
        route: &Route,
        window: waymark_browser::Window,
        last_ref: u32,
        request: &Request,
    ) -> Driver {
        let mut driver = Driver::new(
            job.shared.clone(),
            window,
            self.given.clone(),
            FileAccess {
                saves_nothing: request.dry_run,
                ..request.files.clone()
            },
        );
        driver.vault.set_environment(&request.environment);
        driver.viewer.refs = waymark_route::view::Refs::after(last_ref);
        password_inputs(route)
            .iter()
            .filter_map(|name| self.given.get(*name))
            .for_each(|value| driver.vault.guard(value));
        (driver.followed, driver.background) = (self.given.clone(), route.background.clone());
        driver
    }
}

/// The run's inputs, once all that can be checked without a browser has been.
pub fn prepare(
    shared: &Shared,
    saved: &SavedRoute,
    route: &Route,
    request: &Request,
) -> Result<Inputs, String> {
    let name = &saved.name;
    route
        .check_blocks()
        .map_err(|(number, problem)| format!("{name}: step {number}: {problem}"))?;
    check_calls(&shared.store, route, &[saved.id])
        .map_err(|problem| format!("{name}: {problem}"))?;
    let route = Route {
        url: request.start_url().unwrap_or_default(),
        ..route.clone()
    };
    let inputs = route.resolve_inputs(name, &request.inputs, crate::today())?;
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
        request
            .files
            .to_upload(&shared.settings(), &path)
            .map_err(|problem| format!("{name}: {problem}"))?;
    }
    for path in route.steps.iter().filter_map(Step::saved_path) {
        request
            .files
            .place_for(
                &shared.settings(),
                &waymark_route::path_with_inputs(path, &inputs),
            )
            .map_err(|problem| format!("{name}: {problem}"))?;
    }
    Ok(inputs)
}

fn password_inputs(route: &Route) -> Vec<&str> {
    route
        .steps
        .iter()
        .filter(|step| step.types_password())
        .flat_map(Step::input_names)
        .collect()
}

pub fn without_passwords(route: &Route, inputs: &Inputs) -> Inputs {
    let passwords = password_inputs(route);
    let shown = |name: &String, value: &String| {
        if passwords.contains(&&**name) {
            HIDDEN.into()
        } else {
            value.clone()
        }
    };
    inputs
        .iter()
        .map(|(name, value)| (name.clone(), shown(name, value)))
        .collect()
}
