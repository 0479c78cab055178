//! JPEGs of pages and controls.

use rusqlite::Connection;

use crate::columns::{Queries, only};
use crate::{Result, Store, StoreError, now};

impl Store {
    /// It is kept for as long as a step's outcome, a repair or a step refers to it.
    pub fn add_picture(&self, jpeg: &[u8]) -> Result<i64> {
        add(&self.db.lock(), jpeg)
    }

    pub fn picture(&self, id: i64) -> Result<Vec<u8>> {
        let jpeg = self
            .db
            .lock()
            .one("SELECT jpeg FROM pictures WHERE id = ?", [id], only)?;
        jpeg.ok_or_else(|| {
            StoreError::NotFound(format!(
                "There is no picture {id}. Old pictures are pruned."
            ))
        })
    }

    /// Keeps the picture of a step's control as it was learned, which a repair shows as its "before".
    pub fn set_step_picture(&self, route_id: i64, step_id: u32, jpeg: &[u8]) -> Result<i64> {
        self.write(|db| {
            let id = add(db, jpeg)?;
            show_for_step(db, route_id, step_id, id)?;
            Ok(id)
        })
    }

    pub fn step_picture(&self, route_id: i64, step_id: u32) -> Result<Option<i64>> {
        of_step(&self.db.lock(), route_id, step_id)
    }
}

fn add(db: &Connection, jpeg: &[u8]) -> Result<i64> {
    db.run(
        "INSERT INTO pictures (made_at, jpeg) VALUES (?, ?)",
        (now(), jpeg),
    )?;
    Ok(db.last_insert_rowid())
}

pub(crate) fn of_step(db: &Connection, route_id: i64, step_id: u32) -> Result<Option<i64>> {
    db.one(
        "SELECT picture_id FROM step_pictures WHERE route_id = ? AND step_id = ?",
        (route_id, step_id),
        only,
    )
}

pub(crate) fn show_for_step(
    db: &Connection,
    route_id: i64,
    step_id: u32,
    picture: i64,
) -> Result<()> {
    db.run(
        "INSERT OR REPLACE INTO step_pictures VALUES (?, ?, ?)",
        (route_id, step_id, picture),
    )
    .map(drop)
}
