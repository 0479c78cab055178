//! The ends of runs and batches that the database did not take, as on a full disk. There they still look as if
//! they were going, so they are kept here until they can be stored.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::broadcast::Sender;
use waymark_api::{BatchState, BatchSummary, Event, RunDetail};
use waymark_store::{BatchEnd, RunEnd, Store, StoreError};

pub struct Unstored {
    runs: Mutex<HashMap<i64, RunEnd>>,
    batches: Mutex<HashMap<i64, BatchEnd>>,
    events: Sender<Event>,
}

impl Unstored {
    pub fn new(events: Sender<Event>) -> Self {
        Self {
            runs: Mutex::default(),
            batches: Mutex::default(),
            events,
        }
    }

    fn emit(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub fn is_empty(&self) -> bool {
        self.runs.lock().is_empty() && self.batches.lock().is_empty()
    }

    pub fn end_run(&self, store: &Store, run: i64, end: RunEnd) {
        let mut runs = self.runs.lock();
        runs.remove(&run);
        match store.finish_run(run, &end) {
            Ok(run) => self.emit(Event::Run { run }),
            Err(error) => {
                tracing::error!(%error, "the run's end could not be stored");
                runs.extend(matches!(error, StoreError::Database(_)).then_some((run, end)));
            }
        }
    }

    /// Nothing if its route has been deleted.
    pub fn end_batch(&self, store: &Store, id: i64, mut end: BatchEnd) -> Option<BatchSummary> {
        let batch = match store.end_batch(id, &end) {
            Err(error @ StoreError::Database(_)) => {
                end.cause.get_or_insert(error.to_string());
                self.batches.lock().insert(id, end);
                self.corrected(store.batch(id).ok()?)
            }
            ended => ended.ok()?,
        };
        self.emit(Event::Batch {
            batch: batch.clone(),
        });
        Some(batch)
    }

    /// For a run that goes on.
    pub fn forget_run(&self, run: i64) {
        self.runs.lock().remove(&run);
    }

    pub fn try_again(&self, store: &Store) {
        // Runs first, as rows take their outcomes.
        self.runs
            .lock()
            .retain(|run, end| match store.finish_run(*run, end) {
                Ok(run) => {
                    self.emit(Event::Run { run });
                    false
                }
                Err(error) => matches!(error, StoreError::Database(_)),
            });
        self.batches
            .lock()
            .retain(|id, end| match store.end_batch(*id, end) {
                Ok(batch) => {
                    self.emit(Event::Batch { batch });
                    false
                }
                Err(error) => matches!(error, StoreError::Database(_)),
            });
    }

    pub fn completed(&self, mut run: RunDetail) -> RunDetail {
        if let Some(end) = self.runs.lock().get(&run.summary.id).cloned() {
            (run.summary.state, run.summary.cause, run.values, run.reply) =
                (end.state, end.cause, end.values, Some(end.reply));
        }
        run
    }

    pub fn corrected(&self, mut batch: BatchSummary) -> BatchSummary {
        if let Some(end) = self.batches.lock().get(&batch.id) {
            (batch.state, batch.cause) = (BatchState::Stopped, end.cause.clone());
        }
        batch
    }
}
