//! Progress and cancellation. Both need to know which of the engine's runs is the call's.

use std::collections::HashMap;
use std::pin::pin;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use waymark_api::{
    Api, ApiError, Call, Client, ControlRun, Event, Events, ListRuns, Reply, Result, RunCommand,
    RunOfCall, StepState,
};
use waymark_route::task_key;

/// A cancellation may come before the run has begun.
const BETWEEN_STOPS: Duration = Duration::from_millis(50);

pub struct Follower<'a> {
    client: &'a Client,
    call: &'a Call,
    /// Whether a run is the call's.
    judged: HashMap<i64, bool>,
    reported: f64,
}

impl<'a> Follower<'a> {
    pub fn new(client: &'a Client, call: &'a Call) -> Self {
        Self {
            client,
            call,
            judged: HashMap::new(),
            reported: 0.0,
        }
    }

    /// Sends the call. Once `cancellation` gives true its run is stopped; false only ends the wait.
    pub async fn send(
        mut self,
        context: &RequestContext<RoleServer>,
        cancellation: impl Future<Output = bool>,
    ) -> Result<Reply> {
        let token = context.meta.get_progress_token();
        let mut events = if token.is_some() {
            Some(self.client.subscribe().await?)
        } else {
            None
        };
        if context.ct.is_cancelled() {
            return Err(ApiError::invalid(
                "The call was cancelled before it began. Nothing was done.",
            ));
        }
        let (mut reply, mut cancellation) = (
            pin!(self.client.call(self.call.clone())),
            pin!(cancellation),
        );
        loop {
            tokio::select! {
                biased;
                taken_back = &mut cancellation => match taken_back {
                    true => break,
                    false => return Err(ApiError::disconnected("The connection is closing. A run goes on without it.")),
                },
                Some(event) = next(&mut events) => {
                    if let Some(progress) = self.progress(event, token.clone()).await {
                        let _ = context.peer.notify_progress(progress).await;
                    }
                }
                reply = &mut reply => return reply,
            }
        }
        loop {
            self.stop().await?;
            if let Ok(reply) = tokio::time::timeout(BETWEEN_STOPS, &mut reply).await {
                return reply;
            }
        }
    }

    async fn progress(
        &mut self,
        event: Event,
        token: Option<ProgressToken>,
    ) -> Option<ProgressNotificationParam> {
        let Event::Step {
            run,
            task,
            of,
            outcome,
        } = event
        else {
            return None;
        };
        let is_ours = match run {
            Some(run) => self.owns(run).await,
            None => task_key(&task) == task_key(&self.call.task),
        };
        let progress = f64::from(outcome.number)
            - if outcome.state == StepState::Running {
                0.5
            } else {
                0.0
            };
        // The protocol wants it to rise, and a repaired step is done twice.
        if !is_ours || progress <= self.reported {
            return None;
        }
        self.reported = progress;
        let mut note = ProgressNotificationParam::new(token?, progress);
        note.total = (of > 0).then(|| of.max(outcome.number).into());
        note.message = Some(outcome.intent);
        Some(note)
    }

    async fn stop(&mut self) -> Result<()> {
        let runs = self.client.list_runs(ListRuns::default()).await?;
        for run in runs.into_iter().filter(|run| run.took_ms.is_none()) {
            if self.owns(run.id).await {
                // It fails if the run has just ended.
                let _ = self
                    .client
                    .control_run(ControlRun {
                        run: run.id,
                        command: RunCommand::Stop,
                    })
                    .await;
            }
        }
        Ok(())
    }

    async fn owns(&mut self, run: i64) -> bool {
        if let Some(&known) = self.judged.get(&run) {
            return known;
        }
        let call = self.call.clone();
        let verdict = self
            .client
            .is_run_of_call(RunOfCall { run, call })
            .await
            .unwrap_or(false);
        self.judged.insert(run, verdict);
        verdict
    }
}

async fn next(events: &mut Option<Events>) -> Option<Event> {
    events.as_mut()?.next().await
}
