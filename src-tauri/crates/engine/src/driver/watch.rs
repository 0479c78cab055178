//! Sends an action for the first time, and makes its check from what follows.

use waymark_browser::{Armed, Element, Questions, now};
use waymark_route::check::{Download, ExchangeKind, Observation, infer, is_write};
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Action, Effect, Step};

use super::act::BeforeSending;
use super::failure::unreachable;
use super::files::{check_file, content_of};
use super::{Driver, Failure, Learned, Lesson, Outcome, Progress, Trouble};

/// Quiet that ends the watch over an action. Typing is given longer, as searches wait for a pause in it.
const QUIET_MS: f64 = 350.0;
const QUIET_AFTER_TYPING_MS: f64 = 550.0;
/// How long after an action a value or a last step is given to show that there was more to come.
const AFTERMATH_MS: f64 = 1200.0;

impl Driver {
    pub(super) async fn await_aftermath(&self, progress: &Progress) -> Outcome<()> {
        while (now() - self.acted_at() < AFTERMATH_MS
            || self.calm().await?.for_ms < QUIET_MS && progress.elapsed().as_secs() < 4)
            && !progress.is_nearly_over()
        {
            progress.wait(&self.window, "the value has arrived").await;
        }
        Ok(())
    }

    pub(super) async fn learn_action(
        &mut self,
        learned: &mut Learned,
        elements: &[Element],
        lesson: &Lesson,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<()> {
        let mut emptied = Vec::new();
        if learned.step.may_submit() {
            self.restore_typed(progress).await?;
            emptied = self.leave_fields(&learned.step, elements.first()).await?;
        }
        self.window.answer_questions(Questions::AcceptAll);
        let concrete = self.make_concrete(&learned.step);
        let watched = async {
            let armed = self
                .act(&concrete.action, elements, before, progress)
                .await?;
            if let Some(element) = elements.first() {
                self.remember_typed(&concrete, element).await;
            }
            self.watch(&armed, &concrete.action, lesson.is_last, progress)
                .await
        };
        let seen = watched.await;
        self.window.answer_questions(Questions::RefuseAll);
        let seen = seen?;
        if let Some(failure) = self.refusal(&learned.step, &seen, lesson.may_fail) {
            return Err(failure);
        }
        if let Some(Download::Saved { path }) = &seen.download {
            check_file(&learned.step, path)?;
        }
        self.conclude(learned, &seen).await;
        // Such a field turns its text into a chip or a tag.
        learned
            .changed_fields_of
            .extend(emptied.iter().map(|step| step.id));
        Ok(())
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
            QUIET_AFTER_TYPING_MS
        } else {
            QUIET_MS
        };
        let seen = self.settle(armed, quiet_ms, progress).await?;
        let check = infer(action, &seen, self.traffic(), &self.followed).check;
        let is_silent = matches!(action, Action::Click | Action::DoubleClick)
            && check.iter().all(|effect| *effect == Effect::Changed);
        if is_last && !seen.new_document || is_silent && check.is_empty() {
            self.settle(armed, AFTERMATH_MS, progress).await
        } else {
            Ok(seen)
        }
    }

    /// Gives the step the check that follows from what was seen.
    pub async fn conclude(&mut self, learned: &mut Learned, seen: &Observation) {
        let step = &mut learned.step;
        let inferred = infer(&step.action, seen, self.traffic(), &self.followed);
        (step.check, step.tolerated, step.pace.lull_ms) =
            (inferred.check, inferred.tolerated, inferred.lull_ms);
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
        if seen.new_tab {
            learned
                .remarks
                .push("opened a tab, which is now the current one".into());
        }
        if let Some(Download::Saved { path }) = &seen.download {
            step.check.extend(content_of(path));
            learned.value = Some(path.as_str().into());
        }
        learned.changed_fields_of = self.forget_changed().await;
        if learned.changed_fields_of.contains(&step.id) {
            step.pace.transient = true;
        }
        if step.writes() && !step.action.sets_state() {
            // What a submit clears was still needed by it.
            learned.changed_fields_of.clear();
            self.typed.clear();
        }
    }

    /// Why an action that was just learned has not worked, and so is not worth keeping.
    pub fn refusal(&self, step: &Step, seen: &Observation, may_fail: bool) -> Option<Failure> {
        let caused = self.traffic().caused(seen);
        let is_own = |kind, method: &str, url: &str| {
            kind == ExchangeKind::Page
                || is_write(method)
                    && !seen.new_document
                    && waymark_route::check::same_owner(url, &seen.from)
        };
        let failed = caused
            .iter()
            .rfind(|exchange| is_own(exchange.kind, &exchange.method, &exchange.url))
            .filter(|exchange| exchange.failed());
        match failed.map(|exchange| (exchange, exchange.status.filter(|status| *status >= 400))) {
            Some((exchange, None)) => {
                return Some(unreachable(
                    &exchange.url,
                    exchange.failure.as_deref().unwrap_or_default(),
                ));
            }
            Some((exchange, Some(status)))
                if status >= 500
                    || !may_fail && !seen.page.asks_for_sign_in
                    || !may_fail && is_write(&exchange.method) =>
            {
                let trouble = if status >= 500 {
                    Trouble::Site
                } else {
                    Trouble::Unmet
                };
                return Some(Failure::new(
                    trouble,
                    format!(
                        "{} {} was answered with {status}",
                        exchange.method,
                        clip(&exchange.url, 120)
                    ),
                ));
            }
            _ if seen.download == Some(Download::Failed) => {
                return Some(Failure::new(Trouble::Site, "the download broke off"));
            }
            _ if may_fail => return None,
            _ => {}
        }
        let notes = seen.notes();
        let commits = step.risky || caused.iter().any(|exchange| is_write(&exchange.method));
        let stayed = !seen.address_changed()
            && !notes
                .iter()
                .any(|note| note.is_message() && note.is_success());
        let error = notes
            .iter()
            .find(|note| note.is_message() && note.is_error())
            .filter(|_| commits && stayed && step.may_submit());
        let said = error
            .map(|note| note.text.clone())
            .or(Some(seen.page.invalid_field.clone())
                .filter(|text| !text.is_empty() && step.may_submit()))?;
        let hint =
            "If that is what the route is to check, send the step again with an expect after it";
        Some(Failure::new(
            Trouble::Unmet,
            format!("the page says {}. {hint}", quote(&clip(&said, 200))),
        ))
    }
}
