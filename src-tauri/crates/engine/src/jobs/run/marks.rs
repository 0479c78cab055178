//! The marks that are on disk before a write is sent, and the doubt that they leave.

use parking_lot::Mutex;
use waymark_route::run::Run;
use waymark_route::{Cause, Step, Trouble};
use waymark_store::{MarkedStep, NewMark, SavedRoute, Store};

use super::frame::RouteRun;
use super::loops::check_rows;
use crate::driver::Gate;
use crate::failure::{Failure, Outcome};
use crate::jobs::called::routes_within;
use crate::jobs::request::Request;
use crate::progress::Progress;

/// Makes the gates of one step.
pub struct Marker<'a> {
    store: &'a Store,
    machine: &'a Run,
    routes: &'a [RouteRun],
    /// The marks that this step was the first to set.
    set: Mutex<Vec<NewMark>>,
}

impl<'a> Marker<'a> {
    pub fn new(store: &'a Store, machine: &'a Run, routes: &'a [RouteRun]) -> Self {
        Self {
            store,
            machine,
            routes,
            set: Mutex::default(),
        }
    }

    pub fn gate(&self) -> Gate<'_> {
        Gate::new(|step| self.mark(step))
    }

    pub fn mark(&self, step: &Step) -> Outcome<waymark_route::Stakes> {
        let stakes = self.machine.stakes_of(step);
        let write = |route: &RouteRun| route.write.clone().filter(|write| write.step_id == step.id);
        // Whoever names a proof wants that write settled, and not just sent again.
        let has_proof = match self.routes.first().and_then(write) {
            Some(write) => self.store.proof_of(write.route_id, step.id)?.is_some(),
            None => false,
        };
        let marks = self
            .machine
            .marks(if has_proof {
                waymark_route::Stakes::Risky
            } else {
                stakes
            })
            .ok_or_else(|| Failure::new(Trouble::Usage, Cause::DryRun))?;
        let new = marks
            .iter()
            .zip(self.routes)
            .zip(self.machine.frames())
            .map(|((mark, route), frame)| {
                let (number, outcomes) = (frame.at() as u32 + 1, route.record.outcomes.clone());
                let intent = outcomes
                    .iter()
                    .rfind(|outcome| outcome.number == number)
                    .map_or("", |outcome| &outcome.intent);
                let step = MarkedStep {
                    run: route.record.id,
                    number,
                    intent: format!("{intent}{}", route.loops.in_words()),
                };
                NewMark {
                    step,
                    outcomes,
                    holds_run: mark.run,
                    row: mark.row.and_then(|depth| route.loops.stored_row(depth)),
                    write: write(route),
                }
            });
        if !marks.is_empty() {
            self.set.lock().extend(self.store.mark(new.collect())?);
        }
        Ok(stakes)
    }

    /// Takes the marks back if the step provably sent no write.
    pub fn finish(self, progress: &Progress) {
        let set = self.set.into_inner();
        if progress.sent() <= Some(waymark_route::Stakes::Reads) && !set.is_empty() {
            // If this fails, a person is asked once too often.
            let _ = self.store.unmark(&set);
        }
    }
}

/// Refuses to begin while a write of the route, or of one that it calls, may have taken effect.
pub fn check_doubt(store: &Store, request: &Request, restarts: bool) -> Outcome<()> {
    for saved in request
        .saved
        .iter()
        .filter(|_| !restarts && !request.rehearse)
        .flat_map(|saved| routes_within(store, saved))
    {
        check_rows(store, &saved, &request.key.profile, None)?;
        check_steps(store, &saved, &request.key.profile)?;
    }
    Ok(())
}

pub fn check_steps(store: &Store, saved: &SavedRoute, profile: &str) -> Outcome<()> {
    let Some(MarkedStep {
        run,
        number,
        intent,
    }) = store.step_in_doubt(saved.id, profile)?
    else {
        return Ok(());
    };
    Err(Failure::new(
        Trouble::Doubt,
        Cause::InDoubt {
            run,
            number,
            intent,
        },
    ))
}
