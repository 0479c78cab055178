//! Runs. One is written when it begins, before each of its writes, and when it ends.

use rusqlite::{Connection, Row};
use waymark_api::{
    Inputs, ListRuns, Origin, RunDetail, RunState, RunSummary, Setback, StepOutcome, StepState,
    Values,
};

use crate::columns::{Columns, Json, Queries, Word, only};
use crate::{LocatorTrial, Result, Store, StoreError, locators, now};

const USUAL_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 10_000;

pub struct NewRun<'a> {
    pub route_id: i64,
    pub version: u32,
    pub profile: &'a str,
    pub origin: Origin,
    pub inputs: &'a Inputs,
}

#[derive(Debug, Clone)]
pub struct RunEnd {
    pub state: RunState,
    pub cause: Option<String>,
    pub setback: Option<Setback>,
    pub caveats: Vec<String>,
    pub values: Values,
    /// The names in `values` that are paths of downloaded files.
    pub downloads: Vec<String>,
    pub reply: String,
    /// All of them, also when the run has ended before.
    pub steps: Vec<StepOutcome>,
    /// Only those that have not been recorded yet.
    pub trials: Vec<LocatorTrial>,
}

const SUMMARY: &str =
    "SELECT u.*, r.name, r.task, r.site FROM runs u CROSS JOIN routes r ON r.id = u.route_id";

impl Store {
    pub fn begin_run(&self, run: NewRun) -> Result<RunSummary> {
        self.write(|db| {
            db.run(
                "INSERT INTO runs (route_id, version, profile, origin, state, started_at)
                VALUES (?, ?, ?, ?, 'running', ?)",
                (
                    run.route_id,
                    run.version,
                    run.profile,
                    Word(run.origin),
                    now(),
                ),
            )?;
            let id = db.last_insert_rowid();
            db.run(
                "INSERT INTO run_details (run_id, inputs) VALUES (?, ?)",
                (id, Json(run.inputs)),
            )?;
            summary(db, id)
        })
    }

    /// For a run that pauses, waits or goes on, also after it has ended once.
    pub fn set_run_state(&self, run: i64, state: RunState) -> Result<RunSummary> {
        self.write(|db| {
            db.run(
                "UPDATE runs SET state = ?, cause = NULL, setback = 'null', took_ms = NULL WHERE id = ?",
                (Word(state), run),
            )?;
            db.run(
                "UPDATE run_details SET reply = NULL WHERE run_id = ?", [run])?;
            let summary = summary(db, run)?;
            if summary.origin == Origin::Batch {
                crate::batches::reopen_row(db, run)?;
            }
            Ok(summary)
        })
    }

    /// A broken run that is repaired and goes on ends a second time.
    pub fn finish_run(&self, run: i64, end: &RunEnd) -> Result<RunSummary> {
        self.write(|db| {
            db.run(
                "UPDATE runs SET state = ?, cause = ?, setback = ?, took_ms = max(0, ? - started_at) WHERE id = ?",
                (Word(end.state), &end.cause, Json(&end.setback), now(), run),
            )?;
            db.run(
                "UPDATE run_details SET results = ?, downloads = ?, outcomes = ?, reply = ?, caveats = ? WHERE run_id = ?",
                (Json(&end.values), Json(&end.downloads), Json(&end.steps), &end.reply, Json(&end.caveats), run),
            )?;
            let ended = summary(db, run)?;
            for picture in end.steps.iter().filter_map(|step| step.picture) {
                db.run("UPDATE pictures SET run_id = ? WHERE id = ?", (run, picture))?;
            }
            locators::record(db, ended.route_id, &end.trials)?;
            Ok(ended)
        })
    }

    pub fn run_summary(&self, run: i64) -> Result<RunSummary> {
        summary(&self.db.lock(), run)
    }

    pub fn run(&self, run: i64) -> Result<RunDetail> {
        let sql = "SELECT u.*, d.*, r.name, r.task, r.site
            FROM runs u JOIN run_details d ON d.run_id = u.id JOIN routes r ON r.id = u.route_id WHERE u.id = ?";
        let db = self.db.lock();
        let detail = db.one(sql, [run], |row| {
            Ok(RunDetail {
                summary: read_summary(row)?,
                inputs: row.json("inputs")?,
                values: row.json("results")?,
                downloads: row.json("downloads")?,
                steps: row.json("outcomes")?,
                reply: row.get("reply")?,
                caveats: row.json("caveats")?,
            })
        })?;
        let mut detail = detail.ok_or_else(|| unknown(run))?;
        let unpruned: Vec<i64> = db.all("SELECT id FROM pictures WHERE run_id = ?", [run], only)?;
        for step in &mut detail.steps {
            step.picture = step.picture.filter(|id| unpruned.contains(id));
            // Only a mark stores a step that is going, and only a crash leaves it so.
            if step.state == StepState::Running && detail.summary.state == RunState::Stopped {
                (step.state, step.seen) = (
                    StepState::Failed,
                    Some("it was sent, and may have taken effect".into()),
                );
            }
        }
        Ok(detail)
    }

    /// The newest that ended `done`: in this profile, or else in any.
    pub fn last_clean_run(
        &self,
        route_id: i64,
        profile: Option<&str>,
    ) -> Result<Option<RunDetail>> {
        let sql = "SELECT id FROM runs WHERE route_id = ? AND state = 'done' ORDER BY profile IS ? DESC, id DESC LIMIT 1";
        let id = self.db.lock().one(sql, (route_id, profile), only)?;
        id.map(|id| self.run(id)).transpose()
    }

    /// Newest first.
    pub fn list_runs(&self, filter: &ListRuns) -> Result<Vec<RunSummary>> {
        let route_id = filter
            .route
            .as_deref()
            .map(|route| self.find_route(route))
            .transpose()?
            .map(|route| route.id);
        // Two statements, because only the first can use the index by route.
        let of_route = if route_id.is_some() {
            "u.route_id = ?1"
        } else {
            "?1 IS NULL"
        };
        let sql = format!(
            "{SUMMARY} WHERE {of_route} AND u.id < ?2 AND r.deleted_at IS NULL
            AND (?3 IS NULL OR u.state = ?3) AND (?4 IS NULL OR u.origin = ?4) ORDER BY u.id DESC LIMIT ?5"
        );
        let (before, limit) = (
            filter.before.unwrap_or(i64::MAX),
            filter.limit.unwrap_or(USUAL_PAGE).min(LARGEST_PAGE),
        );
        let params = (
            route_id,
            before,
            filter.state.map(Word),
            filter.origin.map(Word),
            limit,
        );
        self.db.lock().all(&sql, params, read_summary)
    }
}

pub(crate) fn stop_orphans(db: &Connection) -> Result<()> {
    let sql = "UPDATE runs SET state = 'stopped', cause = 'The engine ended while it was running.', took_ms = 0
        WHERE state IN ('running', 'paused')";
    db.run(sql, []).map(drop)
}

fn summary(db: &Connection, run: i64) -> Result<RunSummary> {
    db.one(&format!("{SUMMARY} WHERE u.id = ?"), [run], read_summary)?
        .ok_or_else(|| unknown(run))
}

fn unknown(run: i64) -> StoreError {
    StoreError::NotFound(format!(
        "There is no run {run}. `waymark history ROUTE` shows the runs that are kept."
    ))
}

pub(crate) fn read_summary(row: &Row) -> rusqlite::Result<RunSummary> {
    Ok(RunSummary {
        id: row.get("id")?,
        route_id: row.get("route_id")?,
        route: row.get("name")?,
        task: row.get("task")?,
        site: row.get("site")?,
        version: row.get("version")?,
        profile: row.get("profile")?,
        origin: row.word("origin")?,
        state: row.word("state")?,
        cause: row.get("cause")?,
        setback: row.json("setback")?,
        started_at: row.get("started_at")?,
        took_ms: row.get::<_, Option<i64>>("took_ms")?.map(i64::unsigned_abs),
    })
}
