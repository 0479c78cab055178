//! Sees that fields stay as they were set until they are submitted.

use waymark_browser::{Contents, Element};
use waymark_route::check::holds;
use waymark_route::syntax::quote;
use waymark_route::words::is_deed;
use waymark_route::{Action, Step};

use super::find::Wanted;
use super::{Driver, Failure, Outcome, Progress, Trouble};

/// A field that a step has set.
pub struct Typed {
    /// With this run's inputs in it.
    step: Step,
    element: Element,
    /// What it held afterwards.
    held: Contents,
}

fn is_unchanged(was: &Contents, is: &Contents) -> bool {
    was.checked == is.checked && was.choices == is.choices && holds(&was.text, &is.text)
}

impl Driver {
    /// Keeps an eye on the field that a step has just set.
    pub(super) async fn remember_typed(&mut self, step: &Step, element: &Element) {
        self.typed
            .retain(|typed| typed.element.id() != element.id());
        let known = self.just_set.take().filter(|(id, _)| *id == element.id());
        let held = async {
            match known {
                Some((_, held)) => Ok(held),
                None => element.contents().await,
            }
        };
        if step.action.sets_state()
            && !step.pace.transient
            && let Ok(held) = held.await
        {
            self.typed.push(Typed {
                step: step.clone(),
                element: element.clone(),
                held,
            });
        }
    }

    pub fn forget_typed(&mut self, step_id: u32) {
        self.typed.retain(|typed| typed.step.id != step_id);
    }

    async fn undone(&self) -> Vec<(usize, Option<Contents>)> {
        let fields: Vec<_> = self.typed.iter().map(|typed| &typed.element).collect();
        let changed = Element::contents_of_all(&fields)
            .await
            .into_iter()
            .enumerate();
        changed
            .filter(|(at, now)| {
                now.as_ref()
                    .is_none_or(|now| !is_unchanged(&self.typed[*at].held, now))
            })
            .collect()
    }

    /// While learning: forgets the fields that the last action has changed, and returns the ids of their steps.
    pub(super) async fn forget_changed(&mut self) -> Vec<u32> {
        let undone = self.undone().await;
        undone
            .into_iter()
            .rev()
            .map(|(at, now)| (self.typed.remove(at).step.id, now))
            .filter(|(_, now)| now.is_some())
            .map(|(id, _)| id)
            .collect()
    }

    /// Moves the focus to a button that submits, as its click is about to. Returns the steps whose fields that empties.
    pub(super) async fn leave_fields(
        &self,
        step: &Step,
        button: Option<&Element>,
    ) -> Outcome<Vec<Step>> {
        let submits = step
            .fingerprint()
            .is_some_and(|print| print.role == "button" && is_deed(&print.name));
        let last = self
            .typed
            .last()
            .filter(|typed| matches!(typed.step.action, Action::Fill { .. }));
        let Some((button, last)) = button
            .zip(last)
            .filter(|_| submits && step.action == Action::Click)
        else {
            return Ok(Vec::new());
        };
        button.focus().await?;
        let is_emptied = last
            .element
            .contents()
            .await
            .is_ok_and(|now| now.text.is_empty() && !last.held.text.is_empty());
        Ok(Vec::from_iter(is_emptied.then(|| last.step.clone())))
    }

    /// Just before a step that may submit: sets once more each field that the page has undone.
    pub(super) async fn restore_typed(&mut self, progress: &Progress) -> Outcome<()> {
        self.typed
            .retain(|typed| self.window.document(typed.element.document.id()).is_some());
        let undone = self.undone().await;
        for (at, now) in &undone {
            let (step, mut element) = (
                self.typed[*at].step.clone(),
                self.typed[*at].element.clone(),
            );
            if let (None, Some(target), Some(print)) = (now, &step.target, step.fingerprint()) {
                // A form that was drawn anew has new, empty fields. One that has moved on has none.
                let Some(found) = self
                    .find_at_once(&Wanted::of(&step, print, &target.locators))
                    .await?
                else {
                    continue;
                };
                element = found.candidate.element;
                self.typed[*at].element = element.clone();
                if is_unchanged(&self.typed[*at].held, &element.contents().await?) {
                    continue;
                }
            }
            progress.log(format!(
                "the page had undone {}, so it was done again",
                quote(&step.intent)
            ));
            let outcome = self.set(&step.action, &element, &|| Ok(()), progress).await;
            progress.set_sent(false);
            outcome?;
        }
        let lost = if undone.is_empty() {
            None
        } else {
            self.undone()
                .await
                .into_iter()
                .find(|(_, now)| now.is_some())
        };
        lost.map_or(Ok(()), |(at, _)| {
            Err(
                Failure::new(Trouble::Unmet, "the page keeps undoing it").expecting(format!(
                    "{} still holds",
                    quote(&self.typed[at].step.intent)
                )),
            )
        })
    }
}
