//! Learning from an action that a person has sent, and the driver has only watched.

use waymark_browser::{Armed, Element};
use waymark_route::check::{Observation, infer};
use waymark_route::template::literally;

use waymark_route::Step;

use super::state::Driver;
use super::watch::Learned;
use super::widgets::ReadBack;
use crate::failure::Outcome;

impl Driver {
    pub fn note_recorded(&mut self, armed: &Armed) {
        self.action_times.push(armed.at());
    }

    /// Stores a typed password, and returns the text that refers to it.
    pub async fn keep_password(&mut self, field: &Element, password: &str) -> Outcome<String> {
        self.vault.keep(&self.address_of(field), password).await
    }

    pub async fn conclude_recorded(
        &mut self,
        learned: &mut Learned,
        element: Option<&Element>,
        seen: &Observation,
        timers: Option<&waymark_browser::Timers>,
    ) {
        if let Some(timers) = timers {
            learned.step.pace.defers_ms = super::deferred::deferral_of(&learned.step, timers).await;
        }
        let answer = seen.asked.iter().find_map(|asked| asked.answer.as_deref());
        learned.step.answer = answer
            .filter(|text| !self.vault.holds_secret(text))
            .map(literally);
        self.worked.extend(element.cloned());
        let held = self
            .contents_after(&learned.step, element, ReadBack::Nothing)
            .await;
        self.conclude(learned, element.zip(held), None, seen).await;
        // The silence was the person's, who was reading the question.
        if !seen.asked.is_empty() {
            learned.step.pace.lull_ms = 0;
        }
    }

    /// For a step whose answers came when it had been concluded.
    pub fn check_anew(&self, step: &mut Step, seen: &Observation) {
        step.check = infer(&step.action, seen, self.traffic(), &self.followed).check;
        self.renew_contract(step, seen);
        self.make_lasting(step);
    }
}
