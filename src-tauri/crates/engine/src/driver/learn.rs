//! Does a step for the first time, and keeps what its control was and what it did.

use super::files::{check_file, content_of};
use super::read::value_of;
use serde_json::Value;
use waymark_browser::{AimFor, Armed, Element, Found, Questions, now};
use waymark_route::check::{Download, ExchangeKind, Observation, infer, infer_arrival, is_write};
use waymark_route::syntax::{Instruction, Pick, Query, quote};
use waymark_route::template::{slots, with_inputs};
use waymark_route::words::clip;
use waymark_route::{Action, Effect, Step};

use super::act::BeforeSending;
use super::failure::unreachable;
use super::find::Wanted;
use super::point::{stale, wants_value};
use super::replay::events_of;
use super::{Driver, Failure, Outcome, Progress, Trouble};
use crate::pictures::Shot;

/// Quiet that ends the watch over an action. Typing is given longer, as searches wait for a pause in it.
const QUIET_MS: f64 = 350.0;
const QUIET_AFTER_TYPING_MS: f64 = 550.0;
/// How long after an action a value or a last step is given to show that there was more to come.
const AFTERMATH_MS: f64 = 1200.0;

#[derive(Default)]
pub struct Lesson {
    pub id: u32,
    /// The element, where a person has pointed at it.
    pub element: Option<Element>,
    /// Nothing follows that could catch a late effect.
    pub is_last: bool,
    /// An expect follows, so an error may be what the author is after.
    pub may_fail: bool,
}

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
    pub picture: Option<Shot>,
}

impl Learned {
    pub fn of(step: Step) -> Self {
        Self { step, value: None, remarks: Vec::new(), doubt: None, changed_fields_of: Vec::new(), picture: None }
    }
}

impl Driver {
    pub async fn learn(
        &mut self,
        instruction: &Instruction,
        lesson: Lesson,
        before: &(dyn Fn(&Step) -> Outcome<()> + Sync),
        progress: &Progress,
    ) -> Outcome<Learned> {
        let mut unseen = Step::unseen(lesson.id, instruction);
        let used: Vec<_> =
            unseen.input_names().filter_map(|name| Some((name.to_owned(), self.inputs.get(name)?.clone()))).collect();
        self.followed.extend(used);
        for text in unseen.action.texts_mut().into_iter().filter(|_| !matches!(instruction.action, Action::Fill { .. }))
        {
            *text = waymark_route::template::generalize(text, &self.followed);
        }
        let mut learned = loop {
            let mut learned = Learned::of(unseen.clone());
            match self.attempt(&mut learned, instruction, &lesson, before, progress).await {
                Ok(()) => break learned,
                Err(failure) if failure.trouble != Trouble::Gone => return Err(failure),
                Err(_) if progress.was_sent() => {
                    return Err(Failure::new(Trouble::Unmet, "its control left the page while it was worked"));
                }
                Err(failure) => match instruction.target.iter().chain(&instruction.destination).find_map(ref_of) {
                    Some(number) if !instruction.optional => return Err(stale(number)),
                    _ if lesson.element.is_some()
                        || progress.is_nearly_over()
                        || instruction.target.as_ref().and_then(ref_of).is_some() =>
                    {
                        return Err(Failure { trouble: Trouble::Usage, ..failure });
                    }
                    _ => {}
                },
            }
        };
        self.make_lasting(&mut learned.step);
        learned.step.intent =
            instruction.intent.clone().map_or_else(|| learned.step.default_intent(), |intent| self.vault.mask(&intent));
        Ok(learned)
    }

    async fn attempt(
        &mut self,
        learned: &mut Learned,
        instruction: &Instruction,
        lesson: &Lesson,
        before: &(dyn Fn(&Step) -> Outcome<()> + Sync),
        progress: &Progress,
    ) -> Outcome<()> {
        if instruction.action.listing().is_some() {
            self.learn_list(&mut learned.step, instruction.target.as_ref(), lesson.element.clone(), progress).await?;
            learned.remarks.extend(self.lists_left_out(&learned.step).await?);
            if matches!(instruction.action, Action::ReadRows { .. }) {
                let (records, remark) = self.read_rows(&learned.step, true, progress).await?;
                learned.value = Some(records);
                learned.remarks.extend(remark);
            }
            return Ok(());
        }
        if lesson.element.is_none() && goes_by_words(instruction) {
            return self.learn_written(learned, instruction, progress).await;
        }
        let Some(found) = self.find_written(instruction, lesson, wants_value(&learned.step), progress).await? else {
            learned.remarks.push("skipped, as its control is not there".into());
            return Ok(());
        };
        let as_value = wants_value(&learned.step);
        let mut targets = found
            .iter()
            .zip([&instruction.target, &instruction.destination])
            .map(|(found, written)| Self::target_of(found, written.as_ref(), as_value));
        (learned.step.target, learned.step.destination) = (targets.next(), targets.next());
        if let Some(found) = found.first() {
            progress.set_control(&found.element);
            self.study(learned, found, progress).await?;
        }
        let elements: Vec<_> = found.into_iter().map(|found| found.element).collect();
        match (&learned.step.action, elements.first()) {
            (Action::Read { .. }, Some(element)) => self.learn_read(learned, element, progress).await,
            (Action::Expect { text: Some(text) }, Some(element)) => {
                self.expect_text(element, &with_inputs(text, &self.inputs), progress).await
            }
            (action, _) if action.observes() => Ok(()),
            _ => {
                let step = learned.step.clone();
                self.learn_action(learned, &elements, lesson, &|| before(&step), progress).await
            }
        }
    }

    /// The step's elements, described. `None` if it is optional and its control is not there.
    async fn find_written(
        &self,
        instruction: &Instruction,
        lesson: &Lesson,
        as_value: bool,
        progress: &Progress,
    ) -> Outcome<Option<Vec<Found>>> {
        let mut elements = Vec::from_iter(lesson.element.clone());
        if matches!(instruction.action, Action::Press { .. }) && elements.is_empty() {
            elements.extend(self.window.focused().await?);
        }
        for query in instruction.target.iter().skip(elements.len()).chain(&instruction.destination) {
            match self.point(query, progress).await? {
                Some(element) => elements.push(element),
                None if instruction.optional => return Ok(None),
                None => return Err(Failure::new(Trouble::Missing, format!("nothing on the page fits {query}"))),
            }
        }
        let mut found = Vec::new();
        for element in elements {
            found.push(self.window.describe(&element, as_value).await?);
        }
        Ok(Some(found))
    }

    /// Learns what can be known of a control before it is worked.
    pub async fn study(&mut self, learned: &mut Learned, found: &Found, progress: &Progress) -> Outcome<()> {
        let step = &mut learned.step;
        if let (Action::Fill { text }, true) = (&mut step.action, found.takes_password) {
            if slots(text).is_empty() && !text.is_empty() {
                *text = self.vault.keep(&self.site_of(&found.element), text).await?;
                learned.remarks.push(format!("the password is kept as {text}"));
            } else if slots(text).iter().all(|slot| slot.secret().is_none()) {
                self.vault.guard(&with_inputs(text, &self.inputs));
            }
        }
        if !step.risky && step.sounds_risky(&found.submits) {
            step.risky = true;
            learned.remarks.push("marked risky, as its control says so".into());
        }
        if let Some(events) = events_of(&step.action) {
            step.pace.wiring = found.element.listening(events).await?.wiring;
        }
        if let (Some(target), false) = (&step.target, matches!(step.action, Action::Press { .. })) {
            let sighting = self.sight(&Wanted::of(step, &found.fingerprint, &target.locators), true).await?;
            learned.doubt = sighting
                .choice
                .doubt
                .filter(|_| sighting.shown.iter().any(|candidate| candidate.element.id() == found.element.id()));
            if !progress.was_sent() {
                self.window.aim(&found.element, AimFor::Look).await?;
                learned.picture = Shot::take(&self.window, &self.vault, Some(&found.element)).await;
            }
        }
        Ok(())
    }

    async fn learn_written(
        &mut self,
        learned: &mut Learned,
        instruction: &Instruction,
        progress: &Progress,
    ) -> Outcome<()> {
        if instruction.action.opens_block() {
            return Ok(());
        }
        // What is gone can no longer be described.
        let query = instruction.target.as_ref().map(|query| self.without_ref(query));
        if let (Some(target), Some(query)) = (&mut learned.step.target, &query) {
            target.query = query.to_string();
        }
        match self.expect_written(&self.make_concrete(&learned.step).action, query.as_ref(), progress).await {
            Err(failure) if instruction.optional && failure.trouble == Trouble::Absent => Ok(()),
            outcome => outcome,
        }
    }

    /// The query with the words that its ref stood for.
    pub(super) fn without_ref(&self, query: &Query) -> Query {
        let pick = ref_of(query).and_then(|number| self.viewer.refs.pick(number));
        Query { pick: pick.unwrap_or(&query.pick).clone(), ..query.clone() }
    }

    pub(super) async fn await_aftermath(&self, progress: &Progress) -> Outcome<()> {
        while (now() - self.acted_at() < AFTERMATH_MS
            || self.calm().await?.for_ms < QUIET_MS && progress.elapsed().as_secs() < 4)
            && !progress.is_nearly_over()
        {
            progress.wait(&self.window, "the value has arrived").await;
        }
        Ok(())
    }

    async fn learn_read(&mut self, learned: &mut Learned, element: &Element, progress: &Progress) -> Outcome<()> {
        self.await_aftermath(progress).await?;
        let arrival = self.await_value(&learned.step, element, progress).await?;
        let value = value_of(&learned.step, element, arrival.text.clone()).await?;
        let (check, lull_ms) = infer_arrival(
            &arrival,
            &self.exchanges_of_page(),
            self.baseline(element),
            &self.window.address(),
            &self.followed,
        );
        // Its placeholder may have been described in its place.
        let found = self.window.describe(element, true).await?;
        if let Some(target) = &mut learned.step.target {
            target.fingerprint = Some(found.fingerprint);
        }
        (learned.step.check, learned.step.pace.lull_ms, learned.value) = (check, lull_ms, Some(value));
        Ok(())
    }

    async fn learn_action(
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
            let armed = self.act(&concrete.action, elements, before, progress).await?;
            if let Some(element) = elements.first() {
                self.remember_typed(&concrete, element).await;
            }
            self.watch(&armed, &concrete.action, lesson.is_last, progress).await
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
        learned.changed_fields_of.extend(emptied.iter().map(|step| step.id));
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
        let quiet_ms = if matches!(action, Action::Fill { .. }) { QUIET_AFTER_TYPING_MS } else { QUIET_MS };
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
        (step.check, step.tolerated, step.pace.lull_ms) = (inferred.check, inferred.tolerated, inferred.lull_ms);
        for asked in &seen.asked {
            let said = quote(&clip(&asked.text, 200));
            learned.remarks.push(if asked.is_question {
                format!("accepted {said}")
            } else {
                format!("the page alerted {said}")
            });
            if asked.is_question && !std::mem::replace(&mut step.risky, true) {
                learned.remarks.push("marked risky, as it asks for a confirmation".into());
            }
        }
        if seen.new_tab {
            learned.remarks.push("opened a tab, which is now the current one".into());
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
                || is_write(method) && !seen.new_document && waymark_route::check::same_owner(url, &seen.from)
        };
        let failed = caused
            .iter()
            .rfind(|exchange| is_own(exchange.kind, &exchange.method, &exchange.url))
            .filter(|exchange| exchange.failed());
        match failed.map(|exchange| (exchange, exchange.status.filter(|status| *status >= 400))) {
            Some((exchange, None)) => {
                return Some(unreachable(&exchange.url, exchange.failure.as_deref().unwrap_or_default()));
            }
            Some((exchange, Some(status)))
                if status >= 500
                    || !may_fail && !seen.page.asks_for_sign_in
                    || !may_fail && is_write(&exchange.method) =>
            {
                let trouble = if status >= 500 { Trouble::Site } else { Trouble::Unmet };
                return Some(Failure::new(
                    trouble,
                    format!("{} {} was answered with {status}", exchange.method, clip(&exchange.url, 120)),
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
        let stayed = !seen.address_changed() && !notes.iter().any(|note| note.is_message() && note.is_success());
        let error = notes
            .iter()
            .find(|note| note.is_message() && note.is_error())
            .filter(|_| commits && stayed && step.may_submit());
        let said = error
            .map(|note| note.text.clone())
            .or(Some(seen.page.invalid_field.clone()).filter(|text| !text.is_empty() && step.may_submit()))?;
        let hint = "If that is what the route is to check, send the step again with an expect after it";
        Some(Failure::new(Trouble::Unmet, format!("the page says {}. {hint}", quote(&clip(&said, 200)))))
    }
}

fn ref_of(query: &Query) -> Option<u32> {
    query.picks().find_map(|pick| if let Pick::Ref(number) = pick { Some(*number) } else { None })
}

/// A check for words on the page means those words, wherever they stand.
fn goes_by_words(instruction: &Instruction) -> bool {
    match instruction.action {
        Action::ExpectGone | Action::ExpectUrl { .. } => true,
        Action::Wait | Action::Expect { text: None } | Action::If { .. } => {
            instruction.target.as_ref().and_then(ref_of).is_none()
        }
        _ => false,
    }
}
