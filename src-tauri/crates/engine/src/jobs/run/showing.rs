//! What a person is shown of a run that has failed.

use waymark_api::{Remedy, Setback, StepState};
use waymark_browser::AimFor;
use waymark_route::Trouble;
use waymark_route::run::Halt;
use waymark_route::timing::PICTURE_LIMIT;

use super::runner::Runner;
use crate::failure::Failure;
use crate::progress::Progress;

impl Runner {
    pub(super) fn setback(&self) -> Option<Setback> {
        // After a proved write, what failed says nothing of the route.
        let failure = self
            .failure
            .as_ref()
            .filter(|failure| failure.trouble != Trouble::Cancelled && !self.machine.is_astray())?;
        let (route, mask) = (self.route(), |text: String| self.driver.vault.mask(&text));
        let failed = route
            .record
            .outcomes
            .iter()
            .find(|outcome| outcome.state == StepState::Failed);
        let within = if self.routes.len() > 1 {
            format!(" of {}", route.saved.name)
        } else {
            String::new()
        };
        let sends_nothing = self.machine.mode().sends_nothing();
        let can_be_pointed_at = self.has_one_control() && !sends_nothing;
        let Setback {
            mut sentence,
            remedy,
            ..
        } = failure.setback();
        if sends_nothing && remedy == Some(Remedy::Point) {
            sentence.push_str(" Run the route itself to repair it.");
        }
        Some(Setback {
            step: failed.map(|step| {
                mask(format!(
                    "Step {}{within}{}: {}",
                    step.number,
                    route.loops.in_words(),
                    step.intent
                ))
            }),
            sentence: mask(sentence),
            bad_data: self.bad_data(),
            was_sent: self.machine.halt().is_some_and(Halt::is_in_doubt),
            remedy: remedy.filter(|remedy| *remedy != Remedy::Point || can_be_pointed_at),
            refusal: self
                .refusal
                .as_ref()
                .map(|refusal| mask(refusal.for_a_person())),
        })
    }

    pub(super) fn has_one_control(&self) -> bool {
        let step = self.machine.frame().step();
        step.is_some_and(|step| step.target.is_some() && step.destination.is_none())
    }

    /// The search for a control leaves a long page at its end, which would make a picture of nothing.
    pub(super) async fn show_nearest(&self, failure: &Failure, progress: &Progress) {
        if failure.trouble != Trouble::Missing {
            return;
        }
        let window = &self.driver.window;
        let scrolled = async {
            match failure
                .nearest
                .first()
                .and_then(|id| window.element(*id).ok())
            {
                Some(nearest) => {
                    progress.set_control(&nearest);
                    window.aim(&nearest, AimFor::Look).await.map(drop)
                }
                None => window.top().await?.scroll_lists(true).await.map(drop),
            }
        };
        let _ = tokio::time::timeout(PICTURE_LIMIT, scrolled).await;
    }
}
