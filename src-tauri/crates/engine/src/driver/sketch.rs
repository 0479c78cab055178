//! Readies a written step for its first run.

use waymark_browser::Element;
use waymark_route::syntax::{Instruction, Query, parse_query};
use waymark_route::timing::{FIRST_VIEW_MS, WRITTEN_TARGET_MS};
use waymark_route::{Action, Step, Trouble};

use super::state::Driver;
use super::wanted::Wanted;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

impl Driver {
    /// The control of a step that a person has pointed at, which is known by more than its words.
    pub async fn pointed_control(
        &mut self,
        saved: &Step,
        progress: &Progress,
    ) -> Outcome<Option<Element>> {
        let step = self.make_concrete(saved);
        let Some((target, print)) = step.target.as_ref().zip(step.fingerprint()) else {
            return Ok(None);
        };
        let wanted = Wanted {
            strict: true,
            ..Wanted::of(&step, print, &target.locators)
        };
        let found =
            self.find(&wanted, progress)
                .await
                .map_err(|failure| match failure.trouble {
                    Trouble::Absent if !saved.line().contains("{{") && !step.action.asserts() => {
                        Failure {
                            trouble: Trouble::Missing,
                            ..failure
                        }
                    }
                    _ => failure,
                })?;
        Ok(found.map(|found| found.candidate.element))
    }

    /// The line to learn: with a target that fits the page, and the verb that its control takes.
    pub async fn instruction_for(&self, step: &Step, progress: &Progress) -> Outcome<Instruction> {
        let mut instruction = step.instruction().map_err(Failure::misuse)?;
        if step.fingerprint().is_some() {
            return Ok(instruction);
        }
        let alternatives = step.sketch.iter().flat_map(|sketch| &sketch.alternatives);
        let queries: Vec<_> = instruction
            .target
            .clone()
            .into_iter()
            .chain(alternatives.filter_map(|query| parse_query(query).ok()))
            .collect();
        let fit = loop {
            let quiet = self.quiet().await?;
            let is_late = progress.is_nearly_over();
            if quiet.for_ms >= FIRST_VIEW_MS || is_late {
                match self.first_to_fit(&queries).await? {
                    None if !queries.is_empty() && quiet.for_ms < WRITTEN_TARGET_MS && !is_late => {
                    }
                    fit => break fit,
                }
            }
            progress
                .wait(&self.window, "its control is on the page")
                .await;
        };
        let Some((query, element)) = fit else {
            return Ok(instruction);
        };
        instruction.target = Some(query.clone());
        // A recording does not tell a list from a field, and has the option's value.
        if let Action::Fill { text } = &instruction.action
            && let Some(label) = element.label_of_option(text).await?
        {
            instruction.action = Action::Select { label };
        }
        Ok(instruction)
    }

    async fn first_to_fit<'q>(
        &self,
        queries: &'q [Query],
    ) -> Outcome<Option<(&'q Query, Element)>> {
        for query in queries {
            match self.matches(query).await.as_deref() {
                Ok([one]) => {
                    return Ok(self
                        .window
                        .element(*one)
                        .ok()
                        .map(|element| (query, element)));
                }
                Err(failure) if !matches!(failure.trouble, Trouble::Usage | Trouble::Gone) => {
                    return Err(failure.clone());
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
