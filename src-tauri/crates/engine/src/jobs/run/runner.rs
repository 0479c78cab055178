//! A run's state machine, with what its commands work on.

use std::sync::Arc;

use waymark_api::{Event, RunState, StepState};
use waymark_route::check::{Exchange, Need, Observation};
use waymark_route::run::Run;
use waymark_route::{Step, Trouble};

use super::frame::{ProvedWrite, RouteRun};
use crate::driver::Driver;
use crate::failure::{Failure, Outcome};
use crate::jobs::context::JobContext;
use crate::jobs::request::Request;
use crate::progress::Progress;

pub struct Runner {
    pub(super) job: Arc<JobContext>,
    /// The call that began it.
    pub(super) request: Request,
    pub(super) machine: Run,
    /// One for each of the machine's frames.
    pub(super) routes: Vec<RouteRun>,
    /// The innermost route's.
    pub driver: Driver,
    /// Why it is parked, or has ended.
    pub failure: Option<Failure>,
    /// Why a person's pointing has not repaired it.
    pub(super) refusal: Option<Failure>,
    /// The writes that a person has sent during a take-over, and that no step has been found to send.
    pub(super) sent_by_hand: Vec<Exchange>,
    /// What followed the broken step's action.
    pub(super) unmet: Option<Box<Observation>>,
    /// The writes that a dry run or a rehearsal has kept from leaving, if it has worked a control that sends any.
    pub(super) held: Option<Vec<waymark_api::HeldWrite>>,
    /// The last write that it has passed on the word of a proof.
    pub(super) proved: Option<ProvedWrite>,
    pub(super) handed: super::handed::Handed,
}

/// The route that the run is in. There is always one.
pub(super) fn innermost(routes: &mut [RouteRun]) -> &mut RouteRun {
    let last = routes.len() - 1;
    &mut routes[last]
}

impl Runner {
    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn is_parked(&self) -> bool {
        self.machine.is_parked()
    }

    pub fn has_written(&self) -> bool {
        self.machine
            .frames()
            .iter()
            .any(|frame| frame.has_written())
    }

    pub fn was_signed_out_after_a_write(&self) -> bool {
        let is_signed_out = |failure: &Failure| failure.trouble == Trouble::Person(Need::SignIn);
        self.has_written()
            && self.routes.len() == 1
            && self.failure.as_ref().is_some_and(is_signed_out)
    }

    /// It waited for a person half way, or they have worked its page, and the same call again is to take it further.
    pub fn waits_to_go_on(&self, request: &Request) -> bool {
        self.machine
            .halt()
            .is_some_and(|halt| halt.trouble.awaits_a_person())
            && (self.machine.is_half_way() || self.job.status.lock().handwork_since.is_some())
            && (&request.inputs, request.dry_run) == (&self.request.inputs, self.request.dry_run)
            && self.driver.window.is_alive()
    }

    pub(super) fn route(&self) -> &RouteRun {
        &self.routes[self.routes.len() - 1]
    }

    pub(super) fn at(&self) -> usize {
        self.machine.frame().at()
    }

    pub fn step(&self) -> Outcome<Step> {
        self.machine
            .frame()
            .step()
            .cloned()
            .ok_or_else(|| Failure::misuse("the run has ended"))
    }

    pub(super) fn report(&mut self, step: &Step, state: StepState, progress: &Progress) {
        let at = self.at();
        innermost(&mut self.routes)
            .record
            .report((at, step), state, None, &self.driver, progress);
    }

    pub(super) fn remark(&mut self, remark: impl Into<String>) {
        innermost(&mut self.routes)
            .record
            .remarks
            .push(remark.into());
    }

    /// Notes what a list or a loop has left out, which also holds of the routes that have called this one.
    pub(super) fn caveat(&mut self, caveat: &str) {
        let caveat = self.driver.vault.mask(caveat);
        for RouteRun { record, .. } in &mut self.routes {
            if !record.caveats.contains(&caveat) {
                record.caveats.push(caveat.clone());
            }
        }
    }

    pub fn announce(&self, state: RunState) {
        let shared = &self.job.shared;
        self.routes
            .iter()
            .for_each(|route| shared.unstored.forget_run(route.record.id));
        for run in self
            .routes
            .iter()
            .filter_map(|route| shared.store.set_run_state(route.record.id, state).ok())
        {
            shared.emit(Event::Run { run });
        }
    }
}
