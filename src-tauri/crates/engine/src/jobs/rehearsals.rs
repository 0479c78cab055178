//! The rehearsal that follows a recording or an edit, and what one runs with when its caller does not say.

use waymark_api::{Call, RunSetup, StartRun};
use waymark_store::Store;

use super::registry::Jobs;
use super::run::HIDDEN;

impl Jobs {
    /// The route is saved whether or not this begins, and says of its steps that they have not been tried.
    pub async fn start_rehearsal(&self, route: &str, RunSetup { inputs, profile }: RunSetup) {
        let start = StartRun {
            route: route.into(),
            inputs,
            profile,
            rehearse: true,
            ..StartRun::default()
        };
        if let Err(error) = self.start_run(start).await {
            tracing::info!(%error, "a route that was just saved is not rehearsed");
        }
    }
}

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
