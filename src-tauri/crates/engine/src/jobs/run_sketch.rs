//! A run learns the steps that have only been written down.

use waymark_api::Event;
use waymark_route::flow::open_blocks;
use waymark_route::{Action, Route, Step};

use super::Desk;
use super::run::Run;
use crate::driver::{Lesson, Outcome, Passed, Progress};

impl Run {
    pub(super) async fn learn_sketch(
        &mut self,
        desk: &Desk,
        step: &Step,
        progress: &Progress,
    ) -> Outcome<Passed> {
        let (places, at, next) = (self.places(), self.at, self.route.steps.get(self.at + 1));
        let may_fail = next.is_some_and(|next| next.action.asserts());
        let lesson = Lesson {
            id: step.id,
            is_last: next.is_none(),
            may_fail,
            ..Lesson::default()
        };
        let instruction = progress
            .bound(self.driver.instruction_for(step, progress))
            .await?;
        let is_marked = self.as_marked(step).risky;
        let before = |step: &Step| {
            Self::mark(
                &desk.shared,
                &places,
                &Step {
                    risky: step.risky || is_marked,
                    ..step.clone()
                },
            )
        };
        let learned = progress
            .bound(self.driver.learn(&instruction, lesson, &before, progress))
            .await?;
        // An optional step stays to be learned on a day when its control is there.
        if step.optional
            && step.target.is_some()
            && learned.value.is_none()
            && learned.step.fingerprint().is_none()
        {
            progress.log("skipped, as its control is not there");
            return Ok(Passed {
                skipped: true,
                ..Passed::default()
            });
        }
        progress.log("learned, as it had never been done");
        learned
            .remarks
            .iter()
            .for_each(|remark| progress.log(remark));
        self.remarks.extend(
            learned
                .remarks
                .iter()
                .map(|remark| format!("step {}: {remark}", at + 1)),
        );
        self.has_committed |= progress.was_sent() && (learned.step.risky || learned.step.writes());
        self.route.steps[at] = learned.step;
        for start in open_blocks(&self.route.steps[..at]) {
            if let Action::Each { name, .. } = self.route.steps[start].action.clone() {
                self.route.steps[at].bind_to_row(&name);
            }
        }
        let changed = self
            .route
            .steps
            .iter_mut()
            .filter(|step| learned.changed_fields_of.contains(&step.id));
        changed.for_each(|step| step.pace.transient = true);
        Ok(Passed {
            value: learned.value,
            ..Passed::default()
        })
    }

    /// Only a run that has reached its end shows that what it saw is how the job goes.
    pub(super) fn keep_learned(&mut self, desk: &Desk) {
        if self
            .saved
            .route
            .steps
            .iter()
            .all(|step| step.sketch.is_none())
        {
            return;
        }
        let mut route = Route {
            background: self.driver.background.clone(),
            ..self.route.clone()
        };
        for step in &mut route.steps {
            step.forget_polls(&route.background);
            step.map_seen(&|text| self.driver.vault.hide(text));
        }
        match desk.shared.store.save_first_run(self.saved.id, &route) {
            Ok(saved) if saved.version == self.saved.version => {}
            Ok(saved) => self.remarks.push(format!(
                "its checks were learned, and saved as version {}",
                saved.version
            )),
            Err(error) => self
                .remarks
                .push(format!("what it learned could not be saved: {error}")),
        }
        desk.shared.emit(Event::Routes);
    }
}
