//! A run that stood still while its route was edited goes on with the steps that the studio now shows.

use super::runner::{Runner, innermost};
use crate::failure::{Failure, Outcome};

impl Runner {
    /// In front of a step. True if the steps from there on may be others now.
    pub(super) fn take_edits(&mut self) -> Outcome<bool> {
        if !std::mem::take(&mut self.job.status.lock().was_edited) {
            return Ok(false);
        }
        let (old, frame) = (&self.routes[0].saved, self.machine.frame());
        let new = self.job.shared.store.route(old.id)?;
        let route = frame
            .route
            .with_later_edits(frame.at(), &old.route, &new.route)
            .filter(|_| self.routes.len() == 1);
        let route = route.ok_or_else(|| {
            Failure::system("the route was edited meanwhile, and this run no longer fits it")
        })?;
        let run = innermost(&mut self.routes);
        // The later steps are without their pending repairs now, so the run speaks for none.
        (run.saved, run.record.steps, run.used) = (new, route.steps.len(), Vec::new());
        self.machine.frame_mut().route = route;
        Ok(true)
    }
}
