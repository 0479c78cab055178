//! The step at which a dry run or a rehearsal ends. Its control is found, and a rehearsal works it too.

use waymark_api::HeldWrite;
use waymark_browser::{Questions, now};
use waymark_route::check::{Breach, Exchange, Inspection, Observation, Scrutiny, Symptom};
use waymark_route::syntax::Instruction;
use waymark_route::{Cause, Contract, Effect, Preset, Stakes, Step, timing};

use super::gate::Gate;
use super::learn::Lesson;
use super::locate::ReplayRules;
use super::proposals::Proposal;
use super::replay::{Rest, questions_of};
use super::send::{Controls, Try, ignore_gone};
use super::state::Driver;
use super::watch::Learned;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

#[derive(Default)]
pub struct Rehearsed {
    /// It is not needed today, so the run goes on.
    pub is_skipped: bool,
    /// It was worked, and these writes were held.
    pub held: Vec<HeldWrite>,
    /// Its control has changed, and a real run would need these repairs.
    pub proposals: Vec<Proposal>,
    pub is_withheld: bool,
    /// What an untried step was found to send.
    pub contract: Option<Contract>,
}

/// What came of working an untried step while no write could leave.
pub enum TriedOut {
    Learned(Box<Learned>),
    Held(Contract),
}

impl Driver {
    pub async fn rehearse(
        &mut self,
        saved: &Step,
        rules: &ReplayRules<'_>,
        progress: &Progress,
    ) -> Outcome<Rehearsed> {
        let mut saved = saved.clone();
        if saved.sketch.is_some() && saved.fingerprint().is_none() {
            let fitted = self.instruction_for(&saved, progress).await?;
            saved.target = Step::unseen(0, &fitted).target;
        }
        let step = self.make_concrete(&saved);
        loop {
            let located = match self.find_and_look(&saved, &step, rules, progress).await {
                Ok(Rest::Act(located)) => located,
                Ok(Rest::Nothing(found)) => {
                    return Ok(Rehearsed {
                        is_skipped: !found.withheld,
                        is_withheld: found.withheld,
                        proposals: found.proposals,
                        ..Rehearsed::default()
                    });
                }
                Err(failure) if !progress.is_nearly_over() => {
                    ignore_gone::<()>(failure)?;
                    continue;
                }
                Err(failure) => return Err(failure),
            };
            let mut rehearsed = Rehearsed {
                proposals: located.proposals,
                ..Rehearsed::default()
            };
            if rules.scrutiny != Scrutiny::Rehearsal || !step.can_be_rehearsed() {
                return Ok(rehearsed);
            }
            let (mut presets, from) = (Vec::new(), self.window.address());
            self.window.answer_questions(questions_of(&step));
            if let Some(control) = located
                .controls
                .elements
                .first()
                .filter(|_| step.awaits_a_lesson())
            {
                presets = self.presets_of(&step, control).await?;
                self.window.answer_questions(Questions::AcceptAll);
            }
            let held = self
                .press_and_hold(
                    &step,
                    Controls {
                        scrutiny: Some(Scrutiny::Rehearsal),
                        ..located.controls
                    },
                    progress,
                )
                .await;
            self.window.answer_questions(Questions::RefuseAll);
            if let Some(held) = held? {
                rehearsed.contract = self
                    .contract_of_held(&step, from, presets)
                    .filter(|_| step.awaits_a_lesson());
                rehearsed.held = held;
                return Ok(rehearsed);
            }
        }
    }

    /// Learns a step if it only reads. If it sends a write, that is dropped.
    pub async fn try_out(
        &mut self,
        step: &Step,
        instruction: &Instruction,
        lesson: Lesson,
        progress: &Progress,
    ) -> Outcome<TriedOut> {
        let (from, lesson) = (
            self.window.address(),
            Lesson {
                scrutiny: Some(Scrutiny::NoWrites),
                ..lesson
            },
        );
        let presets = match &lesson.element {
            Some(control) => self.presets_of(step, control).await?,
            None => Vec::new(),
        };
        match self
            .learn(
                instruction,
                lesson,
                Gate::new(|_| Ok(Stakes::Reads)),
                progress,
            )
            .await
        {
            Ok(learned) => Ok(TriedOut::Learned(learned.into())),
            Err(failure) => self
                .contract_of_held(step, from, presets)
                .map(TriedOut::Held)
                .ok_or(failure),
        }
    }

    /// `from` is the page that the step was done on.
    fn contract_of_held(
        &self,
        step: &Step,
        from: String,
        presets: Vec<Preset>,
    ) -> Option<Contract> {
        let exchanges = self.held_writes();
        let acted_at = exchanges.first()?.started_at;
        let seen = Observation {
            acted_at,
            from,
            exchanges,
            ..Observation::default()
        };
        let own = self.contract_of(&seen, &[], Vec::new()).writes.into_iter();
        let check: Vec<_> = own
            .map(|write| Effect::Request {
                method: write.method,
                pattern: write.pattern,
                page: false,
            })
            .collect();
        let mut lasting = Step {
            contract: Some(self.contract_of(&seen, &check, presets)),
            ..step.clone()
        };
        self.make_lasting(&mut lasting);
        lasting.contract
    }

    /// `None` if the control has to be looked for again.
    async fn press_and_hold(
        &mut self,
        step: &Step,
        controls: Controls,
        progress: &Progress,
    ) -> Outcome<Option<Vec<HeldWrite>>> {
        self.await_wiring(step, controls.elements.first(), progress)
            .await?;
        // No write can leave, so there is nothing to mark.
        let Try::Done(delivered) = self
            .send(step, &controls, Gate::new(|_| Ok(Stakes::Reads)), progress)
            .await?
        else {
            return Ok(None);
        };
        let (inspection, sent_at) = (self.inspection(step, Scrutiny::Values), now());
        let patience = timing::LONG_PATIENCE_MS + 2.0 * f64::from(step.pace.lull_ms);
        let is_whole = |write: &Exchange| {
            (step.awaits_a_lesson() || inspection.writes.iter().any(|learned| learned.is(write)))
                && (inspection.typing.is_none() || inspection.shortfall(&[write]).is_none())
        };
        loop {
            let held = self.held_writes();
            let has_all = held.iter().any(is_whole)
                && held
                    .last()
                    .is_some_and(|last| now() - last.started_at > timing::APPEAR_MS);
            if has_all
                || now() - sent_at > patience && self.quiet().await?.for_ms > timing::APPEAR_MS
                || progress.is_nearly_over()
            {
                let complaint = self
                    .window
                    .observe(&delivered.armed)
                    .await?
                    .page
                    .invalid_field;
                if step.awaits_a_lesson() && complaint.is_empty() {
                    return Ok(Some(self.held_in_words(step)));
                }
                return verdict(&inspection, &held, complaint)
                    .map(|()| Some(self.held_in_words(step)));
            }
            progress.wait(&self.window, "its write is sent").await;
        }
    }

    /// The writes that have been held for this step, as its caller is shown them.
    pub fn held_in_words(&self, step: &Step) -> Vec<HeldWrite> {
        let inspection = self.inspection(step, Scrutiny::Values);
        let shown = |write: &Exchange| HeldWrite {
            method: write.method.clone(),
            url: self
                .vault
                .mask(write.url.split(['?', '#']).next().unwrap_or_default()),
            carries: inspection
                .carried_by(write)
                .into_iter()
                .map(|(field, text)| (field, self.vault.mask(&text).into()))
                .collect(),
        };
        self.held_writes().iter().map(shown).collect()
    }
}

/// Whether a real run would have sent the write that the route was taught.
fn verdict(inspection: &Inspection, held: &[Exchange], complaint: String) -> Outcome<()> {
    let learned = inspection
        .writes
        .first()
        .map_or("its write".into(), |write| write.in_words());
    let Some(first) = held.first() else {
        let symptom = if complaint.is_empty() {
            Symptom::NoRequest
        } else {
            Symptom::InvalidField { complaint }
        };
        return Err(Failure::unmet(Cause::Check(symptom)).expecting(format!("{learned} is sent")));
    };
    let is_known = held
        .iter()
        .any(|write| inspection.writes.iter().any(|learned| learned.is(write)));
    let breach = held
        .iter()
        .find_map(|write| inspection.breach(write))
        .or_else(|| inspection.shortfall(&held.iter().collect::<Vec<_>>()));
    let other = || {
        (!is_known).then(|| Breach::OtherWrite {
            request: first.to_string(),
            learned,
        })
    };
    breach.or_else(other).map_or(Ok(()), |breach| {
        Err(Failure::unmet(Cause::WriteHeld {
            breach,
            is_alone: true,
        }))
    })
}
