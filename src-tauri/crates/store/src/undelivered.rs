//! Results of runs that changed data and whose caller has not had them. They outlive the engine, as the caller
//! will ask again and must not cause a second run.

use crate::columns::{Queries, only};
use crate::{Result, Store};

impl Store {
    /// `call` stands for the call that began the run.
    pub fn hold_result(&self, call: i64, run: i64) -> Result<()> {
        self.db
            .lock()
            .run(
                "INSERT OR REPLACE INTO undelivered VALUES (?, ?, ?)",
                (run, call, crate::now()),
            )
            .map(drop)
    }

    /// The run that has ended `done` for this call at `since` or later.
    pub fn held_result(&self, call: i64, since: i64) -> Result<Option<i64>> {
        let sql = "SELECT run_id FROM undelivered JOIN runs ON id = run_id
            WHERE call = ? AND ended_at >= ? AND state = 'done' ORDER BY id DESC";
        self.db.lock().one(sql, (call, since), only)
    }

    pub fn release_result(&self, run: i64) -> Result<()> {
        self.db
            .lock()
            .run("DELETE FROM undelivered WHERE run_id = ?", [run])
            .map(drop)
    }
}
