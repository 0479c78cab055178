//! The marks that a write is about to be sent, which keep it from being sent twice.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use waymark_api::{Inputs, StepOutcome, Values};
use waymark_route::run::Onward;

use crate::columns::{Json, Queries, only};
use crate::{Result, Store, now};

/// A step that may have taken effect.
#[derive(Debug, Clone, PartialEq)]
pub struct MarkedStep {
    pub run: i64,
    /// The step's place in the route, from 1.
    pub number: u32,
    pub intent: String,
}

/// A row of a loop over new rows.
#[derive(Debug, Clone, PartialEq)]
pub struct LoopRow {
    pub route_id: i64,
    /// Which runs share their finished rows.
    pub scope: String,
    pub key: String,
    /// The key as the page wrote it.
    pub shown: String,
    /// Stands for all that the row said.
    pub version: String,
}

/// A write as its proof needs it, and where one route of the run stood at it. It holds no secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SentWrite {
    /// The run of the marked route.
    pub run: i64,
    /// The route that has the writing step, which may be a called one.
    pub route_id: i64,
    pub step_id: u32,
    /// All that the step could write as `{{name}}`.
    pub inputs: Inputs,
    /// The page that it was sent from.
    pub address: String,
    /// Stands for the call that began the run.
    pub call: i64,
    /// The marked route's own step: the same, or the `call` that leads to it.
    pub own_step_id: u32,
    pub own_inputs: Inputs,
    pub values: Values,
    pub downloads: Vec<String>,
    pub onward: Onward,
}

/// What is stored of one run before a write is sent.
#[derive(Debug, Clone)]
pub struct NewMark {
    pub step: MarkedStep,
    /// The run's record, should it never come to write its end.
    pub outcomes: Vec<StepOutcome>,
    /// The run is in doubt until it is done.
    pub holds_run: bool,
    /// The row that is unknown until it is done.
    pub row: Option<LoopRow>,
    /// Absent if the step was not known to write.
    pub write: Option<SentWrite>,
}

impl Store {
    /// Returns once the change would survive a power cut. Other writes do not wait for the disk.
    pub(crate) fn write_durably<T>(
        &self,
        is_needed: bool,
        change: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        if !is_needed {
            return self.write(change);
        }
        let mut db = self.db.lock();
        db.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
        let changed = crate::in_transaction(&mut db, change);
        db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA fullfsync = OFF")?;
        changed
    }

    /// Returns once all that has been written would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO notes VALUES ('synced', ?)";
        self.write_durably(true, |db| db.run(sql, [now().to_string()]).map(drop))
    }

    /// Returns the marks without the parts that earlier writes had set, for [`Store::unmark`].
    pub fn mark(&self, mut marks: Vec<NewMark>) -> Result<Vec<NewMark>> {
        // A run that is taken up after an earlier write must know of this one, or it would send it again.
        let is_marked = |run: i64| {
            !matches!(
                self.db
                    .lock()
                    .one::<i64>("SELECT 1 FROM marks WHERE run_id = ?", [run], only),
                Ok(None)
            )
        };
        self.write_durably(marks.iter().any(|mark| mark.holds_run || mark.row.is_some() || is_marked(mark.step.run)), |db| {
            for NewMark { step, outcomes, holds_run, row, write } in &mut marks {
                let sql = "UPDATE run_details SET outcomes = ?, last_write = ?, proved_by = NULL WHERE run_id = ?";
                db.run(sql, (Json(&*outcomes), Json(&*write), step.run))?;
                if *holds_run {
                    let earlier = db.run("DELETE FROM marks WHERE run_id = ? AND number = ?", (step.run, step.number))?;
                    db.run("INSERT INTO marks VALUES (?, ?, ?, ?)", (step.run, step.number, &step.intent, now()))?;
                    *holds_run = earlier == 0;
                }
                if let Some(LoopRow { route_id, scope, key, shown, version }) = row {
                    let sql = "INSERT OR IGNORE INTO unknown_rows SELECT ?, ?, ?, profile, ?, ?, 'null' FROM runs WHERE id = ?";
                    let is_new = db.run(sql, (&*route_id, &*scope, &*key, &*shown, &*version, step.run))? > 0;
                    let sql = "UPDATE unknown_rows SET last_write = ? WHERE route_id = ? AND scope = ? AND key = ?";
                    db.run(sql, (Json(&*write), &*route_id, &*scope, &*key))?;
                    row.take_if(|_| !is_new);
                }
            }
            Ok(())
        })?;
        Ok(marks)
    }

    /// For a write that provably did not leave.
    pub fn unmark(&self, marks: &[NewMark]) -> Result<()> {
        self.write(|db| {
            for NewMark {
                step,
                holds_run,
                row,
                ..
            } in marks
            {
                db.run(
                    "DELETE FROM marks WHERE ? AND run_id = ? AND number = ?",
                    (holds_run, step.run, step.number),
                )?;
                row.iter().try_for_each(|row| lift_row(db, row))?;
            }
            Ok(())
        })
    }

    /// The last marked step of a run of this route and profile that did not end `done`. Only `restart` or a
    /// proof lifts the doubt, and the rows of a batch answer for themselves.
    pub fn step_in_doubt(&self, route_id: i64, profile: &str) -> Result<Option<MarkedStep>> {
        let sql = format!(
            "SELECT * FROM marks WHERE run_id IN ({UNFINISHED})
            AND (SELECT proved_by FROM run_details WHERE run_id = marks.run_id) IS NULL ORDER BY run_id DESC, number DESC LIMIT 1"
        );
        self.db.lock().one(&sql, (route_id, profile), |row| {
            Ok(MarkedStep {
                run: row.get("run_id")?,
                number: row.get("number")?,
                intent: row.get("intent")?,
            })
        })
    }

    pub fn lift_doubt(&self, route_id: i64, profile: &str) -> Result<()> {
        self.db
            .lock()
            .run(
                &format!("DELETE FROM marks WHERE run_id IN ({UNFINISHED})"),
                (route_id, profile),
            )
            .map(drop)
    }
}

pub(crate) const UNFINISHED: &str = "SELECT id FROM runs WHERE route_id = ? AND state != 'done' AND profile = ? AND origin != 'batch'";

pub(crate) fn lift_row(db: &Connection, row: &LoopRow) -> Result<()> {
    let sql = "DELETE FROM unknown_rows WHERE route_id = ? AND scope = ? AND key = ?";
    db.run(sql, (row.route_id, &row.scope, &row.key)).map(drop)
}
