//! The routes that an agent hears of before its first call.

use waymark_api::{Offer, PublishedRoute, Result, RouteSummary};
use waymark_route::{Action, Step};
use waymark_store::Store;

/// More than a tool's description has room for.
const MOST_USED: u32 = 60;

pub fn offer(store: &Store) -> Result<Offer> {
    let published = store.published_routes()?.into_iter().map(|route| publish(store, route));
    Ok(Offer { most_used: store.most_used_routes(MOST_USED)?, published: published.collect::<Result<_>>()? })
}

fn publish(store: &Store, route: RouteSummary) -> Result<PublishedRoute> {
    let mut steps = store.route(route.id)?.route.steps;
    let reads = steps.iter().filter_map(|step| match &step.action {
        Action::Read { name } => Some(name.clone()),
        _ => None,
    });
    let reads = reads.collect();
    // A run may use these in place of the saved steps.
    steps.extend(store.pending_repairs(route.id)?.into_iter().filter_map(|repair| repair.change.after));
    Ok(PublishedRoute { route, reads, writes: steps.iter().any(may_write), risky: steps.iter().any(|step| step.risky) })
}

/// Nobody has watched what a step does that was only written down.
fn may_write(step: &Step) -> bool {
    let is_unseen = step.target.is_some() && step.fingerprint().is_none() && !step.action.observes();
    step.writes() || is_unseen || matches!(step.action, Action::Upload { .. })
}
