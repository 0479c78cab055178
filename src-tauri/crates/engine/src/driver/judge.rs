//! Waits for a replayed action's learned effects, and for nothing else.

use waymark_browser::{Armed, now};
use waymark_route::check::{Download, ExchangeKind, Fault, Observation, Ruling, Verdict, verify};
use waymark_route::{Effect, Step, timing};

use super::state::Driver;
use crate::failure::Outcome;
use crate::progress::Progress;

impl Driver {
    /// The verdict is never `Pending`.
    pub(super) async fn judge(
        &self,
        step: &Step,
        armed: &Armed,
        progress: &Progress,
    ) -> Outcome<(Observation, Verdict)> {
        self.check_held(armed.at(), progress)?;
        if step.action.sets_state()
            && step.check.iter().all(|effect| *effect == Effect::Holds)
            && self.window.exchanges_since(armed.at()).is_empty()
        {
            return Ok((Observation::default(), Verdict::Holds));
        }
        let mut has_looked_again = false;
        loop {
            // The page that is being left has nothing to add, and asking it would only hold up the next.
            self.check_held(armed.at(), progress)?;
            if self.is_leaving(step, armed) {
                progress.wait(&self.window, "the site answers").await;
                continue;
            }
            let seen = self.window.observe(armed).await?;
            progress.set_downloading(seen.download == Some(Download::Running));
            let Ruling { rule, verdict } = verify(step, &seen, self.traffic(), self.translated);
            match verdict {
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
                verdict => {
                    self.check_held(armed.at(), progress)?;
                    progress.log(format!("judged by the rule \"{rule}\""));
                    return Ok((seen, verdict));
                }
            }
        }
    }

    fn is_leaving(&self, step: &Step, armed: &Armed) -> bool {
        let opens_a_page = step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Request { page: true, .. }));
        let is_about_to_go =
            |since: f64| self.window.still_shows(armed) && now() - since < timing::COMMIT_MS;
        let mut exchanges = self.window.exchanges_since(armed.at()).into_iter();
        opens_a_page
            && self.window.is_alive()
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
}
