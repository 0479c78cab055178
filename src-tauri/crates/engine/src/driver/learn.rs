//! Does a step for the first time, and keeps what its control was.

use waymark_browser::{AimFor, Element, Found};
use waymark_route::check::infer_arrival;
use waymark_route::syntax::{Instruction, Pick, Query};
use waymark_route::template::{slots, with_inputs};
use waymark_route::{Action, Cause, Step, Trouble};

use super::aim::events_of;
use super::gate::Gate;
use super::point::{stale, wants_value};
use super::read::value_of;
use super::send::{Controls, Try};
use super::state::Driver;
use super::wanted::Wanted;
use super::watch::{Learned, Sequel};
use super::wire::check_presets;
use crate::failure::{Failure, Outcome};
use crate::pictures::Screenshot;
use crate::progress::Progress;
use waymark_route::check::{Scrutiny, is_in_answer};

#[derive(Default)]
pub struct Lesson {
    pub id: u32,
    /// The element, where a person has pointed at it.
    pub element: Option<Element>,
    pub sequel: Sequel,
    pub proof: Option<Proof>,
    /// Which writes may leave, if that does not follow from the proof.
    pub scrutiny: Option<Scrutiny>,
}

/// What a repair has to do as the broken step did.
pub struct Proof {
    /// With this run's inputs in it.
    pub contract: waymark_route::Contract,
    pub shows_a_record: bool,
}

impl Driver {
    pub async fn learn(
        &mut self,
        instruction: &Instruction,
        lesson: Lesson,
        mut gate: Gate<'_>,
        progress: &Progress,
    ) -> Outcome<Learned> {
        let mut unseen = Step::unseen(lesson.id, instruction);
        let used: Vec<_> = unseen
            .input_names()
            .filter_map(|name| Some((name.to_owned(), self.inputs.get(name)?.clone())))
            .collect();
        self.followed.extend(used);
        for text in unseen
            .action
            .texts_mut()
            .into_iter()
            .chain(&mut unseen.answer)
            .filter(|_| !matches!(instruction.action, Action::Fill { .. }))
        {
            *text = waymark_route::template::generalize(text, &self.followed);
        }
        let mut learned = loop {
            let mut learned = Learned::of(unseen.clone());
            match self
                .find_and_study(&mut learned, instruction, &lesson, progress)
                .await
            {
                Ok(None) => break learned,
                Ok(Some(controls)) => match self
                    .learn_action(&mut learned, &controls, lesson.sequel, gate, progress)
                    .await
                {
                    Ok(Try::Done(())) => break learned,
                    Ok(Try::Again(reopened)) => gate = reopened,
                    Err(failure) if failure.trouble == Trouble::Gone => {
                        return Err(Failure::unmet(Cause::ControlLeft));
                    }
                    Err(failure) => return Err(failure),
                },
                Err(failure) if failure.trouble != Trouble::Gone => return Err(failure),
                Err(failure) => match instruction
                    .target
                    .iter()
                    .chain(&instruction.destination)
                    .find_map(ref_of)
                {
                    Some(number) if !instruction.optional => return Err(stale(number)),
                    None if lesson.element.is_none() && !progress.is_nearly_over() => {}
                    _ => {
                        return Err(Failure {
                            trouble: Trouble::Usage,
                            ..failure
                        });
                    }
                },
            }
        };
        self.make_lasting(&mut learned.step);
        learned
            .step
            .forget_data(instruction.target.as_ref(), &mut self.varying);
        learned.step.intent = instruction.intent.clone().map_or_else(
            || learned.step.default_intent(),
            |intent| self.vault.mask(&intent),
        );
        Ok(learned)
    }

    /// All of a step that comes before its action. Returns its controls, unless that was the whole step.
    async fn find_and_study(
        &mut self,
        learned: &mut Learned,
        instruction: &Instruction,
        lesson: &Lesson,
        progress: &Progress,
    ) -> Outcome<Option<Controls>> {
        let concrete = self.make_concrete(&learned.step);
        self.check_saved_path(&concrete)?;
        if concrete.action.is_about_a_file() {
            learned.value = self.do_file_step(&concrete.action, progress).await?;
            return Ok(None);
        }
        if instruction.action.listing().is_some() {
            self.learn_list(
                &mut learned.step,
                instruction.target.as_ref(),
                lesson.element.clone(),
                progress,
            )
            .await?;
            learned
                .remarks
                .extend(self.lists_left_out(&learned.step).await?);
            if matches!(instruction.action, Action::ReadRows { .. }) {
                let (records, remark, pages) =
                    self.read_rows(&learned.step, true, progress).await?;
                learned
                    .step
                    .action
                    .listing_mut()
                    .and_then(|listing| listing.shape.as_mut())
                    .into_iter()
                    .for_each(|shape| pages.teach(shape));
                learned.value = Some(records);
                learned.remarks.extend(remark);
            }
            return Ok(None);
        }
        if lesson.element.is_none() && goes_by_words(instruction) {
            return self
                .learn_written(learned, instruction, progress)
                .await
                .map(|()| None);
        }
        if let Some(text) = self.alerted_for(&learned.step, progress).await? {
            learned.value = Some(text);
            return Ok(None);
        }
        let Some(mut found) = self
            .find_written(instruction, lesson, wants_value(&learned.step), progress)
            .await?
        else {
            learned
                .remarks
                .push("skipped, as its control is not there".into());
            return Ok(None);
        };
        let is_a_bare_role = matches!(
            instruction.target,
            Some(Query {
                pick: Pick::Role { name: None, .. },
                within: None,
                near: None
            })
        );
        if is_a_bare_role
            && found.first().is_some_and(|found| {
                instruction
                    .action
                    .text()
                    .is_some_and(|text| !text.is_empty() && text == found.fingerprint.name)
            })
        {
            return Err(Failure::misuse(
                "that is the field's own name, so the text for it is missing. Write it like: fill textbox \"Name\" \"text\"",
            ));
        }
        let mut as_value = wants_value(&learned.step);
        if let [only] = &mut found[..]
            && only.fingerprint.shows_data(
                &instruction.action,
                instruction.target.as_ref(),
                &self.followed,
            )
        {
            *only = self.window.describe(&only.element, true).await?;
            (only.fingerprint.is_data, as_value) = (true, true);
        }
        let mut targets = found
            .iter()
            .zip([&instruction.target, &instruction.destination])
            .map(|(found, written)| Self::target_of(found, written.as_ref(), as_value));
        (learned.step.target, learned.step.destination) = (targets.next(), targets.next());
        if let Some(found) = found.first() {
            progress.set_control(&found.element);
            self.study(learned, found).await?;
            if !matches!(learned.step.action, Action::Press { .. }) {
                self.window.aim(&found.element, AimFor::Look).await?;
                learned.picture =
                    Screenshot::take(&self.window, &self.vault, Some(&found.element)).await;
            }
        }
        let elements: Vec<_> = found.into_iter().map(|found| found.element).collect();
        match (&learned.step.action, elements.first()) {
            (Action::Read { .. }, Some(element)) => {
                self.learn_read(learned, element, progress).await?
            }
            (Action::Expect { text: Some(text) }, Some(element)) => {
                self.expect_text(element, &with_inputs(text, &self.inputs), progress)
                    .await?;
            }
            (action, _) if action.observes() => {}
            (action, element) => {
                self.check_keeps_secret(action, element)?;
                if learned.step.may_submit() {
                    let chips = Box::pin(self.ready_fields(
                        &learned.step,
                        element,
                        !lesson.sequel.may_fail,
                        progress,
                    ))
                    .await?;
                    learned
                        .changed_fields_of
                        .extend(chips.iter().map(|step| step.id));
                }
                if let Some(proof) = &lesson.proof {
                    if learned.step.risky {
                        check_presets(&proof.contract, &learned.presets, proof.shows_a_record)?;
                    }
                    learned.step.contract = Some(proof.contract.clone());
                }
                let needs_proof = learned.step.writes();
                let scrutiny = lesson.scrutiny.or(Some(if needs_proof {
                    Scrutiny::Proof
                } else {
                    Scrutiny::Values
                }));
                return Ok(Some(Controls {
                    elements,
                    glance: None,
                    scrutiny,
                }));
            }
        }
        Ok(None)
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
        for query in instruction
            .target
            .iter()
            .skip(elements.len())
            .chain(&instruction.destination)
        {
            match self.point(query, progress).await? {
                Some(element) => elements.push(element),
                None if instruction.optional => return Ok(None),
                None => {
                    return Err(Failure::new(
                        Trouble::Missing,
                        Cause::NothingFits(query.to_string()),
                    ));
                }
            }
        }
        let mut found = Vec::new();
        for element in elements {
            found.push(self.window.describe(&element, as_value).await?);
        }
        Ok(Some(found))
    }

    /// Learns what can be known of a control before it is worked.
    pub async fn study(&mut self, learned: &mut Learned, found: &Found) -> Outcome<()> {
        let step = &mut learned.step;
        if let (Action::Fill { text }, true) = (&mut step.action, found.takes_password) {
            if slots(text).is_empty() && !text.is_empty() {
                *text = self.keep_password(&found.element, text).await?;
                learned
                    .remarks
                    .push(format!("the password is kept as {text}"));
            } else if slots(text).iter().all(|slot| slot.secret().is_none()) {
                self.vault.guard(&with_inputs(text, &self.inputs));
            }
        }
        if !step.risky && step.sounds_risky(&found.submits) {
            step.risky = true;
            learned
                .remarks
                .push("marked risky, as its control says so".into());
        }
        learned.presets = self.presets_of(step, &found.element).await?;
        if let Some(events) = events_of(&step.action) {
            step.pace.wiring = found.element.listening(events).await?.wiring;
        }
        if let (Some(target), false) = (&step.target, matches!(step.action, Action::Press { .. })) {
            let candidates = self
                .candidates_at_once(&Wanted::of(step, &found.fingerprint, &target.locators))
                .await?;
            learned.doubt = candidates.choice.doubt.filter(|_| {
                candidates
                    .shown
                    .iter()
                    .any(|candidate| candidate.element.id() == found.element.id())
            });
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
        let query = instruction
            .target
            .as_ref()
            .map(|query| self.without_ref(query));
        if let (Some(target), Some(query)) = (&mut learned.step.target, &query) {
            target.query = query.to_string();
        }
        match self
            .expect_written(
                &self.make_concrete(&learned.step).action,
                query.as_ref(),
                progress,
            )
            .await
        {
            Err(failure) if instruction.optional && failure.trouble == Trouble::Absent => Ok(()),
            outcome => outcome,
        }
    }

    /// The query with the words that its ref stood for.
    fn without_ref(&self, query: &Query) -> Query {
        let pick = ref_of(query).and_then(|number| self.viewer.refs.pick(number));
        Query {
            pick: pick.unwrap_or(&query.pick).clone(),
            ..query.clone()
        }
    }

    async fn learn_read(
        &mut self,
        learned: &mut Learned,
        element: &Element,
        progress: &Progress,
    ) -> Outcome<()> {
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
        (learned.step.check, learned.step.pace.lull_ms, learned.value) =
            (check, lull_ms, Some(value));
        if arrival.written_at == 0.0 {
            learned.step.pace.idle_answers = self
                .checksum_of_answers(element, &arrival.text)
                .await
                .unwrap_or(0);
        }
        let answers = self.feeding_answers(&learned.step, element).await;
        if answers.is_some_and(|(_, answers)| {
            answers
                .iter()
                .any(|answer| is_in_answer(&arrival.text, answer))
        }) {
            learned.step.check.push(waymark_route::Effect::InAnswer);
        }
        Ok(())
    }
}

fn ref_of(query: &Query) -> Option<u32> {
    query.picks().find_map(|pick| {
        if let Pick::Ref(number) = pick {
            Some(*number)
        } else {
            None
        }
    })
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
