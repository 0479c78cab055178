//! Sees that fields stay as they were set until they are submitted, and that one with a secret gives none of it away.

use waymark_browser::{Contents, Element};
use waymark_route::check::holds;
use waymark_route::syntax::quote;
use waymark_route::words::is_deed;
use waymark_route::{Action, Aftermath, Cause, Step, Trouble};

use super::gate::Sent;
use super::send::{Controls, Try};
use super::state::{Driver, Typed};
use super::wanted::Wanted;
use super::widgets::ReadBack;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

fn is_unchanged(was: &Contents, is: &Contents) -> bool {
    was.checked == is.checked && was.choices == is.choices && holds(&was.text, &is.text)
}

impl Driver {
    /// What the control of a step that sets one holds now.
    pub(super) async fn contents_after(
        &self,
        step: &Step,
        element: Option<&Element>,
        read_back: ReadBack,
    ) -> Option<Contents> {
        match read_back {
            _ if !step.action.sets_state() => None,
            ReadBack::Holds(contents) => Some(contents),
            _ => element?.contents().await.ok(),
        }
    }

    /// Keeps an eye on the field that a step has set. A step that submits ends the watch over all.
    pub(super) fn remember_typed(
        &mut self,
        step: &Step,
        field: Option<(&Element, Contents)>,
        sent: Option<Sent>,
    ) {
        if let Some((element, held)) = field {
            self.typed
                .retain(|typed| typed.element.id() != element.id());
            if !step.pace.transient && !step.resets_itself() {
                self.typed.push(Typed {
                    step: step.clone(),
                    element: element.clone(),
                    held,
                    sent,
                });
            }
        } else if step.writes() && !step.action.sets_state() {
            self.typed.clear();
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
        let undone = self.undone().await.into_iter().rev();
        let forgotten = undone.map(|(at, now)| (self.typed.remove(at).step.id, now));
        forgotten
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
        let keeps_undoing = |step: &Step| {
            Failure::unmet(Cause::KeepsUndoing)
                .expecting(format!("{} still holds", quote(&step.intent)))
        };
        for (at, now) in &undone {
            let step = self.typed[*at].step.clone();
            if let (None, Some(target), Some(print)) = (now, &step.target, step.fingerprint()) {
                // A form that was drawn anew has new, empty fields. One that has moved on has none.
                let Some(found) = self
                    .find_at_once(&Wanted::of(&step, print, &target.locators))
                    .await?
                else {
                    continue;
                };
                self.typed[*at].element = found.candidate.element;
                if is_unchanged(
                    &self.typed[*at].held,
                    &self.typed[*at].element.contents().await?,
                ) {
                    continue;
                }
            }
            progress.log(format!(
                "the page had undone {}, so it was done again",
                quote(&step.intent)
            ));
            let controls = Controls {
                elements: vec![self.typed[*at].element.clone()],
                ..Controls::default()
            };
            let sent = self.typed[*at].sent.take().unwrap_or_else(Sent::nothing);
            let gate = sent
                .again(&step, Aftermath::Undone, progress)
                .ok_or_else(|| keeps_undoing(&step))?;
            match self.send(&step, &controls, gate, progress).await? {
                Try::Done(delivered) => self.typed[*at].sent = delivered.sent,
                Try::Again(_) => return Err(Failure::new(Trouble::Gone, Cause::ControlLeft)),
            }
        }
        let lost = if undone.is_empty() {
            None
        } else {
            self.undone()
                .await
                .into_iter()
                .find(|(_, now)| now.is_some())
        };
        lost.map_or(Ok(()), |(at, _)| Err(keeps_undoing(&self.typed[at].step)))
    }

    /// Whatever a field makes of a secret, by cutting it short or changing its case, is masked as the secret is.
    pub(super) async fn mask_secret_fields(&mut self) {
        self.secret_fields
            .retain(|field| self.window.document(field.document.id()).is_some());
        let fields: Vec<_> = self.secret_fields.iter().collect();
        for contents in Element::contents_of_all(&fields)
            .await
            .into_iter()
            .flatten()
        {
            if !self.vault.holds_secret(&contents.text) {
                self.vault.guard(&contents.text);
            }
        }
    }

    /// A key that edits or copies a secret would show it piece by piece.
    pub(super) fn check_keeps_secret(
        &self,
        action: &Action,
        element: Option<&Element>,
    ) -> Outcome<()> {
        let only_leaves = |key: &str| {
            ["enter", "return", "tab", "shift+tab", "escape", "esc"].contains(&&*key.to_lowercase())
        };
        let edits =
            matches!(action, Action::Press { key } if !only_leaves(key)) || *action == Action::Drag;
        let holds_secret = element.is_some_and(|element| {
            self.secret_fields
                .iter()
                .any(|field| field.id() == element.id())
        });
        if edits && holds_secret {
            Err(Failure::new(Trouble::Usage, Cause::EditsSecret))
        } else {
            Ok(())
        }
    }
}
