//! Watches what a step sends: holds its writes to their contract, and learns one.

use waymark_browser::{Element, WriteGuard};
use waymark_route::check::{
    Exchange, Inspection, Observation, Scrutiny, learn_writes, took_no_effect,
};
use waymark_route::template::{generalize, slots, with_inputs};
use waymark_route::timing;
use waymark_route::wire::{RouteValue, unchosen};
use waymark_route::{Action, Cause, Contract, Effect, Preset, QUERY, Step};

use super::state::{Driver, Entered};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// So many of the last elements that steps have acted on count as the route's own choices.
const MOST_WORKED: usize = 200;

impl Driver {
    /// Notes the control that a step is about to work, and what it puts there.
    pub(super) async fn note_worked(&mut self, step: &Step, element: &Element) {
        self.worked
            .drain(..self.worked.len().saturating_sub(MOST_WORKED));
        self.worked.push(element.clone());
        let (template, option_value) = match &step.action {
            Action::Fill { text } => (text.clone(), None),
            Action::Upload { path } => (generalize(path, &self.followed), None),
            Action::Select { label } => {
                let value = element
                    .value_of_option(&with_inputs(label, &self.inputs))
                    .await;
                (generalize(label, &self.followed), value.ok().flatten())
            }
            _ => return,
        };
        self.entered
            .retain(|earlier| earlier.element != element.id());
        if slots(&template).iter().all(|slot| slot.secret().is_none()) {
            let label = step
                .fingerprint()
                .map(|print| print.words().to_owned())
                .unwrap_or_default();
            self.entered.push(Entered {
                element: element.id(),
                label,
                template,
                option_value,
                is_file: matches!(step.action, Action::Upload { .. }),
            });
        }
    }

    /// What this run has been given, has read and has entered. No secret is among them.
    fn route_values(&self) -> Vec<RouteValue> {
        let given = self
            .inputs
            .iter()
            .filter(|(name, _)| self.followed.contains_key(*name) || self.bound.contains(name));
        let given = given.map(|(name, text)| RouteValue {
            template: format!("{{{{{name}}}}}"),
            text: text.clone(),
            ..RouteValue::default()
        });
        let entered = self.entered.iter().map(|entered| RouteValue {
            template: entered.template.clone(),
            text: entered.text(&self.inputs),
            is_entered: true,
            option_value: entered.option_value.clone(),
            day_first: None,
        });
        given
            .chain(entered)
            .filter(|value| !self.vault.holds_secret(&value.text))
            .collect()
    }

    pub(super) fn inspection(&self, step: &Step, scrutiny: Scrutiny) -> Inspection {
        let typing = if let Action::Fill { text } = &step.action {
            Some(text.clone())
        } else {
            None
        };
        Inspection {
            writes: step.learned_writes(),
            values: self.route_values(),
            scrutiny,
            typing,
            background: self.background.clone(),
        }
    }

    /// Holds from now on each write to the step's contract. If the step fails that stays so, as a page may try again.
    pub(super) async fn guard_writes(&mut self, step: &Step, scrutiny: Scrutiny) {
        let inspection = self.inspection(step, scrutiny);
        if scrutiny == Scrutiny::Values
            && inspection
                .writes
                .iter()
                .all(|write| write.carries.is_empty())
        {
            return self.guard = None;
        }
        let judge = inspection.clone();
        let mut guard: WriteGuard = self.window.guard(
            move |request| judge.drops(request),
            scrutiny == Scrutiny::Rehearsal,
        );
        let asks_by_socket = step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Request { method, .. } if method == QUERY));
        let writes_by_socket = inspection
            .writes
            .iter()
            .any(|write| write.method == waymark_route::SOCKET);
        if scrutiny == Scrutiny::Rehearsal
            || scrutiny != Scrutiny::Values && !asks_by_socket && !writes_by_socket
        {
            guard.mute_sockets().await;
        }
        self.guard = Some((guard, inspection));
    }

    /// The step's writes that have been kept from leaving.
    pub(super) fn held_writes(&self) -> Vec<Exchange> {
        let Some((guard, inspection)) = &self.guard else {
            return Vec::new();
        };
        guard
            .dropped()
            .into_iter()
            .filter(|write| inspection.concerns(write))
            .collect()
    }

    /// Fails if a write of the action at that time has been dropped. With no other write, nothing has been sent.
    pub(super) fn check_held(&self, acted_at: f64, progress: &Progress) -> Outcome<()> {
        let Some((_, inspection)) = &self.guard else {
            return Ok(());
        };
        let Some(breach) = self
            .held_writes()
            .iter()
            .find_map(|write| inspection.breach(write))
        else {
            return Ok(());
        };
        let is_alone = !self
            .window
            .exchanges_since(acted_at)
            .iter()
            .any(|write| inspection.concerns(write) && !write.is_foreign);
        if is_alone {
            progress.set_sent(None);
        }
        Err(Failure::unmet(Cause::WriteHeld { breach, is_alone }))
    }

    /// Once its check has held.
    pub(super) fn check_carried(&self, step: &Step, seen: &Observation) -> Outcome<()> {
        let shortfall = self
            .inspection(step, Scrutiny::Values)
            .shortfall(&self.traffic().writes(seen));
        shortfall.map_or(Ok(()), |breach| {
            Err(Failure::unmet(Cause::WriteDiffers(breach)))
        })
    }

    pub(super) async fn took_no_effect(&self, step: &Step, seen: &Observation) -> bool {
        // A page may show a refusal before the browser has told of the answer that brought it.
        let (mut seen, began) = (seen.clone(), std::time::Instant::now());
        while self.traffic().writes(&seen).iter().any(|write| {
            write.is_open()
                && write.status.is_none()
                && write.kind == waymark_route::check::ExchangeKind::Data
        }) && began.elapsed() < timing::STATUS_TOLD
        {
            tokio::time::sleep(timing::STATUS_TOLD / 20).await;
            seen.exchanges = self.window.exchanges_since(seen.acted_at);
        }
        let texts = |entered: &Entered| [entered.label.clone(), entered.text(&self.inputs)];
        took_no_effect(
            step,
            &seen,
            self.traffic(),
            &self.entered.iter().flat_map(texts).collect::<Vec<_>>(),
        )
    }

    pub(super) async fn presets_of(&self, step: &Step, control: &Element) -> Outcome<Vec<Preset>> {
        if !step.may_submit() {
            return Ok(Vec::new());
        }
        let mut presets = control
            .presets(&[&self.worked[..], std::slice::from_ref(control)].concat())
            .await?;
        // A list that was drawn anew is another element, and still has the route's choice.
        presets.retain(|preset| {
            !self.entered.iter().any(|entered| {
                entered.label == preset.label && entered.text(&self.inputs) == preset.chosen
            })
        });
        Ok(presets)
    }

    /// The contract of what was seen. `check` is the step's, as it was inferred from the same.
    pub(super) fn contract_of(
        &self,
        seen: &Observation,
        check: &[Effect],
        presets: Vec<Preset>,
    ) -> Contract {
        let mut writes = learn_writes(
            &self.traffic().writes(seen),
            &seen.from,
            &self.route_values(),
            &self.followed,
            |text| self.vault.holds_secret(text),
        );
        for write in &mut writes {
            // One that the check does without, such as another site's count of visits, may carry what it likes.
            let is_it = |effect: &Effect| matches!(effect, Effect::Request { method, pattern, .. } if *method == write.method && *pattern == write.pattern);
            write.carries.retain(|_| check.iter().any(is_it));
            write
                .codes
                .retain(|field, _| presets.iter().all(|preset| preset.field != *field));
        }
        Contract { writes, presets }
    }
}

/// A page that has been kept from sending something may try again for as long as it is there.
impl Drop for Driver {
    fn drop(&mut self) {
        self.guard
            .take()
            .into_iter()
            .for_each(|(guard, _)| guard.keep());
    }
}

/// Before a risky step is sent.
pub(super) fn check_presets(
    learned: &Contract,
    now: &[Preset],
    shows_a_record: bool,
) -> Outcome<()> {
    unchosen(&learned.presets, now, shows_a_record).map_or(Ok(()), |(now, was)| {
        Err(Failure::unmet(Cause::Unchosen {
            now: now.clone().into(),
            was: was.map(|was| was.chosen.clone()),
        }))
    })
}
