//! Settles by their proofs the writes that earlier runs have left in doubt.

use std::sync::Arc;

use waymark_api::{Origin, RunState, Status};
use waymark_route::run::Onward;
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Cause, ProofResult, Trouble};
use waymark_store::{MarkedStep, SavedRoute, SentWrite};

use super::called::routes_within;
use super::context::JobContext;
use super::job::Work;
use super::request::Request;
use super::run::{NewRunner, Proved, check_doubt, prepare, prove, without_passwords};
use crate::failure::{Failure, Outcome};

pub enum Settled {
    /// The request may run. Its reply has these to tell.
    Clear(Vec<String>),
    /// The request asks again for a run whose write has been proved, and this goes on with that run.
    TakenUp(Box<NewRunner>),
}

/// Fails if a doubt remains, in the route or in one that it calls.
pub async fn settle(
    job: &Arc<JobContext>,
    work: &mut Work,
    request: &Request,
    restarts: bool,
) -> Outcome<Settled> {
    let (store, profile, mut remarks) = (&job.shared.store, &job.key.profile, Vec::new());
    let Some(asked) = request
        .saved
        .as_ref()
        .filter(|_| !restarts && !request.dry_run)
    else {
        return check_doubt(store, request, restarts).map(|()| Settled::Clear(remarks));
    };
    let inputs = prepare(&job.shared, asked, &asked.route, request).ok();
    let inputs = inputs.map(|inputs| without_passwords(&asked.route, &inputs));
    for saved in routes_within(store, asked) {
        remarks.extend(settle_rows(job, request, &saved).await?);
        while let Some(MarkedStep {
            run,
            number,
            intent,
        }) = store.step_in_doubt(saved.id, profile)?
        {
            let doubt = Failure::new(
                Trouble::Doubt,
                Cause::InDoubt {
                    run,
                    number,
                    intent,
                },
            );
            if !settle_run(job, request, run, doubt).await? {
                break;
            }
            if saved.id == asked.id && Some(store.run(run)?.inputs) != inputs {
                remarks.push(finish_other_run(job, work, request, run).await?);
            }
        }
    }
    check_doubt(store, request, false)?;
    let proved = inputs.map(|inputs| store.proved_run(asked.id, profile, &inputs));
    Ok(match proved.transpose()?.flatten() {
        Some(run) => Settled::TakenUp(
            take_up(job, request.clone(), run)?
                .with_remarks(remarks)
                .into(),
        ),
        None => Settled::Clear(remarks),
    })
}

async fn settle_rows(
    job: &JobContext,
    request: &Request,
    saved: &SavedRoute,
) -> Outcome<Vec<String>> {
    let (store, mut remarks, mut unsettled) = (&job.shared.store, Vec::new(), None);
    for row in store.unknown_rows(saved.id, Some(&job.key.profile))? {
        let Some(write) = store.last_write_of_row(&row)? else {
            continue;
        };
        let Some(proved) = prove_if_ended(job, request, &write).await? else {
            continue;
        };
        if proved.result == ProofResult::Found && write.onward == Onward::EndOfRow {
            store.finish_row(&row)?;
            remarks.push(format!(
                "the row {} is done: its write took effect, as the proof {} found",
                quote(&clip(&row.shown, 60)),
                proved.proof
            ));
        } else {
            let doubt = Cause::UnknownRows {
                route: saved.name.clone(),
                keys: vec![row.shown],
            };
            unsettled.get_or_insert(proved.added_to(Failure::new(Trouble::Doubt, doubt)));
        }
    }
    unsettled.map_or(Ok(remarks), Err)
}

/// A run that another job is still at will see to its write itself.
async fn prove_if_ended(
    job: &JobContext,
    request: &Request,
    write: &SentWrite,
) -> Outcome<Option<Proved>> {
    let run = job.shared.store.run_summary(write.run);
    if run.is_ok_and(|run| matches!(run.state, RunState::Running | RunState::Paused)) {
        return Ok(None);
    }
    prove(job, request, write).await
}

/// True if the run's last write has been proved, and false if it has no proof. Otherwise the `doubt` remains.
pub async fn settle_run(
    job: &JobContext,
    request: &Request,
    run: i64,
    doubt: Failure,
) -> Outcome<bool> {
    let store = &job.shared.store;
    let proved = match store.last_write(run)? {
        (_, Some(_)) => return Ok(true),
        (Some(write), None) => prove_if_ended(job, request, &write).await?,
        (None, None) => None,
    };
    match proved {
        Some(proved) if proved.result == ProofResult::Found => {
            store.set_proved(run, &proved.proof)?;
            Ok(true)
        }
        Some(proved) => Err(proved.added_to(doubt)),
        None => Ok(false),
    }
}

/// A runner that goes on after the run's proved write, with that run's own inputs. Fails if none can.
pub fn take_up(job: &Arc<JobContext>, request: Request, run: i64) -> Outcome<NewRunner> {
    let store = &job.shared.store;
    let ((write, proof), earlier) = (store.last_write(run)?, store.run(run)?);
    let proof = proof.unwrap_or_default();
    let version = request.saved.as_ref().map(|saved| saved.version);
    let took_effect = Failure::new(
        Trouble::Doubt,
        Cause::TookEffect {
            run,
            proof: proof.clone(),
        },
    );
    let write = write
        .filter(|write| {
            write.onward == Onward::NextStep && version == Some(earlier.summary.version)
        })
        .ok_or(took_effect.clone())?;
    let request = Request {
        inputs: earlier.inputs,
        url: None,
        takes_up: Some(run),
        ..request
    };
    let new = NewRunner::record(job, request, false).map_err(|_| took_effect)?;
    Ok(new.after(write, proof))
}

/// For a run with other inputs than the request's. Returns what became of it.
async fn finish_other_run(
    job: &Arc<JobContext>,
    work: &mut Work,
    request: &Request,
    run: i64,
) -> Outcome<String> {
    let store = &job.shared.store;
    let (write, _) = store.last_write(run)?;
    // Its result is not this call's.
    let other = Request {
        signature: format!("run {run}"),
        ..request.clone()
    };
    let status = match take_up(job, other, run) {
        Ok(new) => work.start(new).await.status,
        Err(failure) => return Ok(failure.sentence()),
    };
    let ended = store.run_summary(run)?;
    if status != Status::Done {
        let (status, cause) = (status.word(), ended.cause.unwrap_or_default());
        return Ok(format!(
            "run {run}, with other inputs, went on first, and is {status}: {cause}"
        ));
    }
    // Its caller never had an answer, and may ask again.
    if let (Some(write), Origin::Agent | Origin::Cli) = (write, ended.origin) {
        store.hold_result(write.call, run)?;
    }
    Ok(format!(
        "run {run}, with other inputs, is done: its write took effect, as its proof found"
    ))
}
