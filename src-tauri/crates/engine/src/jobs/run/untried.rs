//! A step that was edited, or only written down, is learned by the first run or rehearsal that comes to it.

use waymark_route::check::Scrutiny;
use waymark_route::flow::open_blocks;
use waymark_route::run::Mode;
use waymark_route::{Action, Contract, Stakes, Step};

use super::marks::Marker;
use super::runner::Runner;
use crate::driver::{Lesson, Replayed, Sequel, TriedOut};
use crate::failure::Outcome;
use crate::progress::Progress;

impl Runner {
    /// Puts the learned step into the run's route. Nothing if a rehearsal has found it to write.
    pub(super) async fn learn_sketch(
        &mut self,
        step: &mut Step,
        progress: &Progress,
    ) -> Outcome<Option<Replayed>> {
        let at = self.at();
        let skipped = || {
            progress.log("skipped, as its control is not there");
            Ok(Some(Replayed {
                skipped: true,
                ..Replayed::default()
            }))
        };
        let instruction = progress
            .bound(self.driver.instruction_for(step, progress))
            .await?;
        let element = progress
            .bound(self.driver.pointed_control(step, progress))
            .await?;
        if element.is_none() && step.fingerprint().is_some() {
            return skipped();
        }
        let lesson = Lesson {
            element,
            ..self.lesson_for(step)?
        };
        let learned = if self.machine.mode() == Mode::Rehearsal
            && self.machine.stakes_of(step) > Stakes::Reads
        {
            let lesson = Lesson {
                proof: None,
                ..lesson
            };
            match progress
                .bound(self.driver.try_out(step, &instruction, lesson, progress))
                .await?
            {
                TriedOut::Learned(learned) => *learned,
                TriedOut::Held(contract) => {
                    self.keep_held(contract);
                    return Ok(None);
                }
            }
        } else {
            let marker = Marker::new(&self.job.shared.store, &self.machine, &self.routes);
            let learned = progress
                .bound(
                    self.driver
                        .learn(&instruction, lesson, marker.gate(), progress),
                )
                .await;
            marker.finish(progress);
            learned?
        };
        // An optional step stays to be learned on a day when its control is there.
        if step.optional
            && step.target.is_some()
            && learned.value.is_none()
            && learned.step.fingerprint().is_none()
        {
            return skipped();
        }
        progress.log("learned, as it had never been done");
        for remark in &learned.remarks {
            progress.log(remark);
            let remark = format!("step {}: {remark}", at + 1);
            if step.action.listing().is_some() {
                self.caveat(&remark);
            }
            self.remark(remark);
        }
        // The checks that its editor has added were not part of what was learned, and count from now on.
        let untried = std::mem::replace(step, learned.step);
        let mut written = untried.check.clone();
        written.retain(|effect| !step.check.contains(effect));
        step.check.extend(written);
        let steps = &mut self.machine.frame_mut().route.steps;
        for start in open_blocks(&steps[..at]) {
            if let Action::Each { name, .. } = &steps[start].action {
                step.bind_to_row(name);
            }
        }
        step.stay_as_general_as(untried);
        steps[at] = step.clone();
        steps
            .iter_mut()
            .filter(|step| learned.changed_fields_of.contains(&step.id))
            .for_each(|step| step.pace.transient = true);
        Ok(Some(Replayed {
            value: learned.value,
            ..Replayed::default()
        }))
    }

    /// Notes what a rehearsal has kept the current step from sending.
    pub(super) fn keep_held(&mut self, contract: Contract) {
        let at = self.at();
        if let Some(sketch) = &mut self.machine.frame_mut().route.steps[at].sketch {
            sketch.held = Some(contract);
        }
    }

    fn lesson_for(&self, step: &Step) -> Outcome<Lesson> {
        let next = self.machine.frame().route.steps.get(self.at() + 1);
        let sequel = Sequel {
            is_last: next.is_none(),
            may_fail: next.is_some_and(|next| next.action.asserts()),
        };
        let (proof, scrutiny) = match step.held_contract() {
            // A repair that a person has redirected still has to send the old write.
            _ if step.contract.is_some() => (self.proof_for(step)?, None),
            Some(held) => {
                let rehearsed = Step {
                    contract: Some(held.clone()),
                    ..step.clone()
                };
                (
                    self.proof_for(&rehearsed).ok().flatten(),
                    Some(Scrutiny::Values),
                )
            }
            None => (None, None),
        };
        Ok(Lesson {
            id: step.id,
            element: None,
            sequel,
            proof,
            scrutiny,
        })
    }
}
