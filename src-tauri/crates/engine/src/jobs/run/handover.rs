//! Hands a run's outcome on: its rows to a file, and its reply to the route's notifiers.

use waymark_api::{Origin, Reply, Status};
use waymark_route::Trouble;
use waymark_sheet::{Addition, Record, records_of};

use super::frame::without_passwords;
use super::runner::Runner;
use crate::deliveries;

impl Runner {
    pub(super) fn hand_over(&mut self, reply: &Reply) {
        let (shared, request, saved) = (&self.job.shared, &self.request, &self.routes[0].saved);
        if request.is_inner {
            return;
        }
        if let Some(path) = request.append.as_ref().filter(|_| !request.dry_run)
            && let Some(values) = self.handed.take_new(&saved.route, reply)
        {
            let inputs = without_passwords(&saved.route, &self.routes[0].given);
            let spare: Record = inputs
                .into_iter()
                .map(|(name, text)| (name, text.into()))
                .collect();
            // Only its inputs tell one row of a batch from the next, and they are all that a route without values has.
            let leading = if request.origin == Origin::Batch || values.is_empty() {
                spare.clone()
            } else {
                Record::new()
            };
            let records = records_of(&leading, &values);
            if !records.is_empty() {
                deliveries::queue_rows(shared, saved.id, path, &Addition { records, spare });
            }
        }
        let is_cancelled = reply.status != Status::Done
            && self
                .failure
                .as_ref()
                .is_some_and(|failure| failure.trouble == Trouble::Cancelled);
        if request.is_news()
            && !is_cancelled
            && (!std::mem::replace(&mut self.handed.has_told, true) || reply.status == Status::Done)
        {
            deliveries::tell(shared, saved.id, reply);
        }
    }
}
