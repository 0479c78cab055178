//! Runs of published routes, for programs that call over HTTP.

use std::sync::Arc;
use std::time::Duration;

use waymark_api::{ApiError, Call, Origin, Purpose, Reply, Result, RunPublished, Status};

use super::dispatch::begin;
use super::registry::Jobs;
use super::reply;
use super::run::without_passwords;
use super::status::Steering;

impl Jobs {
    fn published(&self, route: &str) -> Result<i64> {
        let found = self
            .shared
            .store
            .published_routes()?
            .into_iter()
            .find(|own| own.name == route);
        found.map(|own| own.id).ok_or_else(|| {
            ApiError::not_found(format!(
                "No route {route:?} is published. `waymark publish ROUTE` does that."
            ))
        })
    }

    pub fn published_run(&self, run: i64) -> Result<Reply> {
        let known = self
            .shared
            .store
            .run_summary(run)
            .ok()
            .filter(|run| self.published(&run.route).is_ok());
        known
            .map(|_| self.stored_result(run))
            .ok_or_else(|| ApiError::not_found(format!("No published route has a run {run}.")))
    }

    pub async fn run_published(
        self: &Arc<Self>,
        RunPublished {
            route,
            inputs,
            profile,
            key,
            patience_ms,
        }: RunPublished,
    ) -> Result<Reply> {
        let (store, route_id) = (&self.shared.store, self.published(&route)?);
        let asked = serde_json::json!([
            without_passwords(&store.route(route_id)?.route, &inputs),
            profile
        ])
        .to_string();
        let earlier = || match key
            .as_deref()
            .map(|key| store.keyed_run(route_id, key))
            .transpose()?
            .flatten()
        {
            Some((first, _)) if first != asked => Err(ApiError::conflict(
                "That Idempotency-Key came with other inputs before. Use a new key for a new request.",
            )),
            first => Ok(first.map(|(_, run)| run)),
        };
        if let Some(run) = earlier()? {
            return Ok(self.stored_result(run));
        }
        let call = Call {
            task: route,
            inputs,
            profile,
            origin: Origin::Agent,
            purpose: Purpose::Replay,
            ..Call::default()
        };
        let request = self.read(call).map_err(ApiError::invalid)?;
        let job = self.job(&request.key, &request.task);
        let mut turn = job.take_turn().await;
        // Its twin may have been in front of it.
        if let Some(run) = earlier()? {
            return Ok(self.stored_result(run));
        }
        job.steer(Steering::Go);
        let new = match Box::pin(begin(&job.context, &mut turn, request, false)).await {
            Ok(new) => new,
            Err(failure) => return Ok(reply::of(&failure)),
        };
        let run = new.summary.id;
        if let Some(Err(error)) = key
            .as_deref()
            .map(|key| store.key_run(route_id, key, &asked, run))
        {
            new.give_up(&ApiError::from(error).into());
            return earlier()?
                .map(|first| self.stored_result(first))
                .ok_or_else(|| {
                    ApiError::storage(
                        "The Idempotency-Key could not be stored, and nothing was run.",
                    )
                });
        }
        let jobs = self.clone();
        // A task of its own, as it goes on when its caller has left.
        let going = tokio::spawn(async move {
            let is_done = turn.start(new).await.status == Status::Done;
            // Its result is asked for by its id, and must not answer an agent's next call.
            (is_done.then(|| jobs.shared.store.release_result(run)), job)
        });
        let _ = tokio::time::timeout(Duration::from_millis(patience_ms), going).await;
        Ok(self.stored_result(run))
    }
}
