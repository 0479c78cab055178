//! The routes that an agent hears of before its first call.

use waymark_api::{Offer, PublishedRoute, Result, RouteSummary};
use waymark_route::{Action, Step};
use waymark_store::Store;

/// More than a tool's description has room for.
const MOST_USED: u32 = 60;

pub fn offer(store: &Store) -> Result<Offer> {
    let published = store
        .published_routes()?
        .into_iter()
        .map(|route| publish(store, route));
    Ok(Offer {
        most_used: store.most_used_routes(MOST_USED)?,
        published: published.collect::<Result<_>>()?,
    })
}

fn publish(store: &Store, route: RouteSummary) -> Result<PublishedRoute> {
    let saved = store.route(route.id)?.route;
    let (reads, typed_inputs) = (
        saved.returns().into_iter().map(String::from).collect(),
        saved.typed_inputs(),
    );
    // A route that it calls may have gained a risky step.
    let calls_a_risk = crate::jobs::check_calls(store, &saved, &[route.id]).unwrap_or(true);
    let mut steps = saved.steps;
    // A run may use these in place of the saved steps.
    steps.extend(
        store
            .pending_repairs(route.id)?
            .into_iter()
            .filter_map(|repair| repair.change.after),
    );
    Ok(PublishedRoute {
        route,
        typed_inputs,
        reads,
        writes: steps.iter().any(may_write),
        risky: calls_a_risk || steps.iter().any(|step| step.risky),
    })
}

/// Nobody has watched what a step does that was only written down.
fn may_write(step: &Step) -> bool {
    let is_unseen =
        step.target.is_some() && step.fingerprint().is_none() && !step.action.observes();
    step.writes() || is_unseen || matches!(step.action, Action::Upload { .. } | Action::Call { .. })
}
