//! Finding routes. A deleted route is found by nothing here.

use std::collections::BTreeSet;

use rusqlite::{Connection, Row};
use waymark_api::{RouteSummary, RunState};
use waymark_route::{Policy, Route, task_key};

use crate::columns::{Columns, Queries, only};
use crate::{Result, Store, StoreError};

/// How alike two tasks have to be for one to be offered for the other, from 0 to 1.
const NEAR: f64 = 0.4;

/// A route in its newest version.
#[derive(Debug, Clone, PartialEq)]
pub struct SavedRoute {
    pub id: i64,
    pub name: String,
    pub task: String,
    pub site: String,
    pub version: u32,
    pub policy: Policy,
    pub retired: bool,
    /// The profile that it was recorded in.
    pub profile: Option<String>,
    pub route: Route,
}

const SAVED: &str = "SELECT r.*, v.route FROM routes r JOIN versions v ON v.route_id = r.id AND v.version = r.version
    WHERE r.deleted_at IS NULL";

/// The route has the task `?1`, or that alias.
const WORDED: &str = "r.id IN (
    SELECT id FROM routes WHERE task_key = ?1 AND deleted_at IS NULL UNION SELECT route_id FROM aliases WHERE task_key = ?1
)";

const SUMMARY: &str = "SELECT r.*,
    (SELECT json_group_array(wording ORDER BY task_key) FROM aliases WHERE route_id = r.id) AS aliases,
    (SELECT count(*) FROM repairs WHERE route_id = r.id AND state = 'pending') AS pending,
    (SELECT started_at FROM runs WHERE route_id = r.id ORDER BY id DESC LIMIT 1) AS last_run_at,
    (SELECT json_group_array(state) FROM (
        SELECT state FROM runs WHERE route_id = r.id AND state NOT IN ('running', 'paused') ORDER BY id DESC LIMIT 8
    )) AS recent
    FROM routes r WHERE r.deleted_at IS NULL";

impl Store {
    pub fn route(&self, id: i64) -> Result<SavedRoute> {
        saved(&self.db.lock(), id)
    }

    /// It may be retired.
    pub fn route_named(&self, name: &str) -> Result<Option<SavedRoute>> {
        self.db.lock().one(
            &format!("{SAVED} AND r.name = ?"),
            [name.trim().to_lowercase()],
            read_saved,
        )
    }

    /// It may be retired.
    pub fn route_for(&self, site: &str, task: &str) -> Result<Option<SavedRoute>> {
        saved_for(&self.db.lock(), site, task)
    }

    /// The routes with this task or alias on any site, retired ones included.
    pub fn routes_for_task(&self, task: &str) -> Result<Vec<SavedRoute>> {
        let sql = format!("{SAVED} AND {WORDED} ORDER BY r.site, r.task_key != ?1");
        let mut routes = self.db.lock().all(&sql, [task_key(task)], read_saved)?;
        routes.dedup_by(|alias, own| alias.site == own.site);
        Ok(routes)
    }

    /// The route with this name, or the only one with this task. The error offers what may have been meant.
    pub fn find_route(&self, name_or_task: &str) -> Result<SavedRoute> {
        if let Some(route) = self.route_named(name_or_task)? {
            return Ok(route);
        }
        let mut routes = self.routes_for_task(name_or_task)?;
        if routes.iter().any(|route| !route.retired) {
            routes.retain(|route| !route.retired);
        }
        if routes.len() > 1 {
            let names: Vec<_> = routes
                .iter()
                .map(|route| format!("{} ({})", route.name, route.site))
                .collect();
            return Err(StoreError::Invalid(format!(
                "{name_or_task:?} is the task of several routes. Name one: {}.",
                names.join(", ")
            )));
        }
        if let Some(route) = routes.pop() {
            return Ok(route);
        }
        let nearest: Vec<_> = self
            .nearest_routes(name_or_task, None, 3)?
            .into_iter()
            .map(|route| route.name)
            .collect();
        let help = match nearest.as_slice() {
            [] => "`waymark list` shows those that there are.".into(),
            names => format!("The nearest: {}.", names.join(", ")),
        };
        Err(StoreError::NotFound(format!(
            "No route has the name or the task {name_or_task:?}. {help}"
        )))
    }

    /// The routes in use whose tasks are worded most like this one, best first.
    pub fn nearest_routes(
        &self,
        task: &str,
        site: Option<&str>,
        limit: usize,
    ) -> Result<Vec<RouteSummary>> {
        let sql = "SELECT id, worded FROM routes JOIN (
                SELECT id, task_key AS worded FROM routes UNION ALL SELECT route_id, task_key FROM aliases
            ) USING (id)
            WHERE deleted_at IS NULL AND NOT retired AND (?1 IS NULL OR site = ?1) ORDER BY name";
        let db = self.db.lock();
        let tasks: Vec<(i64, String)> =
            db.all(sql, [site], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let wanted: String = task_key(task).chars().take(300).collect();
        let scored = tasks.iter().map(|(id, key)| (likeness(&wanted, key), *id));
        let mut near: Vec<_> = scored.filter(|(score, _)| *score >= NEAR).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = BTreeSet::new();
        near.retain(|(_, id)| seen.insert(*id));
        near.into_iter()
            .take(limit)
            .map(|(_, id)| summary(&db, id))
            .collect()
    }

    /// Without the retired ones, by site and name.
    pub fn list_routes(&self) -> Result<Vec<RouteSummary>> {
        self.db.lock().all(
            &format!("{SUMMARY} AND NOT r.retired ORDER BY r.site, r.name"),
            [],
            read_summary,
        )
    }

    /// Without the retired ones. Of two that have been run as often, the newer comes first.
    pub fn most_used_routes(&self, limit: u32) -> Result<Vec<RouteSummary>> {
        let runs = "(SELECT count(*) FROM runs WHERE route_id = r.id)";
        let sql = format!("{SUMMARY} AND NOT r.retired ORDER BY {runs} DESC, r.id DESC LIMIT ?");
        self.db.lock().all(&sql, [limit], read_summary)
    }

    /// Without the retired ones, by name.
    pub fn published_routes(&self) -> Result<Vec<RouteSummary>> {
        self.db.lock().all(
            &format!("{SUMMARY} AND r.published AND NOT r.retired ORDER BY r.name"),
            [],
            read_summary,
        )
    }

    pub fn route_summary(&self, id: i64) -> Result<RouteSummary> {
        summary(&self.db.lock(), id)
    }
}

/// Shared letter pairs forgive typos, and shared words forgive another order or length.
fn likeness(a: &str, b: &str) -> f64 {
    fn words(text: &str) -> BTreeSet<&str> {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.chars().count() > 3)
            .collect()
    }
    let (ours, theirs) = (words(a), words(b));
    let shared =
        2.0 * ours.intersection(&theirs).count() as f64 / (ours.len() + theirs.len()).max(1) as f64;
    strsim::sorensen_dice(a, b).max(shared)
}

pub(crate) fn saved(db: &Connection, id: i64) -> Result<SavedRoute> {
    db.one(&format!("{SAVED} AND r.id = ?"), [id], read_saved)?
        .ok_or_else(gone)
}

pub(crate) fn saved_for(db: &Connection, site: &str, task: &str) -> Result<Option<SavedRoute>> {
    db.one(
        &format!("{SAVED} AND {WORDED} AND r.site = ?2 ORDER BY r.task_key != ?1"),
        (task_key(task), site),
        read_saved,
    )
}

pub(crate) fn summary(db: &Connection, id: i64) -> Result<RouteSummary> {
    db.one(&format!("{SUMMARY} AND r.id = ?"), [id], read_summary)?
        .ok_or_else(gone)
}

pub(crate) fn gone() -> StoreError {
    StoreError::NotFound(
        "The route has been deleted. `waymark list` shows those that there are.".into(),
    )
}

fn read_saved(row: &Row) -> rusqlite::Result<SavedRoute> {
    Ok(SavedRoute {
        id: row.get("id")?,
        name: row.get("name")?,
        task: row.get("task")?,
        site: row.get("site")?,
        version: row.get("version")?,
        policy: row.word("policy")?,
        retired: row.get("retired")?,
        profile: row.get("recorded_in")?,
        route: row.json("route")?,
    })
}

fn read_summary(row: &Row) -> rusqlite::Result<RouteSummary> {
    Ok(RouteSummary {
        id: row.get("id")?,
        name: row.get("name")?,
        task: row.get("task")?,
        site: row.get("site")?,
        version: row.get("version")?,
        steps: row.get("steps")?,
        inputs: row.json("inputs")?,
        policy: row.word("policy")?,
        retired: row.get("retired")?,
        aliases: row.json("aliases")?,
        published: row.get("published")?,
        pending_repairs: row.get("pending")?,
        recent: row
            .json::<Vec<RunState>>("recent")?
            .into_iter()
            .rev()
            .collect(),
        last_run_at: row.get("last_run_at")?,
    })
}

pub(crate) fn ensure_task_is_free(
    db: &Connection,
    route_id: i64,
    site: &str,
    task: &str,
) -> Result<()> {
    match saved_for(db, site, task)? {
        Some(other) if other.id != route_id => Err(StoreError::Conflict(format!(
            "The route {} already has the task {task:?} on {site}. Reword one of the tasks, or delete that route.",
            other.name
        ))),
        _ => Ok(()),
    }
}

pub(crate) fn take_step_id(db: &Connection, route_id: i64) -> Result<u32> {
    let sql =
        "UPDATE routes SET next_step_id = next_step_id + 1 WHERE id = ? RETURNING next_step_id - 1";
    db.one(sql, [route_id], only)?.ok_or_else(gone)
}
