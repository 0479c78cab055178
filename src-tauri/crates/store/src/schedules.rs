//! Schedules. Those of a deleted route rest with it.

use rusqlite::{Connection, Row};
use waymark_api::{Firing, Schedule, Values};

use crate::columns::{Columns, Json, Queries, only};
use crate::{Result, Store, StoreError};

/// A run that waited for a person may have ended since, so its state is read from the run.
const SCHEDULE: &str =
    "SELECT s.*, r.name, u.state FROM schedules s JOIN routes r ON r.id = s.route_id
    LEFT JOIN runs u ON u.id = s.last ->> 'run' WHERE r.deleted_at IS NULL";

impl Store {
    /// One with the id 0 is new. A change forgets the values that its runs are compared with.
    pub fn save_schedule(&self, route_id: i64, schedule: &Schedule) -> Result<Schedule> {
        let Schedule {
            id,
            when,
            when_in_words,
            inputs,
            profile,
            skip_missed,
            rehearse,
            folder,
            next_at,
            append,
            each,
            ..
        } = schedule;
        self.write(|db| {
            db.run(
                "INSERT INTO schedules (id, route_id, pattern, in_words, inputs, profile, skip_missed, folder, next_at, rehearse, append_to, rows_file)
                VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
                ON CONFLICT DO UPDATE SET route_id = ?2, pattern = ?3, in_words = ?4, inputs = ?5, profile = ?6,
                skip_missed = ?7, folder = ?8, next_at = ?9, rehearse = ?10, append_to = ?11, rows_file = ?12, results = 'null'",
                (id, route_id, when, when_in_words, Json(inputs), profile, skip_missed, folder, next_at, rehearse, append, each),
            )?;
            find(db, if *id == 0 { db.last_insert_rowid() } else { *id })
        })
    }

    pub fn schedule(&self, id: i64) -> Result<Schedule> {
        find(&self.db.lock(), id)
    }

    pub fn list_schedules(&self) -> Result<Vec<Schedule>> {
        self.db
            .lock()
            .all(&format!("{SCHEDULE} ORDER BY s.id"), [], read)
    }

    pub fn set_next_time(&self, id: i64, next_at: Option<i64>) -> Result<Schedule> {
        self.write(|db| {
            db.run(
                "UPDATE schedules SET next_at = ? WHERE id = ?",
                (next_at, id),
            )?;
            find(db, id)
        })
    }

    pub fn set_last_firing(&self, id: i64, firing: &Firing) -> Result<()> {
        self.db
            .lock()
            .run(
                "UPDATE schedules SET last = ? WHERE id = ?",
                (Json(firing), id),
            )
            .map(drop)
    }

    /// Keeps these values, and returns the ones that it kept before.
    pub fn swap_scheduled_values(&self, id: i64, values: &Values) -> Result<Option<Values>> {
        self.write(|db| {
            let before = db.one("SELECT results FROM schedules WHERE id = ?", [id], only)?;
            db.run(
                "UPDATE schedules SET results = ? WHERE id = ?",
                (Json(values), id),
            )?;
            Ok(before.and_then(|Json(values)| values))
        })
    }

    pub fn delete_schedule(&self, id: i64) -> Result<Schedule> {
        self.write(|db| {
            let schedule = find(db, id)?;
            db.run("DELETE FROM schedules WHERE id = ?", [id])?;
            Ok(schedule)
        })
    }
}

pub(crate) fn stop_orphans(db: &Connection) -> Result<()> {
    let sql = "UPDATE schedules
        SET last = json_set(last, '$.state', 'stopped', '$.news', 'The engine ended while it was running.')
        WHERE last ->> 'state' = 'running'";
    db.run(sql, []).map(drop)
}

fn find(db: &Connection, id: i64) -> Result<Schedule> {
    db.one(&format!("{SCHEDULE} AND s.id = ?"), [id], read)?
        .ok_or_else(|| {
            StoreError::NotFound(format!(
                "There is no schedule {id}. See `waymark schedule list`."
            ))
        })
}

fn read(row: &Row) -> rusqlite::Result<Schedule> {
    let mut last: Option<Firing> = row.json("last")?;
    if let (Some(last), Ok(state)) = (&mut last, row.word("state"))
        && last.state != state
    {
        (last.state, last.news) = (state, None);
    }
    Ok(Schedule {
        id: row.get("id")?,
        route: row.get("name")?,
        when: row.get("pattern")?,
        when_in_words: row.get("in_words")?,
        inputs: row.json("inputs")?,
        profile: row.get("profile")?,
        skip_missed: row.get("skip_missed")?,
        rehearse: row.get("rehearse")?,
        folder: row.get("folder")?,
        append: row.get("append_to")?,
        each: row.get("rows_file")?,
        next_at: row.get("next_at")?,
        last,
    })
}
