//! What a route has read, run after run.

use waymark_api::{Reading, Values};

use crate::columns::{Columns, Queries};
use crate::{Result, Store};

const MOST_READINGS: u32 = 200;

impl Store {
    /// Notes that the notifiers have heard of these runs' values. Returns those of which they had not.
    pub fn note_told(&self, runs: &[i64]) -> Result<Vec<i64>> {
        let sql = "UPDATE runs SET was_told = 1 WHERE NOT was_told AND id IN (SELECT value FROM json_each(?)) RETURNING id";
        self.db
            .lock()
            .all(sql, [crate::columns::Json(runs)], crate::columns::only)
    }

    /// The last run before this one that was told of, with the same route, profile and inputs.
    pub fn run_before(&self, run: i64) -> Result<Option<i64>> {
        let sql = "SELECT u.id FROM runs own JOIN run_details mine ON mine.run_id = own.id
            JOIN runs u ON u.route_id = own.route_id AND u.profile = own.profile AND u.id < own.id
            JOIN run_details d ON d.run_id = u.id
            WHERE own.id = ? AND u.was_told AND d.inputs = mine.inputs ORDER BY u.id DESC LIMIT 1";
        self.db.lock().one(sql, [run], crate::columns::only)
    }

    /// Newest first.
    pub fn readings(&self, route_id: i64) -> Result<Vec<Reading>> {
        let sql = "SELECT id, started_at, profile, inputs, results, downloads FROM runs JOIN run_details ON run_id = id
            WHERE route_id = ? AND state = 'done' ORDER BY id DESC LIMIT ?";
        let mut readings = self.db.lock().all(sql, (route_id, MOST_READINGS), |row| {
            let (mut values, files): (Values, Vec<String>) =
                (row.json("results")?, row.json("downloads")?);
            values.retain(|name, value| !value.is_array() && !files.contains(name));
            Ok(Reading {
                run: row.get("id")?,
                started_at: row.get("started_at")?,
                profile: row.get("profile")?,
                inputs: row.json("inputs")?,
                values,
                changed: Vec::new(),
            })
        })?;
        readings.retain(|reading| !reading.values.is_empty());
        for at in 0..readings.len() {
            readings[at].changed = changes(&readings[at], &readings[at + 1..]);
        }
        Ok(readings)
    }
}

fn changes(now: &Reading, earlier: &[Reading]) -> Vec<String> {
    let last = earlier
        .iter()
        .find(|other| other.profile == now.profile && other.inputs == now.inputs);
    now.values
        .iter()
        .filter(|(name, value)| {
            last.and_then(|last| last.values.get(*name))
                .is_some_and(|was| was != *value)
        })
        .map(|(name, _)| name.clone())
        .collect()
}
