//! The rehearsal that follows a `save`. What it finds otherwise than the lesson did was the page's data.

use waymark_api::Event;
use waymark_route::{Route, Step};

use super::runner::Runner;
use crate::failure::Outcome;
use crate::progress::Progress;

impl Runner {
    /// In front of a step.
    pub(super) async fn steady(&mut self, step: &Step, progress: &Progress) -> Outcome<()> {
        let Some(has_other_inputs) = self.request.trial.filter(|_| self.routes.len() == 1) else {
            return Ok(());
        };
        if let Some(steadied) = progress
            .bound(self.driver.steadied(step, has_other_inputs, progress))
            .await?
        {
            let at = self.at();
            self.machine.frame_mut().route.steps[at] = steadied;
        }
        Ok(())
    }

    /// Only a trial that has come as far as it may shows that the job was still done.
    pub(super) fn keep_steadied(&mut self) {
        let saved = self.route().saved.clone();
        let route = Route {
            steps: self.machine.frame().route.steps.clone(),
            ..saved.route.clone()
        };
        let pairs = saved.route.steps.iter().zip(&route.steps).zip(1..);
        let remarks: Vec<_> = pairs
            .filter_map(|((old, new), number)| {
                Some(format!(
                    "step {number} no longer goes by {}",
                    new.lost_since(old)?
                ))
            })
            .collect();
        match self
            .job
            .shared
            .store
            .save_edit(saved.id, saved.version, route)
        {
            Ok(_) => remarks.into_iter().for_each(|remark| self.remark(remark)),
            Err(error) => self.remark(format!("what it learned could not be saved: {error}")),
        }
        self.job.shared.emit(Event::Routes);
    }
}
