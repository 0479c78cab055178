//! Keeps the database from growing for ever. `docs/commands.md` states the rule.

use crate::columns::Queries;
use crate::{Result, Store};

const DAY: i64 = 24 * 60 * 60 * 1000;
/// A route keeps this many runs however old they are.
const RUNS_ALWAYS_KEPT: i64 = 20;
const MOST_RUNS_KEPT: i64 = 1000;
const RUN_DAYS: i64 = 90;
const RUN_PICTURE_DAYS: i64 = 14;
const DELETED_ROUTE_DAYS: i64 = 30;
const DELIVERY_DAYS: i64 = 14;
const JOB_DAYS: i64 = 30;

impl Store {
    /// Removes what is too old at the time `now`.
    pub fn prune(&self, now: i64) -> Result<()> {
        self.write(|db| {
            db.run("DELETE FROM routes WHERE deleted_at < ?", [now - DELETED_ROUTE_DAYS * DAY])?;
            db.run("DELETE FROM idempotency_keys WHERE made_at < ?", [now - RUN_DAYS * DAY])?;
            db.run("DELETE FROM deliveries WHERE state = 'delivered' AND made_at < ?", [now - DELIVERY_DAYS * DAY])?;
            db.run("DELETE FROM jobs WHERE updated_at < ?", [now - JOB_DAYS * DAY])?;
            db.run(
                "DELETE FROM batches WHERE started_at < ? AND standing IS NOT 'running'
                AND id NOT IN (SELECT max(id) FROM batches GROUP BY route_id, profile, file, dry_run)",
                [now - RUN_DAYS * DAY],
            )?;
            // Losing a marked run would lose the warning that its step may have been sent.
            db.run(
                "DELETE FROM runs WHERE id IN (
                    SELECT id FROM (
                        SELECT id, started_at, row_number() OVER (PARTITION BY route_id ORDER BY id DESC) AS age
                        FROM runs
                    ) WHERE age > ?1 OR (age > ?2 AND started_at < ?3)
                ) AND state NOT IN ('running', 'paused')
                AND id NOT IN (SELECT max(id) FROM runs GROUP BY route_id, profile, origin = 'batch')
                 AND (state = 'done' OR origin = 'batch' OR id NOT IN (SELECT run_id FROM marks))
                AND id NOT IN (SELECT run_id FROM batch_rows WHERE state IN ('running', 'unknown') AND run_id NOT NULL)",
                (MOST_RUNS_KEPT, RUNS_ALWAYS_KEPT, now - RUN_DAYS * DAY),
            )?;
            // A picture with no run may belong to one that has not ended yet, so it is given a day.
            db.run(
                "DELETE FROM pictures WHERE made_at < iif(run_id IS NULL, ?, ?) AND id NOT IN (
                    SELECT picture_id FROM step_pictures
                    UNION SELECT before_picture FROM repairs WHERE before_picture IS NOT NULL
                    UNION SELECT after_picture FROM repairs WHERE after_picture IS NOT NULL
                )",
                (now - DAY, now - RUN_PICTURE_DAYS * DAY),
            )?;
            Ok(())
        })?;
        // It frees one page for each row that is asked of it.
        self.db
            .lock()
            .all("PRAGMA incremental_vacuum", [], |_| Ok(()))
            .map(drop)
    }
}
