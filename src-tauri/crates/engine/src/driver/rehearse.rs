//! The step at which a dry run or a rehearsal ends. Its control is found, and a rehearsal works it too.

use waymark_api::HeldWrite;
use waymark_browser::{Questions, now};
use waymark_route::check::{Breach, Exchange, Inspection, Scrutiny, Symptom};
use waymark_route::{Cause, Stakes, Step, timing};

use super::gate::Gate;
use super::locate::ReplayRules;
use super::proposals::Proposal;
use super::replay::{Rest, questions_of};
use super::send::{Controls, Try, ignore_gone};
use super::state::Driver;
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
                        held: Vec::new(),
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
            self.window.answer_questions(questions_of(&step));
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
                rehearsed.held = held;
                return Ok(rehearsed);
            }
        }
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
            inspection.writes.iter().any(|learned| learned.is(write))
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
        .map(|write| write.in_words())
        .unwrap_or_default();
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
