//! Replays one saved step: find, act, and wait for the learned effects and nothing else.

use std::time::Instant;

use serde_json::Value;
use waymark_browser::{AimFor, Armed, Element, Listening, Questions, now};
use waymark_route::check::{Download, ExchangeKind, Fault, Observation, Verdict, verify};
use waymark_route::matching::Grade;
use waymark_route::syntax::{Pick, parse_query, quote};
use waymark_route::words::clip;
use waymark_route::{
    Action, Change, Effect, Locator, LocatorRecord, LocatorState, Step, Target, Wiring, rank,
};
use waymark_store::LocatorTrial;

use super::act::BeforeSending;
use super::files::check_file;
use super::find::Wanted;
use super::mend::{Mend, same_control};
use super::read::value_of;
use super::{Driver, Failure, Outcome, Progress, Trouble};

/// How long after a page has come to rest its controls are given to get their listeners.
const WIRING_MS: f64 = 2500.0;
/// How long a page that is asked for or answered is given to replace the old one, which it never does if it is a download.
const COMMIT_MS: f64 = 100.0;
const MOST_SENDS: usize = 3;

/// What the run allows a step.
pub struct Terms<'a> {
    pub records: &'a [LocatorRecord],
    /// The repairs of this step that a person has rejected.
    pub rejected: &'a (dyn Fn() -> Vec<Change> + Sync),
    /// A changed control may be tried before a person has approved it.
    pub may_try: bool,
    pub next: Option<&'a Step>,
    pub before_sending: BeforeSending<'a>,
}

#[derive(Default)]
pub struct Passed {
    pub skipped: bool,
    /// The step was not done: its repair has to be approved first.
    pub withheld: bool,
    /// What was read, or the path of what was downloaded.
    pub value: Option<Value>,
    /// What the run's reader has to know.
    pub remark: Option<String>,
    pub mends: Vec<Mend>,
    pub trials: Vec<LocatorTrial>,
}

/// The events that a page has to listen for if an action is to do anything.
pub(super) fn events_of(action: &Action) -> Option<&'static [&'static str]> {
    match action {
        Action::Click | Action::DoubleClick => Some(&[
            "click",
            "dblclick",
            "mousedown",
            "mouseup",
            "pointerdown",
            "pointerup",
            "submit",
        ]),
        Action::Fill { .. }
        | Action::Select { .. }
        | Action::Check
        | Action::Uncheck
        | Action::Upload { .. } => Some(&["input", "change", "keyup", "keydown", "click"]),
        _ => None,
    }
}

impl Driver {
    pub async fn replay(
        &mut self,
        saved: &Step,
        terms: &Terms<'_>,
        progress: &Progress,
    ) -> Outcome<Passed> {
        loop {
            match self.replay_once(saved, terms, progress).await {
                Err(failure)
                    if failure.trouble == Trouble::Gone
                        && !progress.is_nearly_over()
                        && (!progress.was_sent() || saved.action.sets_state()) =>
                {
                    progress.log("its control was redrawn, and is looked for again");
                    progress
                        .wait(&self.window, "its control stays on the page")
                        .await;
                }
                Err(failure) if failure.trouble == Trouble::Gone => {
                    return Err(Failure {
                        trouble: Trouble::Unmet,
                        ..failure
                    });
                }
                outcome => return outcome,
            }
        }
    }

    async fn replay_once(
        &mut self,
        saved: &Step,
        terms: &Terms<'_>,
        progress: &Progress,
    ) -> Outcome<Passed> {
        if saved.action.listing().is_some() {
            let (records, remark) = self.read_rows(saved, false, progress).await?;
            return Ok(Passed {
                value: Some(records),
                remark,
                ..Passed::default()
            });
        }
        let step = self.make_concrete(saved);
        let mut passed = Passed::default();
        let skipped = Passed {
            skipped: true,
            ..Passed::default()
        };
        let is_written = step.fingerprint().is_none()
            && matches!(step.action, Action::Wait | Action::Expect { text: None });
        if is_written || matches!(step.action, Action::ExpectGone | Action::ExpectUrl { .. }) {
            let query = saved
                .target
                .as_ref()
                .and_then(|target| parse_query(&target.query).ok());
            return match self
                .expect_written(&step.action, query.as_ref(), progress)
                .await
            {
                Err(failure) if step.optional && failure.trouble == Trouble::Absent => Ok(skipped),
                outcome => outcome.map(|()| passed),
            };
        }
        let mut elements = Vec::new();
        for is_destination in [false, true]
            .into_iter()
            .take(step.target.iter().chain(&step.destination).count())
        {
            match self
                .locate(saved, &step, is_destination, terms, &mut passed, progress)
                .await?
            {
                Some(element) => elements.push(element),
                None => return Ok(skipped),
            }
        }
        if passed.withheld {
            return Ok(passed);
        }
        match (&step.action, elements.first()) {
            (Action::Read { .. }, Some(element)) => {
                let text = self.await_value(&step, element, progress).await?.text;
                passed.value = Some(value_of(&step, element, text).await?);
            }
            (Action::Expect { text: Some(text) }, Some(element)) => {
                self.expect_text(element, text, progress).await?
            }
            (action, _) if action.observes() => {}
            _ => {
                self.perform(saved, &step, &elements, terms, &mut passed, progress)
                    .await?
            }
        }
        Ok(passed)
    }

    async fn locate(
        &mut self,
        saved: &Step,
        step: &Step,
        is_destination: bool,
        terms: &Terms<'_>,
        passed: &mut Passed,
        progress: &Progress,
    ) -> Outcome<Option<Element>> {
        let side = |step: &'_ Step| {
            if is_destination {
                step.destination.clone()
            } else {
                step.target.clone()
            }
        };
        let (Some(kept), Some(target)) = (side(saved), side(step)) else {
            return Ok(None);
        };
        // A value is known by its place and not by its text, unless its author named it by an input.
        let is_named_by_input = super::point::wants_value(saved)
            && parse_query(&kept.query)
                .is_ok_and(|query| matches!(query.pick, Pick::Text(text) if text.contains("{{")));
        let Some(mut print) = target.fingerprint.filter(|_| !is_named_by_input) else {
            return self.locate_written(&kept, step.optional, progress).await;
        };
        print.exact |= step.action == Action::Expect { text: None };
        let ranked: Vec<&Locator> = rank(saved.id, &kept.locators, terms.records)
            .into_iter()
            .filter(|locator| locator.state != LocatorState::Disabled)
            .collect();
        let concrete = |locator: &&Locator| {
            kept.locators
                .iter()
                .position(|other| other == *locator)
                .map(|at| target.locators[at].clone())
        };
        let locators: Vec<_> = ranked.iter().filter_map(concrete).collect();
        let Some(found) = self
            .find(&Wanted::of(step, &print, &locators), progress)
            .await?
        else {
            progress.log("skipped, as its control is not there");
            return Ok(None);
        };
        let (candidate, element) = (&found.candidate, found.candidate.element.clone());
        progress.set_control(&element);
        self.just_found = Some((element.id(), Instant::now(), candidate.glance.clone()));
        self.translated |= found.judgement.translated;
        match candidate.nominated_by.first().map(|at| &locators[*at]) {
            Some(locator) => progress.log(format!(
                "found by {} {}",
                locator.kind.word(),
                quote(&clip(&locator.value, 60))
            )),
            None => progress.log("found by its fingerprint, as no locator fits"),
        }
        let trial = |(at, locator): (usize, &&Locator)| LocatorTrial {
            step_id: saved.id,
            kind: locator.kind,
            value: locator.value.clone(),
            hit: candidate.nominated_by.contains(&at),
        };
        passed.trials.extend(
            ranked
                .iter()
                .enumerate()
                .take(if is_destination { 0 } else { candidate.asked })
                .map(trial),
        );
        passed.mends.extend(self.mends_for_openers(saved, &found));
        let may_be_renewed =
            !step.risky && !step.action.asserts() && !print.exact && print.records.is_empty();
        let lost_its_locators = candidate.nominated_by.is_empty() && may_be_renewed;
        if found.judgement.grade == Grade::Similar || lost_its_locators {
            let mend = self.mend_for(saved, is_destination, &print, &found).await?;
            let is_rejected = (terms.rejected)()
                .iter()
                .any(|change| same_control(change, &mend.change));
            if is_rejected && found.judgement.grade == Grade::Similar {
                let cause = format!(
                    "its control was not found; the nearest, {}, was rejected as a repair",
                    quote(candidate.fingerprint.words())
                );
                return Err(Failure {
                    nearest: vec![element.id()],
                    ..Failure::new(Trouble::Missing, cause)
                });
            }
            passed.withheld |= !terms.may_try && found.judgement.grade == Grade::Similar;
            passed.mends.extend((!is_rejected).then_some(mend));
        }
        Ok(Some(element))
    }

    async fn locate_written(
        &self,
        target: &Target,
        optional: bool,
        progress: &Progress,
    ) -> Outcome<Option<Element>> {
        let query =
            parse_query(&target.query).map_err(|problem| Failure::new(Trouble::Unmet, problem))?;
        match self.point(&query, progress).await {
            Ok(None) if !optional => Err(self.calm().await?.blocker().unwrap_or_else(|| {
                Failure::new(
                    Trouble::Missing,
                    format!("nothing on the page fits {query}"),
                )
            })),
            Err(failure) if failure.trouble == Trouble::Usage => Err(Failure {
                trouble: Trouble::Missing,
                ..failure
            }),
            outcome => outcome,
        }
    }

    async fn perform(
        &mut self,
        saved: &Step,
        step: &Step,
        elements: &[Element],
        terms: &Terms<'_>,
        passed: &mut Passed,
        progress: &Progress,
    ) -> Outcome<()> {
        self.await_earlier_answers(step, progress).await;
        if step.may_submit() {
            self.restore_typed(progress).await?;
            if let Some(field) = self.leave_fields(step, elements.first()).await?.first() {
                let expected = format!("{} still holds", quote(&field.intent));
                return Err(Failure::new(
                    Trouble::Unmet,
                    "the page empties the field when it is left",
                )
                .expecting(expected));
            }
        }
        if let Some(element) = elements.first() {
            if self.is_done_already(step, element).await? {
                progress.log("its control is in that state already");
                return Ok(());
            }
            if matches!(step.action, Action::Press { .. }) {
                self.ready(element, AimFor::Look, progress).await?;
                element.focus().await?;
            }
        }
        let questions = step.check.iter().filter_map(|effect| {
            if let Effect::Confirmation { text } = effect {
                Some(text.clone())
            } else {
                None
            }
        });
        self.window
            .answer_questions(Questions::AcceptOnly(questions.collect()));
        self.unmet = None;
        let outcome = self
            .send_and_verify(step, elements, terms.before_sending, progress)
            .await;
        self.window.answer_questions(Questions::RefuseAll);
        let (seen, evident) = match outcome {
            Err(failure) => self.excuse_by_next(failure, step, terms.next).await?,
            Ok(held) => held,
        };
        if let Some(Download::Saved { path }) = &seen.download {
            check_file(step, path)?;
            passed.value = Some(path.as_str().into());
        }
        if step.writes() && !step.action.sets_state() {
            self.typed.clear();
        }
        match evident {
            Some(reason) => self.mend_check(saved, &seen, reason, terms, passed),
            None => Ok(()),
        }
    }

    /// A click that opens or ticks something would close or untick it, if the page has done so by itself.
    async fn is_done_already(&self, step: &Step, element: &Element) -> Outcome<bool> {
        let state = step.check.iter().find_map(|effect| {
            if let Effect::State { name, on } = effect {
                Some((name, *on))
            } else {
                None
            }
        });
        match (&step.action, state) {
            (Action::Click, Some((name, on))) => {
                Ok(self.window.arm(Some(element)).await?.state(name) == Some(on))
            }
            (Action::Check | Action::Uncheck, _) if step.check.len() > 1 => {
                Ok(element.contents().await?.checked == Some(step.action == Action::Check))
            }
            (Action::Select { label }, _) if step.check.len() > 1 => Ok(element
                .contents()
                .await?
                .choices
                .is_some_and(|choices| choices.contains(label))),
            _ => Ok(false),
        }
    }

    async fn send_and_verify(
        &mut self,
        step: &Step,
        elements: &[Element],
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<(Observation, Option<String>)> {
        let mut listening = self.await_wiring(step, elements.first(), progress).await?;
        for sends in 1.. {
            let armed = self.act(&step.action, elements, before, progress).await?;
            if let Some(element) = elements.first() {
                self.remember_typed(step, element).await;
            }
            let (seen, verdict) = self.await_verdict(step, &armed, progress).await?;
            let Verdict::Fails {
                fault,
                expected,
                seen: instead,
            } = verdict
            else {
                return Ok((
                    seen,
                    if let Verdict::Evident(reason) = verdict {
                        Some(reason)
                    } else {
                        None
                    },
                ));
            };
            if seen.asked.iter().any(|asked| !asked.accepted) && seen.exchanges.is_empty() {
                progress.set_sent(false);
            }
            // A write is sent again only if the page has since begun to listen, which proves that nothing heard the first.
            let may_resend = fault == Fault::Inert && !step.risky && sends < MOST_SENDS;
            let now_listening = if may_resend {
                self.listening(step, elements.first()).await?
            } else {
                listening
            };
            if !(may_resend
                && (now_listening.count > listening.count || !step.writes() && sends == 1))
            {
                self.unmet = Some(seen);
                return Err(Failure::of_check(fault, expected, instead));
            }
            progress.log("nothing at all happened, so it was sent again");
            listening = now_listening;
        }
        Err(Failure::new(Trouble::Unmet, "nothing happened"))
    }

    async fn listening(&self, step: &Step, element: Option<&Element>) -> Outcome<Listening> {
        match element
            .zip(events_of(&step.action))
            .filter(|_| step.pace.wiring != Wiring::Nowhere)
        {
            Some((element, events)) => Ok(element.listening(events).await?),
            None => Ok(Listening::default()),
        }
    }

    /// A control may be drawn before its script has arrived, and an action on it then goes unheard.
    async fn await_wiring(
        &self,
        step: &Step,
        element: Option<&Element>,
        progress: &Progress,
    ) -> Outcome<Listening> {
        loop {
            let listening = self.listening(step, element).await?;
            if listening.wiring >= step.pace.wiring {
                return Ok(listening);
            }
            // A page that listens further up now may simply have been rebuilt.
            let patience = if listening.wiring == Wiring::Nowhere {
                WIRING_MS
            } else {
                WIRING_MS / 4.0
            };
            let page_age = element.map_or(0.0, |element| now() - element.document.created_at());
            if page_age > 4.0 * WIRING_MS && progress.elapsed().as_millis() as f64 > patience
                || self.calm().await?.for_ms > patience
                || progress.is_nearly_over()
            {
                return Ok(listening);
            }
            progress
                .wait(&self.window, "the page listens to its control")
                .await;
        }
    }

    fn is_leaving(&self, step: &Step, armed: &Armed) -> bool {
        let opens_a_page = step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Request { page: true, .. }));
        let is_about_to_go =
            |since: f64| self.window.still_shows(armed) && now() - since < COMMIT_MS;
        let mut exchanges = self.window.exchanges_since(armed.at()).into_iter();
        opens_a_page
            && match exchanges.rfind(|exchange| exchange.kind == ExchangeKind::Page) {
                Some(page) => {
                    page.is_open()
                        || page.ended_at.is_none() && is_about_to_go(page.last_activity())
                }
                None => self
                    .window
                    .asked_to_leave_at(armed)
                    .is_some_and(is_about_to_go),
            }
    }

    async fn await_verdict(
        &self,
        step: &Step,
        armed: &Armed,
        progress: &Progress,
    ) -> Outcome<(Observation, Verdict)> {
        if step.action.sets_state()
            && step.check.iter().all(|effect| *effect == Effect::Holds)
            && self.window.exchanges_since(armed.at()).is_empty()
        {
            return Ok((Observation::default(), Verdict::Holds));
        }
        let mut has_looked_again = false;
        loop {
            // The page that is being left has nothing to add, and asking it would only hold up the next.
            if self.is_leaving(step, armed) {
                progress.wait(&self.window, "the site answers").await;
                continue;
            }
            let seen = self.window.observe(armed).await?;
            progress.set_downloading(seen.download == Some(Download::Running));
            match verify(step, &seen, self.traffic(), self.translated).verdict {
                Verdict::Pending(until) => progress.wait(&self.window, &until).await,
                // The page may have told of an answer that the network had not yet reported, and which says more.
                Verdict::Fails {
                    fault: Fault::Drift,
                    ..
                } if seen
                    .exchanges
                    .iter()
                    .any(|exchange| exchange.status.is_none())
                    && !std::mem::replace(&mut has_looked_again, true) => {}
                verdict => return Ok((seen, verdict)),
            }
        }
    }
}
