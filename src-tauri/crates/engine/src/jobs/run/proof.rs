//! Runs the proof of a write, in a window of its own.

use std::sync::Arc;

use futures::future::BoxFuture;
use waymark_api::{Origin, Status};
use waymark_route::{Cause, ProofResult, Trouble};
use waymark_store::{SavedRoute, SentWrite};

use super::start::NewRunner;
use crate::failure::{Failure, Outcome};
use crate::jobs::context::JobContext;
use crate::jobs::proofs::check_proof;
use crate::jobs::request::Request;

/// What the proof of this name said.
pub struct Proved {
    pub proof: String,
    pub result: ProofResult,
}

impl Proved {
    /// The doubt that remains, with what the proof said of it.
    pub fn added_to(self, failure: Failure) -> Failure {
        let Self { proof, result } = self;
        let cause = Cause::Unsettled {
            doubt: failure.cause,
            proof,
            result,
        }
        .into();
        Failure { cause, ..failure }
    }
}

/// `None` if the write has no proof. `request` gives the profile and the secrets, and none of the inputs.
pub async fn prove(
    job: &JobContext,
    request: &Request,
    write: &SentWrite,
) -> Outcome<Option<Proved>> {
    let Some(saved) = job.shared.store.proof_of(write.route_id, write.step_id)? else {
        return Ok(None);
    };
    let (aside, proof) = (
        Arc::new(job.aside(job.key.clone(), &saved.task)),
        saved.name.clone(),
    );
    let result = match request_for(job, request, write, saved) {
        Ok(request) => run(aside.clone(), request).await,
        Err(failure) => Err(failure),
    };
    let window = aside.status.lock().window.take();
    if let Some(window) = window {
        // A browser forgets its session cookies with its last window.
        job.windows.browsers.keep_logins().await;
        window.close();
    }
    let result = result.unwrap_or_else(|failure| ProofResult::Unclear(failure.sentence()));
    Ok(Some(Proved { proof, result }))
}

/// Either route may have changed since the proof was named.
fn request_for(
    job: &JobContext,
    request: &Request,
    write: &SentWrite,
    proof: SavedRoute,
) -> Outcome<Request> {
    if proof.retired {
        return Err(Failure::misuse("it is retired"));
    }
    let store = &job.shared.store;
    let route = store.route(write.route_id)?.route;
    let at = route.steps.iter().position(|step| step.id == write.step_id);
    let at = at.ok_or_else(|| Failure::misuse("the route no longer has that step"))?;
    let mut as_run = proof.clone();
    for repair in store.pending_repairs(proof.id)? {
        if repair.is_usable(proof.policy) {
            repair.change.apply(&mut as_run.route);
        }
    }
    let inputs = check_proof(store, &route, at, &as_run)
        .and_then(|()| route.inputs_for_proof(at, &as_run.route, &write.inputs, crate::today()))
        .map_err(|unfit| Failure::misuse(unfit.to_string()))?;
    Ok(Request {
        is_proof: true,
        // So its gate lets no write through, whatever has become of its steps.
        dry_run: true,
        ..request.within(proof, inputs)
    })
}

/// It is boxed, as a run may wait for a proof's run.
fn run(job: Arc<JobContext>, request: Request) -> BoxFuture<'static, Outcome<ProofResult>> {
    Box::pin(async move {
        // An agent's run would leave a Ledger of its break.
        let origin = match request.origin {
            Origin::Agent => Origin::Cli,
            origin => origin,
        };
        let new = NewRunner::record(&job, Request { origin, ..request }, false)?;
        let id = new.summary.id;
        let (runner, reply) = new.start(0).await;
        if reply.status == Status::Done {
            return Ok(ProofResult::Found);
        }
        let why = job.shared.store.run_summary(id)?.cause.unwrap_or_default();
        let Some(mut runner) = runner else {
            return Ok(ProofResult::Unclear(why));
        };
        if reply.status == Status::Waiting {
            runner.stop_waiting();
        }
        let lacks_it = runner.machine.halt().is_some_and(|halt| {
            matches!(
                halt.trouble,
                Trouble::Absent | Trouble::Missing | Trouble::Unmet
            )
        });
        Ok(match runner.machine.frames() {
            [frame] if lacks_it && frame.route.looks_for_the_change(frame.at()) => {
                ProofResult::NotFound
            }
            _ => ProofResult::Unclear(why),
        })
    })
}
