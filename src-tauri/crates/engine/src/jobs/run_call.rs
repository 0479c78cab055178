//! One route within another. The inner one is a run of its own, with its own history and repairs, in the same
//! window. While it goes it takes the job's place, so whatever repairs or resumes a run reaches it.

use waymark_api::{Inputs, StepState};
use waymark_route::syntax::quote;
use waymark_route::template::with_inputs;
use waymark_route::{Action, Route, Step};
use waymark_store::{SavedRoute, Store};

use super::job::Job;
use super::request::Request;
use super::run::Run;
use super::run_sign_in::SignIn;
use super::run_start::Begun;
use super::{Desk, values};
use crate::driver::{Driver, Failure, Outcome, Trouble};

const DEEPEST: usize = 8;

pub struct Caller {
    pub run: Run,
    /// The inner run signs in for it, and is no step of it.
    pub sign_in: Option<SignIn>,
}

/// Checks that every route that it calls is there and takes what it is given, and that none calls itself.
/// `way` has the ids of the routes that lead here. Returns whether any of those called has a risky step.
pub fn check_calls(store: &Store, route: &Route, way: &[i64]) -> Result<bool, String> {
    let mut is_risky = false;
    for step in &route.steps {
        let Action::Call {
            route: name,
            inputs,
            returns,
        } = &step.action
        else {
            continue;
        };
        let called = find_called(store, name)?;
        if way.contains(&called.id) {
            return Err(format!(
                "{} would call itself. Take one of the calls out",
                called.name
            ));
        }
        if way.len() >= DEEPEST {
            return Err(format!(
                "calls lie at most {DEEPEST} deep, and {} is deeper",
                called.name
            ));
        }
        let takes = called.route.typed_inputs();
        if let Some(input) = takes
            .iter()
            .find(|input| input.default.is_none() && !inputs.contains_key(&input.name))
        {
            return Err(format!(
                "{0} needs the input {1}. Add: with {1} \"text\"",
                called.name, input.name
            ));
        }
        if let Some(name) = inputs
            .keys()
            .find(|name| !takes.iter().any(|input| input.name == **name))
        {
            return Err(format!(
                "{} has no input {name}. Take it out of the call",
                called.name
            ));
        }
        if let Some(name) = returns
            .iter()
            .find(|name| !called.route.returns().contains(&name.as_str()))
        {
            return Err(format!(
                "{} returns no {name}. Take it out of the call",
                called.name
            ));
        }
        is_risky |= check_calls(store, &called.route, &[way, &[called.id]].concat())?
            || called.route.steps.iter().any(|step| step.risky);
    }
    Ok(is_risky)
}

pub fn find_called(store: &Store, name: &str) -> Result<SavedRoute, String> {
    let called = store.find_route(name).map_err(|error| {
        format!(
            "it calls {}. {}",
            quote(name),
            error.to_string().trim_end_matches('.')
        )
    })?;
    if called.retired {
        Err(format!(
            "it calls {}, which is retired. Learn that anew",
            called.name
        ))
    } else {
        Ok(called)
    }
}

/// The route of a `call` step, and its inputs in this run.
pub fn called_by(desk: &Desk, step: &Step, driver: &Driver) -> Outcome<(SavedRoute, Inputs)> {
    let Action::Call { route, inputs, .. } = &step.action else {
        return Err(Failure::new(Trouble::Usage, "the step calls nothing"));
    };
    let called = find_called(&desk.shared.store, route)
        .map_err(|problem| Failure::new(Trouble::Usage, problem))?;
    let inputs: Inputs = inputs
        .iter()
        .map(|(name, text)| (name.clone(), with_inputs(text, &driver.inputs)))
        .collect();
    // A run's inputs are stored as they are.
    if let Some((name, _)) = inputs
        .iter()
        .find(|(_, value)| driver.vault.mask(value) != **value)
    {
        return Err(Failure::new(
            Trouble::Usage,
            format!(
                "the input {name} would hold a secret. Let {} type the secret itself",
                called.name
            ),
        ));
    }
    Ok((called, inputs))
}

impl Run {
    /// A run of `called` in the window of `outer`, and its start address.
    pub(super) fn within(
        desk: &Desk,
        job: &Job,
        request: &Request,
        outer: &Driver,
        (called, inputs): (SavedRoute, Inputs),
    ) -> Outcome<Self> {
        let request = Request {
            saved: Some(called),
            retired: None,
            url: None,
            lines: Vec::new(),
            inputs,
            is_inner: true,
            ..request.clone()
        };
        let mut run = Begun::record(desk, job, &request)?.into_run(
            desk,
            job,
            outer.window.clone(),
            outer.viewer.refs.last(),
            request,
        );
        run.driver.vault.take_in(&outer.vault);
        Ok(run)
    }

    pub(super) async fn call(&mut self, desk: &Desk, job: &Job, step: &Step) -> Outcome<()> {
        let called = called_by(desk, step, &self.driver)?;
        self.enter(desk, job, called, None).await
    }

    pub(super) async fn enter(
        &mut self,
        desk: &Desk,
        job: &Job,
        called: (SavedRoute, Inputs),
        sign_in: Option<SignIn>,
    ) -> Outcome<()> {
        // A route may have been edited since this run began.
        if self.chain().any(|run| run.saved.id == called.0.id) {
            return Err(Failure::new(
                Trouble::Usage,
                format!("{} would call itself", called.0.name),
            ));
        }
        let inner = Self::within(desk, job, &self.request, &self.driver, called)?;
        let run = std::mem::replace(self, inner);
        self.caller = Some(Box::new(Caller { run, sign_in }));
        self.open(desk, job).await
    }

    /// Gives the job back to the run that called this one, which has finished.
    pub(super) async fn return_to(
        &mut self,
        desk: &Desk,
        job: &Job,
        Caller { run, sign_in }: Caller,
        remarks: Vec<String>,
    ) -> Outcome<()> {
        let inner = std::mem::replace(self, run);
        self.driver.take_over_from(&inner.driver);
        self.driver.viewer.refs = waymark_route::view::Refs::after(inner.driver.viewer.refs.last());
        self.remarks.extend(
            remarks
                .iter()
                .map(|remark| format!("in {}, {remark}", inner.saved.name)),
        );
        if let Some(sign_in) = sign_in {
            return self.after_sign_in(desk, job, sign_in).await;
        }
        self.has_committed |= inner.has_committed;
        self.is_repeatable &= inner.is_repeatable;
        let downloads = values::take_in(
            &mut self.values,
            &mut self.driver,
            &inner.values,
            &inner.downloads,
        );
        self.downloads
            .extend(downloads.into_iter().filter(|_| self.loops.is_empty()));
        let (step, progress) = (
            self.route.steps[self.at].clone(),
            job.begin_step(desk.shared.settings.step_timeout()),
        );
        progress.log(format!("it was run {}", inner.id));
        self.advance(desk, job, &step, None, StepState::Passed, &progress)
            .await;
        self.way_back = None;
        Ok(())
    }

    /// It, then the runs that it goes within.
    pub(super) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |run| {
            run.caller.as_ref().map(|caller| &caller.run)
        })
    }

    /// The run that was asked for.
    pub(super) fn outermost(&self) -> &Self {
        self.chain().last().unwrap_or(self)
    }
}
