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
        if let Some(since) = self.job.status.lock().handwork_since.take() {
            self.sent_by_hand.extend(self.writes_since(since));
        }
        let place = self.place_of_write(step, &self.sent_by_hand);
        place.map(|place| self.sent_by_hand.remove(place)).is_some()
    }

    /// A parked run may be given up before it comes to that step. Its row, or the next run, has to know all the same.
    pub fn mark_handwork(&self) {
        let Some(since) = self.job.status.lock().handwork_since else {
            return;
        };
        let (sent, frame) = (self.writes_since(since), self.machine.frame());
        for step in frame
            .route
            .steps
            .iter()
            .skip(frame.at())
            .filter(|step| self.place_of_write(step, &sent).is_some())
        {
            if let Err(failure) =
                Marker::new(&self.job.shared.store, &self.machine, &self.routes).mark(step)
            {
                tracing::warn!(
                    cause = failure.sentence(),
                    "a write by hand could not be marked"
                );
            }
        }
    }

    fn writes_since(&self, since: f64) -> Vec<Exchange> {
        let mut exchanges = self.driver.window.exchanges_since(since);
        exchanges.retain(|sent| sent.is_write() && !sent.from_timer_loop);
        exchanges
    }

    fn place_of_write(&self, step: &Step, sent: &[Exchange]) -> Option<usize> {
        if sent.is_empty() || self.machine.stakes_of(step) == Stakes::Reads {
            return None;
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
        sent.iter().position(is_its)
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
