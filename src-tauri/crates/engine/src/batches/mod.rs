//! Batches: a route, run once for each row of a file.

mod answer;
mod earlier;
mod plan;
pub mod report;
mod work;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use earlier::Verdict;
use parking_lot::Mutex;
use plan::Plan;
use tokio_util::sync::CancellationToken;
use waymark_api::*;
use waymark_store::{NewBatch, Store};

use crate::jobs::{Desk, changing_steps};

/// A result that nobody has fetched for this long is no longer news.
const KEPT_UNDELIVERED: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Default)]
struct Going {
    stop: CancellationToken,
    ended: CancellationToken,
}

#[derive(Default)]
struct Books {
    going: HashMap<i64, Going>,
    /// When the batches ended whose caller has not heard of it.
    undelivered: HashMap<i64, Instant>,
}

pub struct Batches {
    desk: Arc<Desk>,
    books: Arc<Mutex<Books>>,
    stopping: CancellationToken,
}

impl Batches {
    pub fn new(desk: Arc<Desk>, stopping: CancellationToken) -> Self {
        Self { desk, books: Arc::default(), stopping }
    }

    fn store(&self) -> &Store {
        &self.desk.shared.store
    }

    pub fn is_idle(&self) -> bool {
        self.books.lock().going.is_empty()
    }

    pub async fn preview(&self, start: StartBatch) -> Result<BatchPreview> {
        let Plan { rows, at_once, remarks, .. } = Plan::make(&self.desk, start).await?;
        Ok(BatchPreview { rows, at_once, remarks })
    }

    pub async fn start(&self, start: StartBatch) -> Result<StartedBatch> {
        let mut plan = Plan::make(&self.desk, start).await?;
        let remarks = std::mem::take(&mut plan.remarks);
        // Held throughout, so that two callers cannot both start the file.
        let mut books = self.books.lock();
        let mut resumed = None;
        if let Some((batch, rows)) = self.earlier(&plan)? {
            let asked = plan.options.earlier;
            // An agent asks for a result by making its call again, whatever that call was.
            let may_join = earlier::are_same(&rows, &plan.rows)
                && (asked != EarlierRows::Repeat || plan.options.origin == Origin::Agent);
            let is_news = books.undelivered.remove(&batch.id).is_some_and(|at| at.elapsed() < KEPT_UNDELIVERED);
            let is_going = books.going.contains_key(&batch.id);
            if may_join && (is_going || is_news && plan.options.origin != Origin::Studio) {
                return Ok(StartedBatch { batch, remarks });
            }
            if is_going {
                return Err(ApiError::conflict(format!(
                    "Batch {0} is running this file. Wait for it, or end it with `waymark batch stop {0}`.",
                    batch.id
                )));
            }
            match earlier::weigh(&batch, &rows, &plan.rows, asked, changing_steps(&plan.prospect.saved.route) > 0) {
                Verdict::Anew => {}
                Verdict::Resume => {
                    earlier::carry_over(&rows, &mut plan.rows);
                    resumed = Some(batch);
                }
                Verdict::Ask(overlap) => return Err(report::changed_file(&batch, overlap, plan.options.origin)),
            }
        }
        let new = NewBatch {
            route_id: plan.prospect.saved.id,
            profile: &plan.prospect.profile,
            options: &plan.stored_options(),
            rows: &plan.rows,
        };
        let batch = self.store().begin_batch(resumed.map(|batch| batch.id), new)?;
        let going = Going { stop: self.stopping.child_token(), ..Going::default() };
        books.going.insert(batch.id, going.clone());
        self.desk.shared.emit(Event::Batch { batch: batch.clone() });
        tokio::spawn(see_through(self.desk.clone(), self.books.clone(), batch.clone(), plan, going));
        Ok(StartedBatch { batch, remarks })
    }

    /// The newest batch of this file, or of the same rows under another name.
    fn earlier(&self, plan: &Plan) -> Result<Option<(BatchSummary, Vec<BatchRow>)>> {
        let is_alike = |batch: &BatchSummary| {
            (&batch.route, &batch.profile, batch.dry_run)
                == (&plan.prospect.saved.name, &plan.prospect.profile, plan.options.dry_run)
        };
        for batch in self.store().list_batches()?.into_iter().filter(is_alike) {
            let is_its_file = batch.file == plan.options.file;
            if is_its_file || batch.total as usize == plan.rows.len() {
                let rows = self.store().batch_rows(batch.id)?;
                if earlier::are_same(&rows, &plan.rows)
                    || is_its_file && earlier::overlap(&rows, &plan.rows, |_| true) > 0
                {
                    return Ok(Some((batch, rows)));
                }
            }
        }
        Ok(None)
    }

    /// The options to start it with again.
    pub fn options(&self, id: i64) -> Result<StartBatch> {
        let (batch, options) = (self.store().batch(id)?, self.store().batch_options(id)?);
        if options.text.is_some() || options.inputs.values().any(|value| value == crate::jobs::HIDDEN) {
            return Err(ApiError::invalid(format!(
                "Batch {id} had rows or a password that are not kept. To resume it, start it as it was started."
            )));
        }
        self.books.lock().undelivered.remove(&id);
        Ok(StartBatch { route: batch.route, earlier: EarlierRows::Keep, ..options })
    }

    pub async fn wait(&self, id: i64) -> Result<BatchDetail> {
        let going = self.books.lock().going.get(&id).cloned();
        if let Some(going) = going {
            going.ended.cancelled().await;
        }
        self.books.lock().undelivered.remove(&id);
        self.detail(id)
    }

    pub fn stop(&self, id: i64) -> Result<()> {
        let going = self.books.lock().going.get(&id).cloned();
        going.ok_or_else(|| ApiError::not_found(format!("Batch {id} is not running.")))?.stop.cancel();
        Ok(())
    }

    pub fn settle(&self, settle: &SettleRows) -> Result<BatchSummary> {
        let mut books = self.books.lock();
        let batch = self.store().settle_rows(settle)?;
        books.undelivered.remove(&batch.id);
        self.desk.shared.emit(Event::Batch { batch: batch.clone() });
        Ok(batch)
    }

    pub fn detail(&self, id: i64) -> Result<BatchDetail> {
        let (summary, rows) = (self.store().batch(id)?, self.store().batch_rows(id)?);
        Ok(BatchDetail { text: report::text(&summary, &rows), summary, rows })
    }

    /// Once their runs have been cancelled, they only have to write down how far they came.
    pub async fn ended(&self) {
        let going: Vec<_> = self.books.lock().going.values().cloned().collect();
        for batch in going {
            batch.ended.cancelled().await;
        }
    }
}

async fn see_through(desk: Arc<Desk>, books: Arc<Mutex<Books>>, batch: BatchSummary, plan: Plan, going: Going) {
    let (id, is_awaited) = (batch.id, plan.options.origin != Origin::Studio);
    // A task of its own, so that the batch is closed even if that one panics.
    let halt = tokio::spawn(work::run_rows(desk.clone(), batch, plan, going.stop.clone())).await;
    let halt = halt.unwrap_or_else(|_| Some(work::Halt::because("Waymark itself failed. Its log has the cause")));
    let mut books = books.lock();
    let (waits, cause) = halt.as_ref().map_or((false, None), |halt| (halt.waits, Some(halt.cause.as_str())));
    match desk.shared.store.end_batch(id, waits, cause) {
        Ok(batch) => desk.shared.emit(Event::Batch { batch }),
        Err(error) => tracing::error!(%error, "the batch's end could not be stored"),
    }
    books.going.remove(&id);
    if is_awaited && !going.stop.is_cancelled() {
        books.undelivered.insert(id, Instant::now());
    }
    going.ended.cancel();
}
