//! A step learns of its writes on a replay: one that was saved without a contract, or whose site has begun to write.

use waymark_route::check::{Observation, infer};
use waymark_route::{Effect, Preset, QUERY, Step};

use super::state::Driver;

impl Driver {
    /// The step with what it has gained, if anything.
    pub(super) fn gain(
        &self,
        saved: &Step,
        seen: &Observation,
        presets: Vec<Preset>,
        defers_ms: Option<u32>,
    ) -> Option<Step> {
        let writes = self.traffic().writes(seen);
        let has_begun = !saved.writes() && writes.iter().any(|write| !write.is_foreign);
        if !saved.action.works_a_control() || saved.contract.is_some() && !has_begun {
            return None;
        }
        let inferred = infer(&saved.action, seen, self.traffic(), &self.followed);
        let mut step = Step {
            contract: Some(self.contract_of(seen, &inferred.check, presets)),
            ..saved.clone()
        };
        let is_asked = |pattern: &String, method: &str| {
            inferred.check.iter().any(|effect| matches!(effect, Effect::Request { method: own, pattern: at, .. } if own == method && at == pattern))
        };
        for effect in &mut step.check {
            if let Effect::Request {
                method, pattern, ..
            } = effect
                && is_asked(pattern, QUERY)
                && !is_asked(pattern, method)
            {
                *method = QUERY.into();
            }
        }
        // A site that saves only what has changed does not write on every run, so only a first watch adds to the check.
        let is_news = |effect: &&Effect| {
            matches!(effect, Effect::Request { method, .. } if waymark_route::is_write(method))
                && !saved.writes()
                && saved.contract.is_none()
        };
        if inferred.check.iter().any(|effect| is_news(&effect)) {
            step.check
                .extend(inferred.check.iter().filter(is_news).cloned());
            step.pace.lull_ms = step.pace.lull_ms.max(inferred.lull_ms);
        }
        step.pace.defers_ms = defers_ms.unwrap_or(step.pace.defers_ms);
        let mut lasting = step.clone();
        self.make_lasting(&mut lasting);
        // Today's inputs must not get into what was learned with others.
        step.check.splice(
            saved.check.len()..,
            lasting.check.split_off(saved.check.len()),
        );
        Some(Step {
            contract: lasting.contract,
            ..step
        })
    }
}
