//! The hits and misses that rank locators.

use rusqlite::Connection;
use waymark_route::{LocatorKind, LocatorRecord};

use crate::columns::{Columns, Queries, Word};
use crate::{Result, Store, now};

/// A locator was asked once.
#[derive(Debug, Clone, PartialEq)]
pub struct LocatorTrial {
    pub step_id: u32,
    pub kind: LocatorKind,
    /// As it is saved, with its `{{inputs}}` not filled in.
    pub value: String,
    pub hit: bool,
}

impl Store {
    pub fn locator_records(&self, route_id: i64) -> Result<Vec<LocatorRecord>> {
        self.db.lock().all(
            "SELECT * FROM locator_records WHERE route_id = ?",
            [route_id],
            |row| {
                Ok(LocatorRecord {
                    step_id: row.get("step_id")?,
                    kind: row.word("kind")?,
                    value: row.get("value")?,
                    hits: row.get("hits")?,
                    misses: row.get("misses")?,
                    missed_in_a_row: row.get("missed_in_a_row")?,
                    last_hit_at: row.get("last_hit_at")?,
                })
            },
        )
    }
}

pub(crate) fn record(db: &Connection, route_id: i64, trials: &[LocatorTrial]) -> Result<()> {
    let sql = "INSERT INTO locator_records VALUES (?1, ?2, ?3, ?4, ?5, NOT ?5, NOT ?5, iif(?5, ?6, NULL))
        ON CONFLICT DO UPDATE SET hits = hits + ?5, misses = misses + (NOT ?5),
            missed_in_a_row = iif(?5, 0, missed_in_a_row + 1), last_hit_at = iif(?5, ?6, last_hit_at)";
    for trial in trials {
        db.run(
            sql,
            (
                route_id,
                trial.step_id,
                Word(trial.kind),
                &trial.value,
                trial.hit,
                now(),
            ),
        )?;
    }
    Ok(())
}
