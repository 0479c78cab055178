//! The one broken row of each batch that waits on its page for a repair.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::task::JoinHandle;
use waymark_api::{ApiError, Event, Result};

use crate::jobs::{ParkedRow, Turn};
use crate::shared::Shared;

/// By batch.
#[derive(Default)]
pub struct ParkedRows(Mutex<HashMap<i64, ParkedRow>>);

impl ParkedRows {
    /// Keeps the batch's row in step with its run. The task ends when that run is over, or has lost its page.
    pub fn add(
        self: &Arc<Self>,
        shared: Arc<Shared>,
        batch: i64,
        row: ParkedRow,
    ) -> JoinHandle<()> {
        self.0.lock().insert(batch, row.clone());
        let rows = self.clone();
        tokio::spawn(async move {
            row.follow(|| {
                // One that has been given up may have been marked or run again since.
                if rows.run_of(batch) == Some(row.run) {
                    catch_up(&shared, batch, row.run);
                }
            })
            .await;
            rows.0.lock().retain(|_, other| other.run != row.run);
        })
    }

    pub fn run_of(&self, batch: i64) -> Option<i64> {
        self.0.lock().get(&batch).map(|row| row.run)
    }

    pub async fn give_up(&self, batch: i64) {
        let row = self.0.lock().get(&batch).cloned();
        if let Some(row) = row {
            row.give_up().await;
        }
    }

    /// Keeps repairs away from the batch's row, which is then stored as it stands. It fails if one is going.
    pub fn hold(&self, shared: &Shared, batch: i64) -> Result<Option<Held<'_>>> {
        let Some(row) = self.0.lock().get(&batch).cloned() else {
            return Ok(None);
        };
        let turn = row.hold().ok_or_else(|| ApiError::conflict(format!("A row of batch {batch} is being repaired, and the batch then goes on. Wait for that.")))?;
        catch_up(shared, batch, row.run);
        Ok(Some(Held {
            rows: self,
            batch,
            turn,
        }))
    }
}

pub struct Held<'a> {
    rows: &'a ParkedRows,
    batch: i64,
    turn: Turn,
}

impl Held<'_> {
    /// For a row that is run again or marked. A repair would then do it twice.
    pub fn give_up(self) {
        self.rows.0.lock().remove(&self.batch);
        self.turn.clear();
    }
}

fn catch_up(shared: &Shared, batch: i64, run: i64) {
    if let Ok(batch) = shared.store.follow_parked_run(batch, run) {
        shared.emit(Event::Batch { batch });
    }
}
