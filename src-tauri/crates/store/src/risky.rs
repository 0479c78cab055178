//! The mark that a risky step is about to be sent, which keeps it from being sent twice.

use crate::columns::Queries;
use crate::{Result, Store, now};

#[derive(Debug, Clone, PartialEq)]
pub struct RiskyMark {
    pub run: i64,
    /// The step's place in the route, from 1.
    pub number: u32,
    pub intent: String,
    pub marked_at: i64,
}

/// Returns once the change would survive a power cut. Other writes do not wait for the disk.
pub(crate) fn durably(
    db: &rusqlite::Connection,
    change: impl FnOnce() -> Result<()>,
) -> Result<()> {
    db.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    let changed = change();
    db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA fullfsync = OFF")?;
    changed
}

impl Store {
    /// Returns once all that has been written would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        let db = self.db.lock();
        durably(&db, || {
            db.run(
                "INSERT OR REPLACE INTO notes VALUES ('synced', ?)",
                [now().to_string()],
            )
            .map(drop)
        })
    }
    pub fn mark_risky(&self, run: i64, number: u32, intent: &str) -> Result<()> {
        let db = self.db.lock();
        durably(&db, || {
            db.run(
                "INSERT OR REPLACE INTO risky_marks VALUES (?, ?, ?, ?)",
                (run, number, intent, now()),
            )
            .map(drop)
        })
    }

    /// For a step that provably took no effect. The marks of the run's other steps stay.
    pub fn clear_risky(&self, run: i64, number: u32) -> Result<()> {
        self.db
            .lock()
            .run(
                "DELETE FROM risky_marks WHERE run_id = ? AND number = ?",
                (run, number),
            )
            .map(drop)
    }

    /// The last risky step that the last run of this route and profile may have sent, unless that run ended `done`.
    /// The rows of a batch answer for themselves.
    pub fn risky_in_doubt(&self, route_id: i64, profile: &str) -> Result<Option<RiskyMark>> {
        let sql = "SELECT m.* FROM risky_marks m
            JOIN (SELECT id, state FROM runs WHERE route_id = ? AND profile = ? AND origin != 'batch'
                ORDER BY id DESC LIMIT 1) last
            ON last.id = m.run_id WHERE last.state != 'done' ORDER BY m.number DESC LIMIT 1";
        self.db.lock().one(sql, (route_id, profile), |row| {
            Ok(RiskyMark {
                run: row.get("run_id")?,
                number: row.get("number")?,
                intent: row.get("intent")?,
                marked_at: row.get("marked_at")?,
            })
        })
    }
}
