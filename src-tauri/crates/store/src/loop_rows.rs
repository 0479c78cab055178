//! The rows of loops over new rows. As in a batch, a row is to do, done, or unknown.

use std::collections::HashSet;

use rusqlite::Connection;

use crate::columns::{Queries, only};
use crate::marks::{LoopRow, lift_row};
use crate::{Result, Store, StoreError};

impl Store {
    /// The keys and versions of the rows that a run has to leave out: those that are done, and those that may be.
    pub fn earlier_rows(&self, route_id: i64, scope: &str) -> Result<HashSet<String>> {
        let sql = "SELECT key FROM done_rows WHERE route_id = ?1 AND scope = ?2
            UNION SELECT key FROM unknown_rows WHERE route_id = ?1 AND scope = ?2
            UNION SELECT version FROM unknown_rows WHERE route_id = ?1 AND scope = ?2";
        Ok(self
            .db
            .lock()
            .all::<String>(sql, (route_id, scope), only)?
            .into_iter()
            .collect())
    }

    /// It need not wait for the disk: if it is lost, a row that wrote is unknown, and is not sent again either.
    pub fn finish_row(&self, row: &LoopRow) -> Result<()> {
        self.write(|db| finish(db, row))
    }

    /// In this profile, or in all.
    pub fn unknown_rows(&self, route_id: i64, profile: Option<&str>) -> Result<Vec<LoopRow>> {
        let sql = "SELECT * FROM unknown_rows WHERE route_id = ? AND profile = coalesce(?, profile) ORDER BY key";
        self.db.lock().all(sql, (route_id, profile), |row| {
            let (scope, key, shown, version) = (
                row.get("scope")?,
                row.get("key")?,
                row.get("shown")?,
                row.get("version")?,
            );
            Ok(LoopRow {
                route_id: row.get("route_id")?,
                scope,
                key,
                shown,
                version,
            })
        })
    }

    /// A person's word on unknown rows.
    pub fn settle_loop_rows(
        &self,
        route_id: i64,
        profile: Option<&str>,
        keys: &[String],
        done: bool,
    ) -> Result<()> {
        let unknown = self.unknown_rows(route_id, profile)?;
        self.write(|db| {
            for key in keys {
                let named: Vec<_> = unknown
                    .iter()
                    .filter(|row| row.key == key.trim().to_lowercase())
                    .collect();
                let problem = match named[..] {
                    [] if unknown.is_empty() => "The route has no unknown row.".into(),
                    [] => {
                        let shown: Vec<_> = unknown.iter().map(|row| &row.shown).collect();
                        format!("The route has no unknown row {key:?}. Unknown are: {shown:?}.")
                    }
                    [_, _, ..] if profile.is_none() => {
                        format!("Several rows {key:?} are unknown. Add --profile.")
                    }
                    _ => {
                        named.iter().try_for_each(|row| {
                            if done {
                                finish(db, row)
                            } else {
                                lift_row(db, row)
                            }
                        })?;
                        continue;
                    }
                };
                return Err(StoreError::Invalid(problem));
            }
            Ok(())
        })
    }

    /// Unknown rows stay so, as nobody has looked at them.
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

fn finish(db: &Connection, row: &LoopRow) -> Result<()> {
    for key in [&row.key, &row.version] {
        db.run(
            "INSERT OR IGNORE INTO done_rows VALUES (?, ?, ?)",
            (row.route_id, &row.scope, key),
        )?;
    }
    lift_row(db, row)
}
