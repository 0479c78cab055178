//! The keys by which a program says that a request repeats an earlier one.

use crate::columns::Queries;
use crate::{Result, Store, now};

impl Store {
    /// What was asked for under this key, and the run that it began.
    pub fn keyed_run(&self, route_id: i64, key: &str) -> Result<Option<(String, i64)>> {
        let sql = "SELECT request, run_id FROM idempotency_keys WHERE route_id = ? AND key = ?";
        self.db
            .lock()
            .one(sql, (route_id, key), |row| row.try_into())
    }

    /// Fails if the key has a run already.
    pub fn key_run(&self, route_id: i64, key: &str, request: &str, run: i64) -> Result<()> {
        let sql = "INSERT INTO idempotency_keys VALUES (?, ?, ?, ?, ?)";
        self.db
            .lock()
            .run(sql, (route_id, key, request, run, now()))
            .map(drop)
    }
}
