//! Sees that fields stay as they were set until they are submitted, and that one with a secret gives none of it away.

use waymark_browser::{Contents, Element};
use waymark_route::syntax::quote;
use waymark_route::widgets::holds;
use waymark_route::words::is_deed;
use waymark_route::{Action, Aftermath, Cause, Step, Trouble, timing};

use super::gate::Sent;
use super::send::{Controls, Try};
use super::state::{Driver, Typed};
use super::wanted::Wanted;
use super::widgets::{ReadBack, shows};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

impl Typed {
    fn is_unchanged(&self, now: &Contents) -> bool {
        let Self { held, step, .. } = self;
        match step.action {
            // The text in the field of a drawn list is only what it was searched for.
            Action::Select { .. } if held.choices.is_none() => {
                shows(&step.action, held) != Some(true) || shows(&step.action, now) == Some(true)
            }
            Action::Check | Action::Uncheck => held.checked == now.checked,
            _ => held.choices == now.choices && holds(&held.text, &now.text),
        }
    }

    fn still_holds(&self) -> String {
        format!("{} still holds", quote(&self.step.intent))
    }

    /// Whether it is the field's own doing if this step changes it: all that the step did to it was to leave it.
    fn is_only_left_by(&self, step: &Step) -> bool {
        let role = self.step.fingerprint().map_or("", |print| &print.role);
        match (&self.step.action, &step.action) {
            (Action::Fill { .. }, Action::Press { key }) => {
                key.ends_with("Tab") && role != "combobox"
            }
            (Action::Fill { .. }, next) => {
                next.sets_state() && !["combobox", "searchbox"].contains(&role)
            }
            (Action::Check, Action::Check) => {
                role == "option" && step.fingerprint().is_some_and(|print| print.role == role)
            }
            _ => false,
        }
    }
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

    /// What each field holds now. One that has left the page holds nothing.
    async fn typed_contents(&self) -> Vec<Option<Contents>> {
        Element::contents_of_all(
            &self
                .typed
                .iter()
                .map(|typed| &typed.element)
                .collect::<Vec<_>>(),
        )
        .await
    }

    /// While learning: forgets the fields that a step has changed, and returns the ids of their steps.
    pub(super) async fn forget_changed(&mut self, by: &Step) -> Vec<u32> {
        let last = self.typed.iter().rposition(|typed| typed.step.id != by.id);
        let mut changed = Vec::new();
        for (at, now) in self.typed_contents().await.into_iter().enumerate().rev() {
            let typed = &self.typed[at];
            let stays = |now: &Contents| {
                typed.is_unchanged(now) || last == Some(at) && typed.is_only_left_by(by)
            };
            if !now.as_ref().is_some_and(stays) {
                changed.extend(now.map(|_| typed.step.id));
                self.typed.remove(at);
            }
        }
        changed
    }

    /// Just before a step that may submit. Takes the focus from the fields, as its click is about to, and sets once more
    /// each that the page has undone. Returns the steps whose texts the page has turned into chips.
    pub(super) async fn ready_fields(
        &mut self,
        step: &Step,
        control: Option<&Element>,
        minds_complaints: bool,
        progress: &Progress,
    ) -> Outcome<Vec<Step>> {
        self.typed
            .retain(|typed| self.window.document(typed.element.document.id()).is_some());
        let print = step.fingerprint().filter(|_| step.action == Action::Click);
        let submits = step.risky
            || step.writes()
            || print.is_some_and(|print| print.role == "button" && is_deed(&print.name));
        let button =
            control.filter(|_| print.is_some_and(|print| submits || print.role == "button"));
        let mut chips = Vec::new();
        let mut was_restored = false;
        while !self.typed.is_empty() {
            let has_focus = was_restored
                || self
                    .typed
                    .last()
                    .is_some_and(|last| last.held.choices.is_none() && last.held.checked.is_none());
            if let Some(button) = button.filter(|_| has_focus) {
                button.take_focus(submits).await?;
            }
            let (mut undone, mut complaint) = (Vec::new(), None);
            for (at, now) in self.typed_contents().await.into_iter().enumerate().rev() {
                let Some(now) = self.contents_or_successors(at, now).await? else {
                    continue;
                };
                let typed = &self.typed[at];
                if typed.is_unchanged(&now) {
                    let is_news = !now.complaint.is_empty()
                        && now.complaint != typed.held.complaint
                        && matches!(typed.step.action, Action::Fill { .. });
                    complaint = is_news
                        .then(|| {
                            Failure::unmet(Cause::Objects(now.complaint))
                                .expecting(typed.still_holds())
                        })
                        .or(complaint);
                } else if now.text.is_empty()
                    && at + 1 == self.typed.len()
                    && typed.element.shows_beside(&typed.held.text).await?
                {
                    chips.push(self.typed.remove(at).step);
                } else {
                    undone.insert(0, (at, now));
                }
            }
            match (
                undone.first(),
                complaint.filter(|_| minds_complaints && submits),
            ) {
                (Some((at, now)), _) if was_restored => return Err(self.not_kept(*at, now)),
                (Some(_), _) => {
                    for (at, now) in undone {
                        self.set_again(at, &now, progress).await?;
                    }
                    was_restored = true;
                }
                // A page may still be asking its server about the value.
                (None, Some(_))
                    if self.quiet().await?.for_ms < timing::SWITCH_MS
                        && !progress.is_nearly_over() =>
                {
                    progress
                        .wait(&self.window, "the page accepts its fields")
                        .await
                }
                (None, complaint) => return complaint.map_or(Ok(chips), Err),
            }
        }
        Ok(chips)
    }

    /// A form that was drawn anew has new, empty fields. One that has moved on has none.
    async fn contents_or_successors(
        &mut self,
        at: usize,
        now: Option<Contents>,
    ) -> Outcome<Option<Contents>> {
        let step = &self.typed[at].step;
        let (None, Some(target), Some(print)) = (&now, &step.target, step.fingerprint()) else {
            return Ok(now);
        };
        let Some(found) = self
            .find_at_once(&Wanted::of(step, print, &target.locators))
            .await?
        else {
            return Ok(None);
        };
        self.typed[at].element = found.candidate.element;
        Ok(Some(self.typed[at].element.contents().await?))
    }

    fn not_kept(&self, at: usize, now: &Contents) -> Failure {
        let typed = &self.typed[at];
        let cause = match typed.step.action {
            Action::Fill { .. } if now.text.is_empty() => Cause::EmptiedWhenLeft,
            Action::Fill { .. } => {
                Cause::Holds((!self.vault.holds_secret(&typed.held.text)).then(|| now.text.clone()))
            }
            _ => Cause::KeepsUndoing,
        };
        Failure::unmet(cause).expecting(typed.still_holds())
    }

    async fn set_again(&mut self, at: usize, now: &Contents, progress: &Progress) -> Outcome<()> {
        let step = self.typed[at].step.clone();
        let sent = self.typed[at].sent.take().unwrap_or_else(Sent::nothing);
        let gate = sent
            .again(&step, Aftermath::Undone, progress)
            .ok_or_else(|| self.not_kept(at, now))?;
        progress.log(format!(
            "the page had undone {}, so it was done again",
            quote(&step.intent)
        ));
        let controls = Controls {
            elements: vec![self.typed[at].element.clone()],
            ..Controls::default()
        };
        match self.send(&step, &controls, gate, progress).await? {
            Try::Done(delivered) => self.typed[at].sent = delivered.sent,
            Try::Again(_) => return Err(Failure::new(Trouble::Gone, Cause::ControlLeft)),
        }
        Ok(())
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
            let text = if contents.spread.len() > contents.text.len() {
                contents.spread
            } else {
                contents.text
            };
            if !self.vault.holds_secret(&text) {
                self.vault.guard(&text);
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
