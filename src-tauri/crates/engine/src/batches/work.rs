//! Runs the rows that are left, several at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::future::join_all;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use waymark_api::*;

use super::plan::{Plan, call_of};
use crate::jobs::{BatchWorker, Jobs, SettledRow, WriteLock};

/// So many in a row point at the route or the site, and not at the rows.
const MOST_FAILURES: u32 = 5;

/// Why a batch ended before its last row.
pub struct EarlyEnd {
    pub waits: bool,
    pub cause: String,
}

impl EarlyEnd {
    pub fn because(cause: impl Into<String>) -> Self {
        Self {
            waits: false,
            cause: cause.into(),
        }
    }
}

#[derive(Default)]
struct Tally {
    /// Places in the plan.
    left: VecDeque<usize>,
    failures: u32,
    halt: Option<EarlyEnd>,
}

struct Rows {
    jobs: Arc<Jobs>,
    batch: BatchSummary,
    plan: Plan,
    stop: CancellationToken,
    tally: Mutex<Tally>,
}

pub async fn run_rows(
    jobs: Arc<Jobs>,
    batch: BatchSummary,
    plan: Plan,
    stop: CancellationToken,
) -> Option<EarlyEnd> {
    let places = |state| {
        plan.rows
            .iter()
            .enumerate()
            .filter(move |(_, row)| row.state == state)
            .map(|(at, _)| at)
    };
    let left = places(RowState::Pending)
        .chain(places(RowState::Failed))
        .collect();
    let write_lock = WriteLock::default();
    let workers: Vec<_> = (0..plan.at_once)
        .map(|_| BatchWorker::new(write_lock.clone()))
        .collect();
    let work = Rows {
        jobs,
        batch,
        plan,
        stop,
        tally: Mutex::new(Tally {
            left,
            ..Tally::default()
        }),
    };
    for at in 0..work.plan.rows.len() {
        if let Err(error) = Box::pin(work.settle_row(&workers[0], at)).await {
            return Some(EarlyEnd::because(error.message));
        }
    }
    // Rows go alone until one has passed: it signs in for all, and shows that the route still works.
    while work.run_next(&workers[0]).await == Some(false) {}
    join_all(
        workers
            .iter()
            .map(async |worker| while work.run_next(worker).await.is_some() {}),
    )
    .await;
    let halt = work.tally.lock().halt.take();
    halt.or_else(|| {
        work.stop
            .is_cancelled()
            .then(|| EarlyEnd::because("it was asked to stop"))
    })
}

impl Rows {
    /// Whether the row passed. Nothing if there is none to run.
    async fn run_next(&self, worker: &BatchWorker) -> Option<bool> {
        let at = {
            let mut tally = self.tally.lock();
            if tally.halt.is_some() || self.stop.is_cancelled() {
                return None;
            }
            tally.left.pop_front()?
        };
        let outcome = Box::pin(self.run_row(worker, at)).await;
        if let Ok(batch) = self.jobs.shared.store.batch(self.batch.id) {
            self.jobs.shared.emit(Event::Batch { batch });
        }
        let mut tally = self.tally.lock();
        let (status, row) = match outcome {
            Ok(ended) => ended,
            Err(error) => {
                tally.halt.get_or_insert(EarlyEnd::because(error.message));
                return None;
            }
        };
        let passed = matches!(row.state, RowState::Done | RowState::Rehearsed);
        // Rows that failed before would otherwise keep those behind them from ever being tried again.
        let is_new_failure = row.state != self.plan.rows[at].state;
        tally.failures = if passed {
            0
        } else {
            tally.failures + u32::from(is_new_failure)
        };
        if status == Status::Waiting {
            let cause = format!(
                "row {} needs a person: {}",
                row.row,
                row.cause.unwrap_or_default()
            );
            tally.halt = Some(EarlyEnd { waits: true, cause });
        } else if tally.failures >= MOST_FAILURES {
            tally.halt.get_or_insert(EarlyEnd::because(format!(
                "{MOST_FAILURES} rows in a row did not finish"
            )));
        }
        Some(passed)
    }

    fn call_for(&self, at: usize) -> Result<Call> {
        Ok(Call {
            // By its id, as it may have been renamed.
            task: self
                .jobs
                .shared
                .store
                .route(self.plan.checked.saved.id)?
                .name,
            inputs: self.plan.inputs[at].clone(),
            ..call_of(&self.plan.options)
        })
    }

    /// Asks the proof about a row that an earlier try has left unknown.
    async fn settle_row(&self, worker: &BatchWorker, at: usize) -> Result<()> {
        let (store, batch) = (&self.jobs.shared.store, self.batch.id);
        let BatchRow {
            row,
            state: RowState::Unknown,
            run: Some(run),
            ..
        } = self.plan.rows[at]
        else {
            return Ok(());
        };
        if self.stop.is_cancelled() {
            return Ok(());
        }
        let begun = |run| Ok(store.begin_row(batch, row, run)?);
        match worker
            .settle(&self.jobs, self.call_for(at)?, run, begun)
            .await?
        {
            SettledRow::NoProof => {}
            SettledRow::Unknown(cause) => store.explain_row(batch, row, &cause)?,
            SettledRow::TakenUp => drop(store.end_row(batch, row, RowState::Unknown)?),
        }
        Ok(())
    }

    async fn run_row(&self, worker: &BatchWorker, at: usize) -> Result<(Status, BatchRow)> {
        let (store, row) = (&self.jobs.shared.store, self.plan.rows[at].row);
        let reply = worker
            .run(&self.jobs, self.call_for(at)?, |run| {
                Ok(store.begin_row(self.batch.id, row, run)?)
            })
            .await?;
        let is_untried = reply.status == Status::Waiting
            || reply.status == Status::Stopped && self.stop.is_cancelled();
        let harmless = if is_untried {
            RowState::Pending
        } else {
            RowState::Failed
        };
        Ok((reply.status, store.end_row(self.batch.id, row, harmless)?))
    }
}
