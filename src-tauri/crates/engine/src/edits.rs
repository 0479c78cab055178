//! A person's edit of a route: checked, saved, and learned by a rehearsal.

use waymark_api::{ApiError, Result, RunSetup, SaveRoute};
use waymark_store::SavedRoute;

use crate::catalogue;
use crate::jobs::{Jobs, check_calls};

pub async fn save(jobs: &Jobs, edit: SaveRoute) -> Result<SavedRoute> {
    let shared = &jobs.shared;
    let old = shared.store.find_route(&edit.route)?;
    let mut route = catalogue::edited(&old.route, &edit);
    route
        .check_names()
        .map_err(|(number, problem)| ApiError::invalid(format!("Step {number}: {problem}.")))?;
    catalogue::check_route(&route, &shared.settings())?;
    check_calls(&shared.store, &route, &[old.id])
        .map_err(|problem| ApiError::invalid(format!("A call is wrong: {problem}.")))?;
    catalogue::keep_passwords(shared, &mut route, &old.route).await?;
    let new = shared.store.save_edit(old.id, edit.base_version, route)?;
    if new.version != old.version {
        jobs.note_edit(&new.name);
    }
    let has_untried = new.route.steps.iter().any(|step| step.sketch.is_some());
    if let Some(RunSetup {
        mut inputs,
        profile,
    }) = edit.rehearse_with.filter(|_| has_untried)
    {
        let taken = new.route.inputs();
        inputs.retain(|name, _| taken.contains(name));
        inputs.extend(new.route.texts_behind_inputs(&old.route));
        jobs.start_rehearsal(&new.name, RunSetup { inputs, profile })
            .await;
    }
    Ok(new)
}
