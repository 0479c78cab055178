//! The rows that loops have done, so that a later run takes only new ones.

use std::collections::HashSet;

use crate::columns::{Queries, only};
use crate::risky::durably;
use crate::{Result, Store};

impl Store {
    pub fn done_rows(&self, route_id: i64, scope: &str) -> Result<HashSet<String>> {
        let sql = "SELECT key FROM done_rows WHERE route_id = ? AND scope = ?";
        Ok(self
            .db
            .lock()
            .all(sql, (route_id, scope), only)?
            .into_iter()
            .collect())
    }

    /// A row with a risky step is on disk before this returns.
    pub fn add_done_row(
        &self,
        route_id: i64,
        scope: &str,
        key: &str,
        is_risky: bool,
    ) -> Result<()> {
        let db = self.db.lock();
        let add = || {
            db.run(
                "INSERT OR IGNORE INTO done_rows VALUES (?, ?, ?)",
                (route_id, scope, key),
            )
            .map(drop)
        };
        if is_risky { durably(&db, add) } else { add() }
    }

    pub fn forget_done_rows(&self, route_id: i64) -> Result<u32> {
        // A key that starts with a line break stands for what a row said, and is no row of its own.
        let sql =
            "DELETE FROM done_rows WHERE route_id = ? RETURNING substr(key, 1, 1) != char(10)";
        Ok(self
            .db
            .lock()
            .all::<u32>(sql, [route_id], only)?
            .into_iter()
            .sum())
    }
}
