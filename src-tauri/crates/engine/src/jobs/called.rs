//! Routes that call others.

use waymark_api::Inputs;
use waymark_route::flow::open_blocks;
use waymark_route::syntax::quote;
use waymark_route::template::with_inputs;
use waymark_route::{Action, Route, SignInSteps, Stakes, Step};
use waymark_store::{SavedRoute, Store};

use crate::driver::Driver;
use crate::failure::{Failure, Outcome};

const DEEPEST: usize = 8;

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
            || called
                .route
                .steps
                .iter()
                .any(|step| step.stakes() == Stakes::Risky);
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
pub fn called_by(store: &Store, step: &Step, driver: &Driver) -> Outcome<(SavedRoute, Inputs)> {
    let Action::Call { route, inputs, .. } = &step.action else {
        return Err(Failure::misuse("the step calls nothing"));
    };
    let called = find_called(store, route).map_err(Failure::misuse)?;
    let inputs: Inputs = inputs
        .iter()
        .map(|(name, text)| (name.clone(), with_inputs(text, &driver.inputs)))
        .collect();
    // A run's inputs are stored as they are.
    if let Some((name, _)) = inputs
        .iter()
        .find(|(_, value)| driver.vault.mask(value) != **value)
    {
        return Err(Failure::misuse(format!(
            "the input {name} would hold a secret. Let {} type the secret itself",
            called.name
        )));
    }
    Ok((called, inputs))
}

/// The route, and all that it calls, however deep.
pub fn routes_within(store: &Store, saved: &SavedRoute) -> Vec<SavedRoute> {
    let (mut routes, mut at) = (vec![saved.clone()], 0);
    while let Some(route) = routes.get(at) {
        let called: Vec<_> = route
            .route
            .calls()
            .filter_map(|name| find_called(store, name).ok())
            .collect();
        for called in called {
            if routes.iter().all(|known| known.id != called.id) {
                routes.push(called);
            }
        }
        at += 1;
    }
    routes
}

pub fn is_named_sign_in(store: &Store, saved: &SavedRoute) -> bool {
    store
        .sign_in_route(&saved.site)
        .is_ok_and(|named| named.is_some_and(|named| named.id == saved.id))
}

/// How often a run may change data. A step in a loop counts twice. `way` is as for [`check_calls`].
pub fn writes_of(store: &Store, saved: &SavedRoute, way: &[i64]) -> usize {
    let (steps, sign_in) = (
        &saved.route.steps,
        SignInSteps::of(&saved.route, is_named_sign_in(store, saved)),
    );
    let writes = |(at, step): (usize, &Step)| {
        let once = match &step.action {
            // A call that cannot be followed is refused before it runs.
            Action::Call { route, .. } => find_called(store, route)
                .ok()
                .filter(|called| !way.contains(&called.id))
                .map_or(1, |called| {
                    writes_of(store, &called, &[way, &[called.id]].concat())
                }),
            _ => usize::from(sign_in.stakes(at, step) > Stakes::Reads),
        };
        let is_loop = |start: &usize| matches!(steps[*start].action, Action::Each { .. });
        if open_blocks(&steps[..at]).iter().any(is_loop) {
            2 * once
        } else {
            once
        }
    };
    steps.iter().enumerate().map(writes).sum()
}
