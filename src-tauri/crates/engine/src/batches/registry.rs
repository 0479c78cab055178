//! Starts, resumes and stops batches, and knows which are going.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use tokio_util::sync::CancellationToken;
use waymark_api::*;
use waymark_route::timing::KEPT_UNDELIVERED;
use waymark_store::{NewBatch, Store};

use super::earlier::{self, Decision};
use super::plan::Plan;
use super::{report, work};
use crate::deliveries;
use crate::jobs::{HIDDEN, Jobs};

/// So many of a route's newest batches are searched for the rows of a file with a new name.
const MOST_COMPARED: usize = 20;

#[derive(Clone, Default)]
struct Going {
    stop: CancellationToken,
    ended: CancellationToken,
}

#[derive(Default)]
struct Activity {
    going: HashMap<i64, Going>,
    /// When the batches ended whose caller has not heard of it.
    undelivered: HashMap<i64, Instant>,
}

pub struct Batches {
    pub(super) jobs: Arc<Jobs>,
    activity: Arc<Mutex<Activity>>,
    stopping: CancellationToken,
}

impl Batches {
    pub fn new(jobs: Arc<Jobs>, stopping: CancellationToken) -> Self {
        Self {
            jobs,
            activity: Arc::default(),
            stopping,
        }
    }

    pub(super) fn store(&self) -> &Store {
        &self.jobs.shared.store
    }

    pub fn is_idle(&self) -> bool {
        self.activity.lock().going.is_empty()
    }

    pub async fn preview(&self, start: StartBatch) -> Result<BatchPreview> {
        let Plan {
            rows,
            at_once,
            remarks,
            inputs,
            ..
        } = Plan::make(&self.jobs, start).await?;
        Ok(BatchPreview {
            digest: super::plan::digest_of(&inputs),
            rows,
            at_once,
            remarks,
        })
    }

    pub async fn start(&self, start: StartBatch) -> Result<StartedBatch> {
        self.begin(Plan::make(&self.jobs, start).await?)
    }

    pub async fn resume(&self, ResumeBatch { id, secrets }: ResumeBatch) -> Result<StartedBatch> {
        let (batch, options) = (self.store().batch(id)?, self.store().batch_options(id)?);
        if options.text.is_some() || options.inputs.values().any(|value| value == HIDDEN) {
            return Err(ApiError::invalid(format!(
                "Batch {id} had rows or a password that are not kept. To resume it, start it as it was started."
            )));
        }
        let plan = Plan::make(
            &self.jobs,
            StartBatch {
                route: batch.route,
                earlier: EarlierRows::Keep,
                secrets,
                ..options
            },
        )
        .await?;
        if !earlier::are_same(&self.store().batch_rows(id)?, &plan.rows) {
            return Err(ApiError::conflict(format!(
                "{} has changed since batch {id}. Start a batch with it, and leave out the rows that are done.",
                batch.file
            )));
        }
        self.activity.lock().undelivered.remove(&id);
        self.begin(plan)
    }

    fn begin(&self, mut plan: Plan) -> Result<StartedBatch> {
        let remarks = std::mem::take(&mut plan.remarks);
        // Held throughout, so that two callers cannot both start the file.
        let mut activity = self.activity.lock();
        let (history, mut resumed) = (self.history(&plan)?, None);
        if let Some((newest, rows)) = history.first() {
            let (asked, origin, is_same) = (
                plan.options.earlier,
                plan.options.origin,
                earlier::are_same(rows, &plan.rows),
            );
            let going = history
                .iter()
                .map(|(batch, _)| batch.id)
                .find(|id| activity.going.contains_key(id));
            let is_news = activity
                .undelivered
                .remove(&newest.id)
                .is_some_and(|at| at.elapsed() < KEPT_UNDELIVERED);
            // An agent asks for a result by making its call again, whatever that call was.
            let may_join = is_same && (asked != EarlierRows::Repeat || origin == Origin::Agent);
            if may_join && (going == Some(newest.id) || is_news && origin != Origin::Studio) {
                return Ok(StartedBatch {
                    batch: newest.clone(),
                    remarks,
                });
            }
            if let Some(id) = going {
                let stop = match origin {
                    Origin::Studio => "stop it".into(),
                    _ => format!("end it with `waymark batch stop {id}`"),
                };
                return Err(ApiError::conflict(format!(
                    "Batch {id} is running this file. Wait for it, or {stop}."
                )));
            }
            let known = earlier::last_known(history.iter().map(|(_, rows)| rows.as_slice()));
            let at_stake = earlier::overlap(&known, &plan.rows, |row| {
                matches!(row.state, RowState::Done | RowState::Unknown)
            });
            match earlier::weigh(newest, is_same, at_stake, asked, plan.checked.changes > 0) {
                Decision::Anew => {}
                Decision::Resume => {
                    earlier::carry_over(&known, &mut plan.rows);
                    // Other rows make another batch, so that those that have left the file are not forgotten.
                    resumed = is_same.then_some(newest.id);
                }
                Decision::Ask => return Err(report::changed_file(newest, at_stake, origin)),
            }
        }
        if let Some(doubt) = plan
            .checked
            .doubt(&self.jobs.shared)
            .filter(|_| plan.options.earlier != EarlierRows::Repeat)
        {
            return Err(ApiError::invalid(format!(
                "{doubt} No row was run. Check the site and say so in the studio, or restart the batch."
            )));
        }
        let new = NewBatch {
            route_id: plan.checked.saved.id,
            profile: &plan.checked.profile,
            options: &plan.stored_options(),
            rows: &plan.rows,
        };
        let batch = self.store().begin_batch(resumed, new)?;
        let going = Going {
            stop: self.stopping.child_token(),
            ..Going::default()
        };
        activity.going.insert(batch.id, going.clone());
        self.jobs.shared.emit(Event::Batch {
            batch: batch.clone(),
        });
        tokio::spawn(see_through(
            self.jobs.clone(),
            self.activity.clone(),
            batch.clone(),
            plan,
            going,
        ));
        Ok(StartedBatch { batch, remarks })
    }

    /// The batches that had some of its rows, newest first. A corrected file may have been saved under another name.
    fn history(&self, plan: &Plan) -> Result<Vec<(BatchSummary, Vec<BatchRow>)>> {
        let is_its_file = |batch: &BatchSummary| batch.file == plan.options.file;
        let may_count = |batch: &BatchSummary| {
            (&batch.route, &batch.profile, batch.dry_run)
                == (
                    &plan.checked.saved.name,
                    &plan.checked.profile,
                    plan.options.dry_run,
                )
        };
        let mut history = Vec::new();
        for (age, batch) in self
            .store()
            .list_batches()?
            .into_iter()
            .filter(may_count)
            .enumerate()
        {
            let may_be_corrected =
                is_its_file(&batch) || plan.checked.changes > 0 && age < MOST_COMPARED;
            if !may_be_corrected && batch.total as usize != plan.rows.len() {
                continue;
            }
            let rows = self.store().batch_rows(batch.id)?;
            let shared = earlier::overlap(&rows, &plan.rows, |_| true);
            if shared == plan.rows.len() || shared > 0 && may_be_corrected {
                history.push((batch, rows));
            }
        }
        Ok(history)
    }

    pub async fn wait(&self, id: i64) -> Result<BatchDetail> {
        let going = self.activity.lock().going.get(&id).cloned();
        if let Some(going) = going {
            going.ended.cancelled().await;
        }
        self.activity.lock().undelivered.remove(&id);
        self.detail(id)
    }

    pub fn stop(&self, id: i64) -> Result<()> {
        let going = self.activity.lock().going.get(&id).cloned();
        going
            .ok_or_else(|| ApiError::not_found(format!("Batch {id} is not running.")))?
            .stop
            .cancel();
        Ok(())
    }

    pub fn settle(&self, settle: &SettleRows) -> Result<BatchSummary> {
        let mut activity = self.activity.lock();
        let batch = self.store().settle_rows(settle)?;
        activity.undelivered.remove(&batch.id);
        self.jobs.shared.emit(Event::Batch {
            batch: batch.clone(),
        });
        Ok(batch)
    }

    pub fn detail(&self, id: i64) -> Result<BatchDetail> {
        let (summary, rows) = (self.store().batch(id)?, self.store().batch_rows(id)?);
        let mut text = report::text(&summary, &rows);
        if let Some(file) = self.store().batch_options(id)?.append
            && let Some(problem) = deliveries::held_up(&self.jobs.shared, &file)?
        {
            text += &format!("\n{problem}");
        }
        Ok(BatchDetail {
            text,
            summary,
            rows,
        })
    }

    /// Once their runs have been cancelled, they only have to write down how far they came.
    pub async fn ended(&self) {
        let going: Vec<_> = self.activity.lock().going.values().cloned().collect();
        for batch in going {
            batch.ended.cancelled().await;
        }
    }
}

async fn see_through(
    jobs: Arc<Jobs>,
    activity: Arc<Mutex<Activity>>,
    batch: BatchSummary,
    plan: Plan,
    going: Going,
) {
    let (id, is_awaited) = (
        batch.id,
        matches!(plan.options.origin, Origin::Agent | Origin::Cli),
    );
    let (route_id, file) = (plan.checked.saved.id, plan.options.append.clone());
    // A task of its own, so that the batch is closed even if that one panics.
    let halt = tokio::spawn(work::run_rows(
        jobs.clone(),
        batch,
        plan,
        going.stop.clone(),
    ))
    .await;
    let halt = halt.unwrap_or_else(|_| {
        Some(work::EarlyEnd::because(
            "Waymark itself failed. Its log has the cause",
        ))
    });
    if let Some(file) = file {
        // What could not be added is kept, and shown among the deliveries.
        let _ = deliveries::add_waiting_rows(&jobs.shared, &file).await;
    }
    let mut activity = activity.lock();
    let (waits, cause) = halt.as_ref().map_or((false, None), |halt| {
        (halt.waits, Some(halt.cause.as_str()))
    });
    match jobs.shared.store.end_batch(id, waits, cause) {
        Ok(batch) => {
            if !batch.dry_run && !going.stop.is_cancelled() && batch.kept < batch.total {
                let rows = jobs.shared.store.batch_rows(id).unwrap_or_default();
                deliveries::tell(&jobs.shared, route_id, &report::reply(&batch, &rows));
            }
            jobs.shared.emit(Event::Batch { batch });
        }
        Err(error) => tracing::error!(%error, "the batch's end could not be stored"),
    }
    activity.going.remove(&id);
    if is_awaited && !going.stop.is_cancelled() {
        activity.undelivered.insert(id, Instant::now());
    }
    going.ended.cancel();
}
