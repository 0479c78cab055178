//! What a run writes down as it goes: each step's outcome, and repairs.

use waymark_api::{Author, Event, StepOutcome, StepState};
use waymark_route::RepairKind;
use waymark_store::NewRepair;

use super::Desk;
use super::run::Run;
use crate::driver::{Failure, Mend, Outcome, Progress};
use crate::pictures::Cut;

impl Run {
    /// Records a repair as pending, unless the very same one is pending already.
    pub(super) async fn propose(
        &mut self,
        desk: &Desk,
        mend: Mend,
        author: Author,
        check_result: Option<String>,
    ) -> Outcome<waymark_route::Change> {
        let (
            store,
            Mend {
                mut change,
                reason,
                agrees,
                differs,
                picture,
            },
        ) = (&desk.shared.store, mend);
        let gist = |change: &waymark_route::Change| {
            (
                change.kind,
                change.before.id,
                change
                    .after
                    .as_ref()
                    .map(|step| (step.line(), step.check.clone())),
            )
        };
        if author == Author::Waymark
            && store
                .pending_repairs(self.saved.id)?
                .iter()
                .any(|pending| gist(&pending.change) == gist(&change))
        {
            return Ok(change);
        }
        if let Some(step) = change.after.as_mut().filter(|step| step.id == 0) {
            step.id = store.next_step_id(self.saved.id)?;
        }
        let after_picture = match picture {
            Some(shot) => shot
                .develop(Cut::AroundControl)
                .await
                .and_then(|jpeg| store.add_picture(&jpeg).ok()),
            None => None,
        };
        let mask = |texts: Vec<String>| {
            texts
                .iter()
                .map(|text| self.driver.vault.mask(text))
                .collect()
        };
        let (reason, agrees, differs) =
            (self.driver.vault.mask(&reason), mask(agrees), mask(differs));
        let repair = store.add_repair(NewRepair {
            route_id: self.saved.id,
            change,
            reason,
            agrees,
            differs,
            author,
            check_result,
            after_picture,
            run: Some(self.id),
        })?;
        let verb = match (author, repair.change.kind) {
            (Author::Waymark, RepairKind::Check) => "got a new check",
            (Author::Waymark, _) => "healed",
            _ => "repaired",
        };
        let standing = match repair.change.usable_while_pending(self.saved.policy) {
            true => "is pending, and later runs use it".into(),
            false => format!(
                "is pending, and unused until a person runs: waymark approve {}",
                repair.id
            ),
        };
        self.remarks.push(format!(
            "step {} {verb}: repair {} {standing}",
            self.at + 1,
            repair.id
        ));
        let change = repair.change.clone();
        if repair.check_result.is_none() && author == Author::Waymark {
            self.withheld.push(repair);
        }
        [Event::Repairs, Event::Routes]
            .into_iter()
            .for_each(|event| desk.shared.emit(event));
        Ok(change)
    }

    /// Notes how the current step stands, and returns the place of that note.
    pub(super) fn report(
        &mut self,
        desk: &Desk,
        state: StepState,
        progress: &Progress,
        failure: Option<&Failure>,
    ) -> usize {
        let (step, vault) = (&self.route.steps[self.at], &self.driver.vault);
        let outcome = StepOutcome {
            step_id: step.id,
            number: self.at as u32 + 1,
            intent: vault.mask(&waymark_route::template::with_inputs(
                &step.intent,
                &self.driver.inputs,
            )),
            state,
            took_ms: progress.elapsed().as_millis() as u64,
            log: progress
                .lines()
                .iter()
                .map(|line| vault.mask(line))
                .collect(),
            expected: failure
                .and_then(|failure| failure.expected.as_deref())
                .map(|text| vault.mask(text)),
            seen: failure.map(|failure| vault.mask(&failure.cause)),
            picture: None,
        };
        if state != StepState::Running {
            tracing::info!(number = outcome.number, ?state, took_ms = outcome.took_ms, log = ?outcome.log, seen = outcome.seen);
        }
        let place = self
            .outcomes
            .iter()
            .position(|earlier| earlier.step_id == outcome.step_id);
        match place.filter(|_| !self.loops.is_empty()) {
            Some(place) => {
                self.outcomes[place] = StepOutcome {
                    picture: self.outcomes[place].picture,
                    ..outcome
                }
            }
            None => {
                self.outcomes
                    .retain(|earlier| earlier.step_id != outcome.step_id);
                self.outcomes.push(outcome);
            }
        }
        let place = place
            .filter(|_| !self.loops.is_empty())
            .unwrap_or(self.outcomes.len() - 1);
        self.emit_step(desk, place);
        place
    }

    pub(super) fn emit_step(&self, desk: &Desk, outcome: usize) {
        let (task, outcome) = (self.saved.task.clone(), self.outcomes[outcome].clone());
        desk.shared.emit(Event::Step {
            run: Some(self.id),
            task,
            of: self.route.steps.len() as u32,
            outcome,
        });
    }
}
