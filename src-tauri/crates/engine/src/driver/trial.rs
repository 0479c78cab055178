//! What a second go at a step shows to have been data.

use waymark_route::check::{Observation, Verdict, verify};
use waymark_route::syntax::parse_query;
use waymark_route::{Action, Step, timing};

use super::point::wants_value;
use super::state::Driver;
use super::wanted::Wanted;
use crate::failure::Outcome;
use crate::progress::Progress;

impl Driver {
    /// The step without what keeps it from knowing the one control that its author's words mean now.
    pub async fn steadied(
        &self,
        saved: &Step,
        has_other_inputs: bool,
        progress: &Progress,
    ) -> Outcome<Option<Step>> {
        let step = self.make_concrete(saved);
        let (Some(kept), Some(target), Some(print)) =
            (&saved.target, &step.target, step.fingerprint())
        else {
            return Ok(None);
        };
        let Some(query) = parse_query(&kept.query)
            .ok()
            .filter(|_| !matches!(step.action, Action::Press { .. }) && !kept.goes_by_query())
        else {
            return Ok(None);
        };
        while self.quiet().await?.for_ms < timing::COMPLETE_MS && !progress.is_nearly_over() {
            progress
                .wait(&self.window, "the page has come to rest")
                .await;
        }
        if self
            .find_at_once(&Wanted::of(&step, print, &target.locators))
            .await?
            .is_some()
        {
            return Ok(None);
        }
        let [only] = self.matches(&query).await?[..] else {
            return Ok(None);
        };
        let found = self
            .window
            .describe(&self.window.element(only)?, wants_value(&step))
            .await?;
        Ok(saved.steadied(print, &found.fingerprint, has_other_inputs))
    }

    /// `saved` without the effects that were only data, if there are any and the rest of its check has held.
    pub(super) fn without_unmet(
        &self,
        saved: &Step,
        step: &Step,
        seen: &Observation,
    ) -> Option<Step> {
        let data = waymark_route::check::unmet_data(step, seen, self.traffic());
        let holds = verify(&step.without_effects(&data), seen, self.traffic(), false).verdict
            == Verdict::Holds;
        (!data.is_empty() && holds).then(|| saved.without_effects(&data))
    }
}
