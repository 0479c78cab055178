//! What a person has sent by hand during a take-over, the run does not send again.

use waymark_route::check::Exchange;
use waymark_route::check::pattern::fits;
use waymark_route::{Cause, Stakes, Step};

use super::marks::Marker;
use super::runner::Runner;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

impl Runner {
    /// Whether they have sent a write like this step's. Each of their writes counts for one step.
    pub(super) fn claim_handwork(&mut self, step: &Step) -> bool {
        let since = self.job.status.lock().handwork_since.take();
        if let Some(since) = since {
            let exchanges = self.driver.window.exchanges_since(since).into_iter();
            self.sent_by_hand
                .extend(exchanges.filter(|sent| sent.is_write() && !sent.from_timer_loop));
        }
        if self.sent_by_hand.is_empty() || self.machine.stakes_of(step) == Stakes::Reads {
            return false;
        }
        let writes = self.driver.make_concrete(step).learned_writes();
        let is_its = |sent: &Exchange| {
            writes
                .iter()
                .filter(|write| {
                    write.operation.is_empty() || write.operation == sent.payload.operation
                })
                .any(|write| write.method == sent.method && fits(&write.pattern, &sent.url))
        };
        let place = self.sent_by_hand.iter().position(is_its);
        place.map(|place| self.sent_by_hand.remove(place)).is_some()
    }

    /// Leaves the marks that the step's own write would have left.
    pub(super) fn count_as_sent(&self, step: &Step, progress: &Progress) -> Outcome<()> {
        let stakes = Marker::new(&self.job.shared.store, &self.machine, &self.routes).mark(step)?;
        progress.set_sent(Some(stakes));
        Ok(())
    }

    /// Only they know whether what they sent is what the step would send, so the run breaks and asks.
    pub(super) fn check_handwork(&mut self, progress: &Progress) -> Outcome<()> {
        let step = self.step()?;
        if !self.claim_handwork(&step) {
            return Ok(());
        }
        self.count_as_sent(&step, progress)?;
        Err(Failure::unmet(Cause::SentByHand))
    }
}
