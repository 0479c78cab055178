//! Tells an agent's run from the others while its call has no reply yet, for progress and cancellation.

use waymark_api::{Call, Origin, Result, RouteSummary};
use waymark_route::{site_of, task_key};
use waymark_store::Store;

use crate::jobs::profile_for;

pub fn is_run_of_call(store: &Store, run: i64, call: &Call) -> Result<bool> {
    if let Some(asked_for) = call.run {
        return Ok(run == asked_for);
    }
    let run = store.run(run)?;
    Ok(run.summary.origin == Origin::Agent
        && run.summary.profile
            == profile_for(
                call.profile.clone(),
                Some(&store.route(run.summary.route_id)?),
            )
        && call
            .inputs
            .iter()
            .all(|(name, value)| run.inputs.get(name).is_none_or(|given| given == value))
        && names(call, &store.route_summary(run.summary.route_id)?))
}

fn names(call: &Call, route: &RouteSummary) -> bool {
    let wanted = task_key(call.same_as.as_ref().unwrap_or(&call.task));
    let on_its_site = call
        .url
        .as_deref()
        .and_then(site_of)
        .is_none_or(|site| site == route.site);
    let mut wordings = std::iter::once(&route.task).chain(&route.aliases);
    route.name == wanted || (on_its_site && wordings.any(|wording| task_key(wording) == wanted))
}
