//! Starts, resumes and stops batches, and knows which are going.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use tokio_util::sync::CancellationToken;
use waymark_api::*;
use waymark_route::timing::KEPT_UNDELIVERED;
use waymark_store::{BatchEnd, NewBatch, Store};

use super::earlier::{self, Decision};
use super::plan::Plan;
use super::repairs::ParkedRows;
use super::{report, work};
use crate::deliveries;
use crate::jobs::{HIDDEN, Jobs, ParkedRow};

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
    activity: Mutex<Activity>,
    parked: Arc<ParkedRows>,
    stopping: CancellationToken,
}

impl Batches {
    pub fn new(jobs: Arc<Jobs>, stopping: CancellationToken) -> Self {
        Self {
            jobs,
            activity: Mutex::default(),
            parked: Arc::default(),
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

    pub async fn start(self: &Arc<Self>, start: StartBatch) -> Result<StartedBatch> {
        self.begin(Plan::make(&self.jobs, start).await?)
    }

    pub async fn resume(
        self: &Arc<Self>,
        ResumeBatch { id, secrets }: ResumeBatch,
    ) -> Result<StartedBatch> {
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

    fn begin(self: &Arc<Self>, mut plan: Plan) -> Result<StartedBatch> {
        let remarks = std::mem::take(&mut plan.remarks);
        // Held throughout, so that two callers cannot both start the file.
        let mut activity = self.activity.lock();
        let shared = &self.jobs.shared;
        shared.unstored.try_again(&shared.store);
        let (mut history, mut resumed, mut held) = (self.history(&plan)?, None, Vec::new());
        for (batch, rows) in history
            .iter_mut()
            .filter(|(batch, _)| !activity.going.contains_key(&batch.id))
        {
            // A repair may have ended since its rows were read.
            held.extend(self.parked.hold(shared, batch.id)?);
            *rows = self.store().batch_rows(batch.id)?;
        }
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
        held.into_iter().for_each(|row| row.give_up());
        let going = Going {
            stop: self.stopping.child_token(),
            ..Going::default()
        };
        activity.going.insert(batch.id, going.clone());
        self.jobs.shared.emit(Event::Batch {
            batch: batch.clone(),
        });
        tokio::spawn(self.clone().see_through(batch.clone(), plan, going));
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

    /// Stops the batch that this run is a row of. False if there is none.
    pub fn stop_by_row(&self, run: i64) -> bool {
        let has_it = |id: i64| {
            self.parked.run_of(id) != Some(run)
                && self
                    .store()
                    .batch_rows(id)
                    .is_ok_and(|rows| rows.iter().any(|row| row.run == Some(run)))
        };
        let activity = self.activity.lock();
        activity
            .going
            .iter()
            .find(|(id, _)| has_it(**id))
            .inspect(|(_, going)| going.stop.cancel())
            .is_some()
    }

    pub fn list(&self) -> Result<Vec<BatchSummary>> {
        Ok(self
            .store()
            .list_batches()?
            .into_iter()
            .map(|batch| self.jobs.shared.unstored.corrected(batch))
            .collect())
    }

    pub fn settle(&self, settle: &SettleRows) -> Result<BatchSummary> {
        let mut activity = self.activity.lock();
        let held = self.parked.hold(&self.jobs.shared, settle.batch)?;
        let batch = self.store().settle_rows(settle)?;
        held.into_iter().for_each(|row| row.give_up());
        activity.undelivered.remove(&batch.id);
        self.jobs.shared.emit(Event::Batch {
            batch: batch.clone(),
        });
        Ok(batch)
    }

    pub fn detail(&self, id: i64) -> Result<BatchDetail> {
        let (summary, rows) = (
            self.jobs.shared.unstored.corrected(self.store().batch(id)?),
            self.store().batch_rows(id)?,
        );
        let repairable = self.parked.run_of(id);
        let repair = match repairable
            .and_then(|run| Some((run, rows.iter().find(|row| row.run == Some(run))?)))
        {
            Some((run, row)) => self.store().run(run)?.reply.map(|reply| {
                report::way_to_repair(&summary, row.row, &reply)
                    .trim_end()
                    .into()
            }),
            None => None,
        };
        let mut text = report::text(&summary, &rows, repair);
        if let Some(file) = self.store().batch_options(id)?.append
            && let Some(problem) = deliveries::held_up(&self.jobs.shared, &file)?
        {
            text += &format!("\n{problem}");
        }
        Ok(BatchDetail {
            text,
            summary,
            rows,
            repairable,
        })
    }

    /// Once their runs have been cancelled, they only have to write down how far they came.
    pub async fn ended(&self) {
        let going: Vec<_> = self.activity.lock().going.values().cloned().collect();
        for batch in going {
            batch.ended.cancelled().await;
        }
    }

    async fn see_through(self: Arc<Self>, batch: BatchSummary, plan: Plan, going: Going) {
        let (id, shared, route_id) = (batch.id, &self.jobs.shared, plan.checked.saved.id);
        let again = StartBatch {
            earlier: EarlierRows::Keep,
            previewed: Some(super::plan::digest_of(&plan.inputs)),
            ..plan.options.clone()
        };
        let (followed, mut following) = tokio::sync::mpsc::unbounded_channel();
        let (parked, own) = (self.parked.clone(), shared.clone());
        let park =
            move |row: ParkedRow| drop(followed.send((row.run, parked.add(own.clone(), id, row))));
        // A task of its own, so that the batch is closed even if that one panics.
        let halt = tokio::spawn(work::run_rows(
            self.jobs.clone(),
            batch,
            plan,
            going.stop.clone(),
            park,
        ))
        .await;
        let halt = halt.unwrap_or_else(|_| {
            Some(work::EarlyEnd::because(
                "Waymark itself failed. Its log has the cause",
            ))
        });
        if let Some(file) = &again.append {
            // What could not be added is kept, and shown among the deliveries.
            let _ = deliveries::add_waiting_rows(shared, file).await;
        }
        let (repair, was_stopped) = (following.try_recv().ok(), going.stop.is_cancelled());
        let end = BatchEnd {
            waits: halt.as_ref().is_some_and(|halt| halt.waits),
            cause: halt.map(|halt| halt.cause),
            parked_run: repair.as_ref().map(|(run, _)| *run),
        };
        {
            let mut activity = self.activity.lock();
            let ended = shared.unstored.end_batch(&shared.store, id, end);
            if let Some(batch) =
                ended.filter(|batch| !batch.dry_run && !was_stopped && batch.kept < batch.total)
            {
                let rows = shared.store.batch_rows(id).unwrap_or_default();
                let has_read =
                    |row: &&BatchRow| row.state == RowState::Done && !row.values.is_empty();
                let finished: Vec<_> = rows
                    .iter()
                    .filter(has_read)
                    .filter_map(|row| row.run)
                    .collect();
                deliveries::tell_of_runs(
                    shared,
                    route_id,
                    &report::reply(&batch, &rows),
                    &finished,
                );
            }
            activity.going.remove(&id);
            if matches!(again.origin, Origin::Agent | Origin::Cli) && !was_stopped {
                activity.undelivered.insert(id, Instant::now());
            }
        }
        going.ended.cancel();
        if was_stopped {
            self.parked.give_up(id).await;
        } else if let Some((run, followed)) = repair {
            let _ = followed.await;
            self.go_on_if_repaired(id, run, again).await;
        }
    }

    async fn go_on_if_repaired(self: &Arc<Self>, id: i64, run: i64, again: StartBatch) {
        let is_repaired = self
            .store()
            .run_summary(run)
            .is_ok_and(|run| run.state == RunState::Done);
        let has_rows_left = |batch: &BatchSummary| {
            batch.state != BatchState::Running && batch.done + batch.unknown < batch.total
        };
        let Some(batch) =
            self.store().batch(id).ok().filter(|batch| {
                is_repaired && has_rows_left(batch) && !self.stopping.is_cancelled()
            })
        else {
            return;
        };
        self.activity.lock().undelivered.remove(&id);
        if let Err(error) = self
            .start(StartBatch {
                route: batch.route,
                ..again
            })
            .await
            && let Ok(batch) = self.store().explain_batch(id, Some(&error.message))
        {
            self.jobs.shared.emit(Event::Batch { batch });
        }
    }
}
