//! `try`: rehearses a route as soon as it is saved, so that its author knows whether it replays.

use std::sync::Arc;

use waymark_api::{Inputs, Purpose, Reply, Status};
use waymark_route::syntax::Line;
use waymark_store::SavedRoute;

use super::state::Learning;
use crate::failure::{Failure, Outcome};
use crate::jobs::reply::ReplyBuilder;
use crate::jobs::request::Request;
use crate::jobs::run::NewRunner;
use crate::jobs::status::Key;

impl Learning {
    pub(in crate::jobs) async fn try_saved(
        &self,
        saved: &SavedRoute,
        request: &Request,
        answer: &mut ReplyBuilder,
    ) {
        for (number, line) in &request.lines {
            let Line::Try(others) = line else { continue };
            let reply = match Box::pin(self.rehearse(saved.id, request, others)).await {
                Ok(reply) => reply,
                Err(failure) => {
                    answer.say(format!("line {number}: not tried: {}", failure.sentence()));
                    continue;
                }
            };
            let mut lines = reply.text.lines();
            let headline = lines
                .next()
                .unwrap_or_default()
                .split_once(": ")
                .map_or("it reached its end", |(_, rest)| rest);
            let verdict = if matches!(reply.status, Status::Done | Status::Ok) {
                "replays"
            } else {
                "does not replay"
            };
            answer.say(format!("line {number}: the route {verdict}: {headline}"));
            lines
                .filter(|line| line.starts_with("step "))
                .for_each(|remark| answer.say(remark));
        }
    }

    async fn rehearse(&self, route_id: i64, request: &Request, others: &Inputs) -> Outcome<Reply> {
        // An earlier trial may have changed it.
        let saved = self.job.shared.store.route(route_id)?;
        let (takes, mut learned_with) = (saved.route.inputs(), self.driver.inputs.clone());
        learned_with.retain(|name, _| takes.contains(name));
        let given = learned_with
            .clone()
            .into_iter()
            .chain(others.clone())
            .collect();
        let inputs = saved
            .route
            .resolve_inputs(&saved.name, &given, crate::today())
            .map_err(Failure::misuse)?;
        let key = Key {
            worker: Key::REHEARSAL,
            ..self.job.key.clone()
        };
        let request = Request {
            key: key.clone(),
            trial: Some(inputs != learned_with),
            purpose: Purpose::Replay,
            save: false,
            dry_run: true,
            rehearse: true,
            is_inner: false,
            ..request.within(saved, inputs)
        };
        let job = Arc::new(self.job.aside(key, &self.task));
        Ok(NewRunner::record(&job, request, false)?.start(0).await.1)
    }
}
