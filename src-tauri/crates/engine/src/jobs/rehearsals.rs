//! The rehearsal that follows a recording or an edit.

use waymark_api::{RunSetup, StartRun};

use super::registry::Jobs;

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
