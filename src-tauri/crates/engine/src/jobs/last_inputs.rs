//! What a rehearsal runs with when its caller does not say.

use waymark_api::Call;
use waymark_store::Store;

use super::run::HIDDEN;

/// A rehearsal without inputs gets those of the route's last clean run, and that run's profile unless it names one.
pub fn with_last_inputs(store: &Store, call: Call) -> Call {
    let last = || {
        let saved = store.find_route(&call.task).ok()?;
        let mut run = store
            .last_clean_run(saved.id, call.profile.as_deref())
            .ok()??;
        let takes = saved.route.inputs();
        run.inputs
            .retain(|name, value| takes.contains(name) && value != HIDDEN);
        Some(run)
    };
    match (call.rehearse && call.inputs.is_empty())
        .then(last)
        .flatten()
    {
        Some(run) => Call {
            inputs: run.inputs,
            profile: call.profile.or(Some(run.summary.profile)),
            ..call
        },
        None => call,
    }
}
