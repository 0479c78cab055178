//! Batches. A row is on record with its run before that run touches the browser, so no crash loses sight of it.

use rusqlite::{Connection, Row};
use waymark_api::{BatchRow, BatchState, BatchSummary, RowState, SettleRows, StartBatch};

use crate::columns::{Columns, Json, Queries, Word, only};
use crate::{Result, Store, StoreError, now};

pub struct NewBatch<'a> {
    pub route_id: i64,
    pub profile: &'a str,
    pub options: &'a StartBatch,
    pub rows: &'a [BatchRow],
}

#[derive(Clone, Default)]
pub struct BatchEnd {
    /// It needs a person.
    pub waits: bool,
    /// Why it ended before its last row.
    pub cause: Option<String>,
    /// The run that may be repaired, and so may be going.
    pub parked_run: Option<i64>,
}

const SUMMARY: &str = "SELECT b.*, r.name,
    (SELECT count(*) FROM batch_rows WHERE batch_id = b.id) AS total,
    (SELECT count(*) FROM batch_rows WHERE batch_id = b.id AND state IN ('done', 'rehearsed')) AS done,
    (SELECT count(*) FROM batch_rows WHERE batch_id = b.id AND state = 'failed') AS failed,
    (SELECT count(*) FROM batch_rows WHERE batch_id = b.id AND state = 'unknown') AS unknown
    FROM batches b JOIN routes r ON r.id = b.route_id WHERE r.deleted_at IS NULL";

const ROWS: &str = "SELECT *, coalesce((SELECT setback -> 'bad_data' FROM runs
    WHERE id = run_id AND batch_rows.state IN ('failed', 'unknown')), 'null') AS bad_data FROM batch_rows";

/// Gives running rows the outcome of their runs. Whatever did not finish is unknown if it had marked a step.
const END_ROWS: &str = "UPDATE batch_rows SET
    state = CASE
        WHEN u.state IN ('done', 'rehearsed') THEN u.state
        WHEN EXISTS (SELECT 1 FROM marks WHERE run_id = u.id) THEN 'unknown'
        ELSE ?1 END,
    cause = iif(u.state = 'done', NULL, u.cause), results = d.results
    FROM runs u JOIN run_details d ON d.run_id = u.id WHERE u.id = batch_rows.run_id AND batch_rows.state = 'running'";

impl Store {
    /// Marks a batch as running with these rows. It is a new one unless `resumed` names it.
    pub fn begin_batch(&self, resumed: Option<i64>, batch: NewBatch) -> Result<BatchSummary> {
        let NewBatch {
            route_id,
            profile,
            options,
            rows,
        } = batch;
        let kept = rows
            .iter()
            .filter(|row| row.state == RowState::Done)
            .count() as u32;
        self.write(|db| {
            db.run(
                "INSERT INTO batches (id, route_id, profile, file, dry_run, options, standing, kept, started_at)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6, 'running', ?7, ?8)
                ON CONFLICT DO UPDATE SET file = ?4, options = ?6, standing = 'running', cause = NULL, kept = ?7",
                (resumed, route_id, profile, &options.file, options.dry_run, Json(options), kept, now()),
            )?;
            let id = resumed.unwrap_or_else(|| db.last_insert_rowid());
            db.run("DELETE FROM batch_rows WHERE batch_id = ?", [id])?;
            for row in rows {
                db.run(
                    "INSERT INTO batch_rows VALUES (?, ?, ?, ?, ?, (SELECT id FROM runs WHERE id = ?), ?, ?)",
                    (id, row.row, Json(&row.inputs), Word(row.state), &row.cause, row.run, Json(&row.values), Json(&row.columns)),
                )?;
            }
            summary(db, id)
        })
    }

    pub fn end_batch(
        &self,
        batch: i64,
        BatchEnd {
            waits,
            cause,
            parked_run,
        }: &BatchEnd,
    ) -> Result<BatchSummary> {
        self.write(|db| {
            // Rows are still running only after a fault of ours, or of the disk.
            db.run(
                &format!("{END_ROWS} AND batch_id = ?2 AND u.id IS NOT ?3"),
                (Word(RowState::Failed), batch, parked_run),
            )?;
            let ended = (waits.then_some("waiting"), cause, batch);
            db.run(
                "UPDATE batches SET standing = ?, cause = ? WHERE id = ?",
                ended,
            )
            .map(drop)
        })?;
        // Afterwards, as a batch of a deleted route has none, and ends all the same.
        self.batch(batch)
    }

    /// Says why a running batch rests, or that it no longer does.
    pub fn explain_batch(&self, batch: i64, cause: Option<&str>) -> Result<BatchSummary> {
        self.db
            .lock()
            .run("UPDATE batches SET cause = ? WHERE id = ?", (cause, batch))?;
        self.batch(batch)
    }

    pub fn begin_row(&self, batch: i64, row: u32, run: i64) -> Result<()> {
        let sql = "UPDATE batch_rows SET state = 'running', cause = NULL, run_id = ? WHERE batch_id = ? AND number = ?";
        self.db.lock().run(sql, (run, batch, row)).map(drop)
    }

    /// The row takes the outcome of its run. `harmless` is its state if that neither finished nor sent anything.
    pub fn end_row(&self, batch: i64, row: u32, harmless: RowState) -> Result<BatchRow> {
        self.write(|db| {
            db.run(
                &format!("{END_ROWS} AND batch_id = ?2 AND number = ?3"),
                (Word(harmless), batch, row),
            )?;
            let ended = db.one(
                &format!("{ROWS} WHERE batch_id = ? AND number = ?"),
                (batch, row),
                read_row,
            )?;
            ended.ok_or_else(|| unknown(batch))
        })
    }

    /// The row of a run that was parked takes that run's outcome, unless it is going.
    pub fn follow_parked_run(&self, batch: i64, run: i64) -> Result<BatchSummary> {
        self.write(|db| {
            reopen_row(db, run)?;
            let sql = format!("{END_ROWS} AND batch_id = ?2 AND u.id = ?3 AND u.state NOT IN ('running', 'paused')");
            db.run(&sql, (Word(RowState::Failed), batch, run))?;
            summary(db, batch)
        })
    }

    /// Says why a row stays as it is.
    pub fn explain_row(&self, batch: i64, row: u32, cause: &str) -> Result<()> {
        let sql = "UPDATE batch_rows SET cause = ? WHERE batch_id = ? AND number = ?";
        self.db.lock().run(sql, (cause, batch, row)).map(drop)
    }

    pub fn settle_rows(
        &self,
        SettleRows { batch, rows, done }: &SettleRows,
    ) -> Result<BatchSummary> {
        let (state, cause) = if *done {
            (RowState::Done, Some("A person found it done."))
        } else {
            (RowState::Pending, None)
        };
        self.write(|db| {
            if summary(db, *batch)?.state == BatchState::Running {
                return Err(StoreError::Conflict(format!("Batch {batch} is running. Wait for it, or stop it.")));
            }
            for row in rows {
                let sql = "UPDATE batch_rows SET state = ?, cause = ?
                    WHERE batch_id = ? AND number = ? AND (state IN ('failed', 'unknown')
                    OR state = 'done' AND cause NOT NULL OR state = 'pending' AND run_id NOT NULL)";
                if db.run(sql, (Word(state), cause, batch, row))? == 0 {
                    return Err(StoreError::Invalid(format!(
                        "Batch {batch} has no row {row} that failed, is unknown or was marked. See `waymark batch show {batch}`."
                    )));
                }
            }
            summary(db, *batch)
        })
    }

    pub fn batch(&self, batch: i64) -> Result<BatchSummary> {
        summary(&self.db.lock(), batch)
    }

    pub fn batch_rows(&self, batch: i64) -> Result<Vec<BatchRow>> {
        self.db.lock().all(
            &format!("{ROWS} WHERE batch_id = ? ORDER BY number"),
            [batch],
            read_row,
        )
    }

    pub fn batch_options(&self, batch: i64) -> Result<StartBatch> {
        let options =
            self.db
                .lock()
                .one("SELECT options FROM batches WHERE id = ?", [batch], only)?;
        options
            .map(|Json(options)| options)
            .ok_or_else(|| unknown(batch))
    }

    /// Newest first.
    pub fn list_batches(&self) -> Result<Vec<BatchSummary>> {
        self.db
            .lock()
            .all(&format!("{SUMMARY} ORDER BY b.id DESC"), [], read_summary)
    }
}

/// A row whose run goes on may send its write, so a crash must not find it failed.
pub(crate) fn reopen_row(db: &Connection, run: i64) -> Result<()> {
    let sql = "UPDATE batch_rows SET state = 'running', cause = NULL WHERE run_id = ? AND state IN ('failed', 'unknown')";
    db.run(sql, [run]).map(drop)
}

/// After the runs that an ended engine left going have been stopped.
pub(crate) fn stop_orphans(db: &Connection) -> Result<()> {
    db.run(END_ROWS, [Word(RowState::Pending)])?;
    let sql =
        "UPDATE batches SET standing = NULL, cause = 'the engine ended' WHERE standing = 'running'";
    db.run(sql, []).map(drop)
}

fn summary(db: &Connection, batch: i64) -> Result<BatchSummary> {
    db.one(&format!("{SUMMARY} AND b.id = ?"), [batch], read_summary)?
        .ok_or_else(|| unknown(batch))
}

fn unknown(batch: i64) -> StoreError {
    StoreError::NotFound(format!(
        "There is no batch {batch}. See `waymark batch list`."
    ))
}

fn read_summary(row: &Row) -> rusqlite::Result<BatchSummary> {
    let count = |name: &str| row.get::<_, u32>(name);
    let (total, done, failed, unknown) = (
        count("total")?,
        count("done")?,
        count("failed")?,
        count("unknown")?,
    );
    let state = match row.get::<_, Option<String>>("standing")?.as_deref() {
        Some("running") => BatchState::Running,
        _ if done == total => BatchState::Done,
        Some(_) => BatchState::Waiting,
        None if done + failed + unknown == total => BatchState::Broken,
        None => BatchState::Stopped,
    };
    let has_rows_left = !matches!(state, BatchState::Done | BatchState::Broken);
    Ok(BatchSummary {
        id: row.get("id")?,
        route: row.get("name")?,
        file: row.get("file")?,
        profile: row.get("profile")?,
        dry_run: row.get("dry_run")?,
        state,
        cause: row
            .get::<_, Option<String>>("cause")?
            .filter(|_| has_rows_left),
        total,
        done,
        failed,
        unknown,
        kept: row.get("kept")?,
        started_at: row.get("started_at")?,
    })
}

fn read_row(row: &Row) -> rusqlite::Result<BatchRow> {
    Ok(BatchRow {
        row: row.get("number")?,
        inputs: row.json("inputs")?,
        columns: row.json("columns")?,
        state: row.word("state")?,
        cause: row.get("cause")?,
        run: row.get("run_id")?,
        bad_data: row.json("bad_data")?,
        values: row.json("results")?,
    })
}
