//! Runs the rows that are left, several at a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use waymark_api::*;

use super::plan::{Plan, call_of};
use crate::jobs::{BatchWorker, Jobs, Pace, ParkedRow, Setback, SettledRow};

/// So many in a row point at the route or the site, and not at the rows.
const MOST_FAILURES: u32 = 5;
/// So many with no row passing between them point at a site that is down.
const MOST_RESTS: u32 = 5;
/// For a site that does not say how long. It doubles for as long as no row passes.
const FIRST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(3600);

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
    /// How often it has rested since a row last passed.
    rests: u32,
    /// When the site's rate lets the next row begin.
    next_start: Option<Instant>,
    halt: Option<EarlyEnd>,
    /// A row has been left on its page, which only the first broken one is.
    has_parked: bool,
}

struct Rows {
    jobs: Arc<Jobs>,
    batch: BatchSummary,
    plan: Plan,
    stop: CancellationToken,
    pace: Arc<Pace>,
    tally: Mutex<Tally>,
    park: Box<dyn Fn(ParkedRow) + Send + Sync>,
}

/// `park` is given the row that waits for a repair.
pub async fn run_rows(
    jobs: Arc<Jobs>,
    batch: BatchSummary,
    plan: Plan,
    stop: CancellationToken,
    park: impl Fn(ParkedRow) + Send + Sync + 'static,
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
    let pace = Pace::new();
    let workers: Vec<_> = (0..plan.at_once)
        .map(|_| BatchWorker::new(pace.clone()))
        .collect();
    let work = Rows {
        jobs,
        batch,
        plan,
        stop,
        pace,
        park: Box::new(park),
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
    loop {
        // Rows go alone until one has passed: it signs in for all, and shows that the route and the site still work.
        loop {
            work.rest().await;
            if work.run_next(&workers[0]).await != Some(false) {
                break;
            }
        }
        join_all(
            workers
                .iter()
                .map(async |worker| while work.run_next(worker).await.is_some() {}),
        )
        .await;
        if work.pace.setback().is_none() {
            break;
        }
    }
    let halt = work.tally.lock().halt.take();
    halt.or_else(|| {
        work.stop
            .is_cancelled()
            .then(|| EarlyEnd::because("it was asked to stop"))
    })
}

impl Rows {
    /// Clears a setback, and waits for as long as the site has asked.
    async fn rest(&self) {
        let Some(Setback {
            slowed, not_before, ..
        }) = self.pace.clear()
        else {
            return;
        };
        let wait = {
            let mut tally = self.tally.lock();
            if slowed.is_empty() || tally.left.is_empty() || tally.halt.is_some() {
                return;
            }
            let asked = not_before.map(|time| time.saturating_duration_since(Instant::now()));
            let wait = asked
                .unwrap_or_default()
                .max(FIRST_REST * 2u32.pow(tally.rests));
            tally.rests += 1;
            if tally.rests > MOST_RESTS {
                return tally.halt = Some(EarlyEnd::because(format!(
                    "the site is still too busy or down after {MOST_RESTS} rests"
                )));
            }
            if wait > LONGEST_REST {
                return tally.halt = Some(EarlyEnd::because(format!(
                    "the site asks to wait for {} minutes",
                    wait.as_secs() / 60
                )));
            }
            wait
        };
        self.explain(Some(&format!(
            "the site asks to slow down, so it rests for {:.0} s",
            wait.as_secs_f64()
        )));
        self.stop
            .run_until_cancelled(tokio::time::sleep(wait))
            .await;
        self.explain(None);
    }

    fn explain(&self, cause: Option<&str>) {
        if let Ok(batch) = self.jobs.shared.store.explain_batch(self.batch.id, cause) {
            self.jobs.shared.emit(Event::Batch { batch });
        }
    }

    async fn keep_to_the_rate(&self) {
        let settings = self.jobs.shared.settings();
        let Some(rate) = settings.rows_per_minute.get(&self.plan.checked.saved.site) else {
            return;
        };
        let start = {
            let mut tally = self.tally.lock();
            if tally.left.is_empty() {
                return;
            }
            let start = tally
                .next_start
                .map_or(Instant::now(), |next| next.max(Instant::now()));
            tally.next_start = Some(start + Duration::from_secs(60) / *rate);
            start
        };
        self.stop
            .run_until_cancelled(tokio::time::sleep_until(start))
            .await;
    }

    /// Whether the row passed. Nothing if there is none to run for now.
    async fn run_next(&self, worker: &BatchWorker) -> Option<bool> {
        self.keep_to_the_rate().await;
        let at = {
            let mut tally = self.tally.lock();
            if tally.halt.is_some() || self.stop.is_cancelled() || self.pace.setback().is_some() {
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
        if row.state == RowState::Pending && status == Status::Stopped {
            tally.left.push_front(at);
            return Some(false);
        }
        if passed {
            tally.rests = 0;
        }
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
            append: self.plan.options.append.clone(),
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
        let begun = |run| Ok(store.begin_row(self.batch.id, row, run)?);
        let may_park = || {
            !self.batch.dry_run
                && self.pace.setback().is_none()
                && !std::mem::replace(&mut self.tally.lock().has_parked, true)
        };
        let (reply, parked) = worker
            .run(&self.jobs, self.call_for(at)?, begun, may_park)
            .await?;
        let setback = self.pace.setback().unwrap_or_default();
        let run = reply.run.unwrap_or_default();
        let gave_way = reply.status == Status::Stopped
            && !setback.runs.is_empty()
            && !setback.runs.contains(&run);
        let is_slowed =
            !matches!(reply.status, Status::Done | Status::Ok) && setback.slowed.contains(&run);
        let status = if is_slowed {
            Status::Stopped
        } else {
            reply.status
        };
        let is_untried = status == Status::Waiting
            || is_slowed
            || gave_way
            || status == Status::Stopped && self.stop.is_cancelled();
        let harmless = if is_untried {
            RowState::Pending
        } else {
            RowState::Failed
        };
        let ended = store.end_row(self.batch.id, row, harmless);
        parked.into_iter().for_each(&self.park);
        Ok((status, ended?))
    }
}
