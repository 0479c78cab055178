//! Sends an action for the first time, and makes its check from what follows.

use serde_json::Value;
use waymark_browser::{Armed, Contents, Element, Questions, now};
use waymark_route::check::{
    Download, Exchange, ExchangeKind, Observation, Symptom, Traffic, infer, same_owner,
};
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Action, Cause, Effect, Sketch, Stakes, Step, Trouble, timing};

use super::files::content_of;
use super::gate::{Gate, Sent};
use super::send::{Controls, Delivered, Try};
use super::state::Driver;
use super::widgets::{ReadBack, shows};
use crate::failure::{Failure, Outcome};
use crate::pictures::Screenshot;
use crate::progress::Progress;

pub struct Learned {
    pub step: Step,
    /// What was read, or the path of what was downloaded.
    pub value: Option<Value>,
    /// What the author should know.
    pub remarks: Vec<String>,
    /// Why it could not be found again even on this page.
    pub doubt: Option<String>,
    /// The earlier steps whose fields it has changed.
    pub changed_fields_of: Vec<u32>,
    pub picture: Option<Screenshot>,
    /// The choices of its form, before it was sent.
    pub presets: Vec<waymark_route::Preset>,
}

impl Learned {
    pub fn of(step: Step) -> Self {
        Self {
            step,
            value: None,
            remarks: Vec::new(),
            doubt: None,
            changed_fields_of: Vec::new(),
            picture: None,
            presets: Vec::new(),
        }
    }
}

/// What the lines after an action say about it.
#[derive(Clone, Copy, Default)]
pub struct Sequel {
    /// Nothing follows that could catch a late effect.
    pub is_last: bool,
    /// An expect follows, so an error may be what the author is after.
    pub may_fail: bool,
}

impl Driver {
    pub(super) async fn await_aftermath(&self, progress: &Progress) -> Outcome<()> {
        while (now() - self.acted_at() < timing::AFTERMATH_MS
            || self.quiet().await?.for_ms < timing::WATCH_MS
                && progress.elapsed() < timing::READ_ANYWAY)
            && !progress.is_nearly_over()
        {
            progress.wait(&self.window, "the value has arrived").await;
        }
        Ok(())
    }

    /// Sends and watches, with yes as the answer to every question.
    pub(super) async fn learn_action<'a>(
        &mut self,
        learned: &mut Learned,
        controls: &Controls,
        sequel: Sequel,
        gate: Gate<'a>,
        progress: &Progress,
    ) -> Outcome<Try<'a, ()>> {
        self.window.answer_questions(Questions::AcceptAll);
        let outcome = self
            .send_and_watch(learned, controls, sequel, gate, progress)
            .await;
        self.window.answer_questions(Questions::RefuseAll);
        outcome
    }

    async fn send_and_watch<'a>(
        &mut self,
        learned: &mut Learned,
        controls: &Controls,
        sequel: Sequel,
        gate: Gate<'a>,
        progress: &Progress,
    ) -> Outcome<Try<'a, ()>> {
        let (step, element) = (self.make_concrete(&learned.step), controls.elements.first());
        let timers = self.watch_timers(&step, element).await;
        let untried = Step {
            sketch: Some(Sketch::default()),
            ..step.clone()
        };
        let Delivered {
            armed,
            sent,
            read_back,
            has_slipped,
        } = match self.send(&untried, controls, gate, progress).await? {
            Try::Done(delivered) => delivered,
            Try::Again(gate) => return Ok(Try::Again(gate)),
        };
        let differs = if let ReadBack::Differs(failure) = &read_back {
            Some(failure.clone())
        } else {
            None
        };
        let has_arrived = step.action == Action::Drag && matches!(read_back, ReadBack::Holds(_));
        let held = self.contents_after(&step, element, read_back).await;
        let mut seen = self
            .watch(&armed, &step.action, sequel.is_last, progress)
            .await?;
        if let Some(timers) = timers.filter(|_| !seen.new_document) {
            let had_written = self.has_written(&seen);
            learned.step.pace.defers_ms = self.await_timers(&step, &armed, &timers, progress).await;
            // What else such a timer does, such as taking a toast away, is no part of the step.
            if !had_written && self.has_written_since(&seen) {
                seen = self.settle(&armed, timing::WATCH_MS, progress).await?;
            }
        }
        self.check_held(armed.at(), progress)?;
        self.mask_secret_fields().await;
        if let Some(failure) = self.refusal(&learned.step, &seen, sequel.may_fail) {
            if self.took_no_effect(&step, &seen).await {
                progress.set_sent(None);
            }
            return Err(failure);
        }
        self.check_carried(&step, &seen)?;
        self.guard = None;
        // A field that has kept another text has not acted on this one.
        let has_another_text = matches!(step.action, Action::Fill { .. })
            && held.as_ref().is_some_and(|held| !held.text.is_empty());
        if let Some(failure) = differs.filter(|_| has_another_text || !self.has_acted(&seen)) {
            let aftermath = self.not_held(&armed).await?;
            let gate = sent
                .zip(aftermath)
                .and_then(|(sent, aftermath)| sent.again(&step, aftermath, progress));
            return gate.map(Try::Again).ok_or(failure);
        }
        self.check_download(&step, &seen)?;
        if step.answer.is_some() && !self.window.has_answered_prompt() {
            return Err(Failure::unmet(Cause::NoPrompt).expecting("a prompt takes the answer"));
        }
        self.conclude(learned, element.zip(held), sent, &seen).await;
        learned.value = self.keep_download(&step, &seen)?.or(learned.value.take());
        learned
            .step
            .check
            .extend(has_arrived.then_some(Effect::Holds));
        if has_slipped && learned.step.check.is_empty() {
            return Err(Failure::unmet(Cause::Slipped));
        }
        Ok(Try::Done(()))
    }

    /// Watches an action until the page is quiet. One that seems to have done nothing is given longer.
    pub async fn watch(
        &mut self,
        armed: &Armed,
        action: &Action,
        is_last: bool,
        progress: &Progress,
    ) -> Outcome<Observation> {
        let quiet_ms = if matches!(action, Action::Fill { .. }) {
            timing::WATCH_TYPING_MS
        } else {
            timing::WATCH_MS
        };
        let seen = self.settle(armed, quiet_ms, progress).await?;
        let is_click = matches!(action, Action::Click | Action::DoubleClick);
        let is_silent = is_click
            && infer(action, &seen, self.traffic(), &self.followed)
                .check
                .is_empty();
        if is_last && !seen.new_document || is_silent {
            self.settle(armed, timing::AFTERMATH_MS, progress).await
        } else {
            Ok(seen)
        }
    }

    /// Whether the action has caused a write by now, which may be later than it was last looked at.
    pub fn has_written_since(&self, seen: &Observation) -> bool {
        let mut exchanges = self.window.exchanges_since(seen.acted_at);
        exchanges.retain(|exchange| {
            exchange.started_at - seen.acted_at < timing::LATE_WRITE_MS + timing::WATCH_MS
        });
        self.has_written(&Observation {
            exchanges,
            acted_at: seen.acted_at,
            ..Observation::default()
        })
    }

    pub fn has_written(&self, seen: &Observation) -> bool {
        self.traffic()
            .caused(seen)
            .iter()
            .any(|exchange| exchange.is_write())
    }

    /// A control that does not keep its value has worked all the same if a write left, or the page said something new.
    fn has_acted(&self, seen: &Observation) -> bool {
        let notes = seen.notes();
        (self.has_written(seen) || !notes.is_empty()) && !notes.iter().any(|note| note.is_error())
    }

    /// Gives the step the check that follows from what was seen. `field` is its control, with what that held when it was set.
    pub(super) async fn conclude(
        &mut self,
        learned: &mut Learned,
        field: Option<(&Element, Contents)>,
        sent: Option<Sent>,
        seen: &Observation,
    ) {
        let step = &mut learned.step;
        let inferred = infer(&step.action, seen, self.traffic(), &self.followed);
        (step.check, step.tolerated, step.pace.lull_ms) =
            (inferred.check, inferred.tolerated, inferred.lull_ms);
        if let Some((element, _)) = &field {
            self.note_worked(step, element).await;
        }
        let mut contract = self.contract_of(seen, &step.check, learned.presets.clone());
        contract.presets.retain(|_| {
            step.risky
                || !contract.writes.is_empty()
                || seen.asked.iter().any(|asked| asked.is_question)
        });
        step.contract = Some(contract)
            .filter(|contract| step.action.works_a_control() || !contract.writes.is_empty());
        let caused = self
            .traffic()
            .caused(seen)
            .into_iter()
            .filter(|exchange| exchange.is_write());
        self.own_writes
            .extend(caused.map(Traffic::signature).collect::<Vec<_>>());
        for asked in &seen.asked {
            let said = quote(&clip(&asked.text, 200));
            learned.remarks.push(if asked.is_question {
                format!("accepted {said}")
            } else {
                format!("the page alerted {said}")
            });
            if asked.is_question && !std::mem::replace(&mut step.risky, true) {
                learned
                    .remarks
                    .push("marked risky, as it asks for a confirmation".into());
            }
        }
        let errors = seen
            .notes()
            .into_iter()
            .filter(|note| note.is_message() && note.is_error());
        if let Some(error) = errors.take(1).find(|_| step.writes() && step.may_submit()) {
            learned.remarks.push(format!(
                "the page says {}, which replays will expect",
                quote(&clip(&error.text, 120))
            ));
        }
        if seen.new_tab {
            learned
                .remarks
                .push("opened a tab, which is now the current one".into());
        }
        if let Some(Download::Saved { path }) = &seen.download {
            step.check.extend(content_of(path));
            learned.value = Some(path.as_str().into());
        }
        if let Some((element, _)) = field.as_ref().filter(|_| self.has_acted(seen))
            && self
                .has_reset(&self.make_concrete(step).action, element)
                .await
        {
            step.check.retain(|effect| *effect != Effect::Holds);
            step.check
                .extend(step.check.is_empty().then_some(Effect::Changed));
            learned.remarks.push(
                "its control acts and then resets itself, so it is checked by what it does".into(),
            );
        }
        // What a submit clears was still needed by it, and is forgotten here.
        self.remember_typed(&self.make_concrete(step), field, sent);
        learned
            .changed_fields_of
            .extend(self.forget_changed(step).await);
        step.pace.transient |= learned.changed_fields_of.contains(&step.id);
    }

    async fn has_reset(&self, action: &Action, element: &Element) -> bool {
        element
            .contents()
            .await
            .is_ok_and(|contents| shows(action, &contents) == Some(false))
    }

    /// Why an action that was just learned has not worked, and so is not worth keeping.
    pub fn refusal(&self, step: &Step, seen: &Observation, may_fail: bool) -> Option<Failure> {
        let own = self.traffic().caused(seen).into_iter().rfind(|exchange| {
            exchange.kind == ExchangeKind::Page
                || exchange.is_write()
                    && !seen.new_document
                    && same_owner(&exchange.url, &seen.from)
        });
        if let Some(exchange) = own.filter(|exchange| exchange.failed()) {
            let Some(status) = exchange.status.filter(|status| *status >= 400) else {
                return Some(Failure::unreachable(
                    &exchange.url,
                    exchange.failure.as_deref().unwrap_or_default(),
                ));
            };
            // A sign-in form may well come with 401 or 403.
            if status >= 500 || !may_fail && (!seen.page.asks_for_sign_in || exchange.is_write()) {
                let failure = Failure::request_failed(
                    format!("{} {}", exchange.method, exchange.url),
                    Some(status),
                );
                return Some(Failure {
                    trouble: if status >= 500 {
                        Trouble::Site
                    } else {
                        Trouble::Unmet
                    },
                    ..failure
                });
            }
        }
        if seen.download == Some(Download::Failed) {
            return Some(Failure::new(Trouble::Site, Cause::DownloadBrokeOff));
        }
        let refused = self
            .traffic()
            .writes(seen)
            .into_iter()
            .filter(|write| !write.is_foreign)
            .find_map(|write| {
                let answer = write
                    .answers
                    .iter()
                    .find(|answer| answer.is_only_an_error(&write.payload))?;
                Some(Symptom::AnswerRefuses {
                    request: write.to_string(),
                    refusal: answer.refusal(&[], &write.payload)?,
                })
            });
        if let Some(symptom) = refused.filter(|_| !may_fail && step.may_submit()) {
            return Some(Failure::unmet(Cause::Check(symptom)));
        }
        let notes = seen.notes();
        // An app on a socket sends a frame for whatever is done in it, also to show an error that is then read.
        let is_a_request =
            |write: &&Exchange| write.is_write() && write.kind != ExchangeKind::Socket;
        let has_sent = self.traffic().caused(seen).iter().any(is_a_request);
        let commits = step.stakes() == Stakes::Risky || has_sent;
        // A sign-in form often comes back under the address that it was sent to.
        let stayed = (!seen.address_changed() || seen.page.asks_for_sign_in)
            && !notes
                .iter()
                .any(|note| note.is_message() && note.is_success());
        let error = notes
            .into_iter()
            .find(|note| note.is_message() && note.is_error() && (has_sent || !note.in_question))
            .filter(|_| commits && stayed);
        let said = error.map_or_else(|| seen.page.invalid_field.clone(), |note| note.text);
        (!may_fail && step.may_submit() && !said.is_empty())
            .then(|| Failure::unmet(Cause::Refused(said)))
    }
}
