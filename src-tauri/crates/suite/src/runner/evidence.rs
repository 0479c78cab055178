//! What an attempt leaves on disk, and what its failure was.

use waymark_api::{Result, StepState, Trace};
use waymark_engine::Attempt;
use waymark_route::file::RouteFile;

use super::{Runner, Tracing, cannot_run};
use crate::folder::EVIDENCE;
use crate::{AttemptRecord, Case, Failure};

impl Runner {
    pub(super) fn keep_evidence(
        &self,
        case: &Case,
        file: &RouteFile,
        number: u32,
        attempt: &Attempt,
        traced: bool,
    ) -> Result<AttemptRecord> {
        let (trace, folder) = (
            &attempt.trace,
            format!("{EVIDENCE}/{}/attempt-{number}", case.slug),
        );
        let mut record = AttemptRecord {
            took_ms: trace.took_ms,
            failure: failure_of(trace, file),
            ..AttemptRecord::default()
        };
        if record.failure.is_none() && self.tracing == Tracing::OnFailure {
            return Ok(record);
        }
        let write =
            |name: &str, bytes: &[u8]| self.folder.write(&format!("{folder}/{name}"), bytes);
        for (name, jpeg) in &attempt.images {
            let path = write(name, jpeg)?;
            record.screenshot = (name == "failure.jpg").then_some(path);
        }
        record.page = trace
            .page
            .as_ref()
            .map(|view| write("page.txt", format!("{view}\n").as_bytes()))
            .transpose()?;
        record.trace = traced
            .then(|| write("trace.json", crate::json::json(trace).as_bytes()))
            .transpose()?;
        if let Some(failure) = &mut record.failure {
            write("failure.txt", format!("{}\n", failure.lines()).as_bytes())?;
            failure.evidence = Some(folder);
        }
        Ok(record)
    }
}

fn failure_of(trace: &Trace, file: &RouteFile) -> Option<Failure> {
    let cause = trace.cause.as_ref()?;
    let Some(step) = trace
        .steps
        .iter()
        .rfind(|step| step.outcome.state == StepState::Failed)
    else {
        return Some(cannot_run(cause));
    };
    // Inside a called route, the place to look at is the call.
    let own = trace
        .steps
        .iter()
        .rfind(|step| step.within.is_none() && step.outcome.state == StepState::Failed)
        .unwrap_or(step);
    let place = file
        .route
        .steps
        .iter()
        .position(|written| written.id == own.outcome.step_id);
    let inner = step
        .within
        .as_ref()
        .map(|_| format!("{}: its step {}, ", own.line, step.outcome.number));
    let seen = step.outcome.seen.as_ref().unwrap_or(cause);
    let is_about_the_control = [
        "was not found",
        "nothing on the page fits",
        " elements. ",
        "has changed",
    ]
    .iter()
    .any(|words| seen.contains(words));
    let usual = if is_about_the_control {
        "its target is on the page, once"
    } else {
        "the step can be done"
    };
    Some(Failure {
        step: Some(own.outcome.number),
        action: Some(inner.unwrap_or_default() + &step.line),
        line: place.and_then(|at| file.lines.get(at).copied()),
        expected: step.outcome.expected.clone().unwrap_or(usual.into()),
        seen: seen.clone(),
        ..Failure::default()
    })
}
