//! Every change to a route's steps is a new version, and none is overwritten but by the rehearsal that learns its edit.

use std::collections::BTreeSet;

use rusqlite::{Connection, Row};
use waymark_api::{Author, Version};
use waymark_route::{Route, site_of};

use crate::columns::{Columns, Json, Queries, Word, only};
use crate::lookup::{ensure_task_is_free, saved, take_step_id};
use crate::{Result, SavedRoute, Store, StoreError, now, repair_rows};

const EDITED: &str = "Edited";

impl Store {
    /// Newest first.
    pub fn versions(&self, route_id: i64) -> Result<Vec<Version>> {
        self.db.lock().all(
            "SELECT * FROM versions WHERE route_id = ? ORDER BY version DESC",
            [route_id],
            read,
        )
    }

    pub fn version(&self, route_id: i64, version: u32) -> Result<Version> {
        get(&self.db.lock(), route_id, version)
    }

    /// Saves an edit of `base_version`. A step with the id 0 is given one.
    pub fn save_edit(
        &self,
        route_id: i64,
        base_version: u32,
        mut route: Route,
    ) -> Result<SavedRoute> {
        self.write(|db| {
            let current = saved(db, route_id)?;
            if current.version != base_version {
                return Err(StoreError::Conflict(format!(
                    "{} is now at version {}, and this edit began at version {base_version}. \
                     Open it again and repeat the edit.",
                    current.name, current.version
                )));
            }
            let next_id: Option<u32> = db.one("SELECT next_step_id FROM routes WHERE id = ?", [route_id], only)?;
            let mut seen = BTreeSet::new();
            for (step, number) in route.steps.iter_mut().zip(1..) {
                if step.id == 0 {
                    step.id = take_step_id(db, route_id)?;
                } else if Some(step.id) >= next_id || !seen.insert(step.id) {
                    return Err(StoreError::Invalid(format!(
                        "Step {number} has the id {}, which is not its own. Give a new step the id 0.",
                        step.id
                    )));
                }
            }
            if route == current.route { Ok(current) } else { replace(db, &current, &route, EDITED) }
        })
    }

    /// Saves an old version as the newest, which also brings a retired route back.
    pub fn restore_version(&self, route_id: i64, version: u32) -> Result<SavedRoute> {
        self.write(|db| {
            let old = get(db, route_id, version)?;
            replace(
                db,
                &saved(db, route_id)?,
                &old.route,
                &format!("Version {version} restored"),
            )
        })
    }
}

/// A person's change, which overrules the pending repairs of the steps that it touches.
fn replace(db: &Connection, current: &SavedRoute, route: &Route, note: &str) -> Result<SavedRoute> {
    ensure_task_is_free(db, current.id, &site(route)?, &current.task)?;
    let new = add(db, current.id, route, Author::Person, note)?;
    let changed = |id| {
        current
            .route
            .steps
            .iter()
            .any(|step| step.id == id && !route.steps.contains(step))
    };
    repair_rows::supersede(db, current.id, |repair| changed(repair.change.before.id))?;
    repair_rows::supersede_orphans(db, current.id)?;
    Ok(new)
}

pub(crate) fn add(
    db: &Connection,
    route_id: i64,
    route: &Route,
    author: Author,
    note: &str,
) -> Result<SavedRoute> {
    let free_id = route
        .steps
        .iter()
        .map(|step| i64::from(step.id) + 1)
        .max()
        .unwrap_or(1);
    db.run(
        "UPDATE routes SET version = version + 1, retired = 0, site = ?, steps = ?, inputs = ?,
            next_step_id = max(next_step_id, ?) WHERE id = ?",
        (
            site(route)?,
            route.steps.len() as i64,
            Json(route.inputs()),
            free_id,
            route_id,
        ),
    )?;
    db.run(
        "INSERT INTO versions SELECT id, version, ?, ?, ?, ? FROM routes WHERE id = ?",
        (Word(author), note, now(), Json(route), route_id),
    )?;
    saved(db, route_id)
}

/// Puts what a rehearsal has learned of an edit into the version of that edit. False if the newest is no edit.
pub(crate) fn complete_edit(db: &Connection, current: &SavedRoute, route: &Route) -> Result<bool> {
    let is_an_edit = get(db, current.id, current.version)?.note == EDITED;
    if is_an_edit {
        let sql = "UPDATE versions SET route = ? WHERE route_id = ? AND version = ?";
        db.run(sql, (Json(route), current.id, current.version))?;
    }
    Ok(is_an_edit)
}

pub(crate) fn site(route: &Route) -> Result<String> {
    site_of(&route.url).ok_or_else(|| {
        StoreError::Invalid(format!(
            "{:?} is not an address. Write it in full, as in https://example.com/.",
            route.url
        ))
    })
}

fn get(db: &Connection, route_id: i64, version: u32) -> Result<Version> {
    match db.one(
        "SELECT * FROM versions WHERE route_id = ? AND version = ?",
        (route_id, version),
        read,
    )? {
        Some(found) => Ok(found),
        None => {
            let SavedRoute {
                name,
                version: newest,
                ..
            } = saved(db, route_id)?;
            Err(StoreError::NotFound(format!(
                "{name} has no version {version}. Its newest is {newest}."
            )))
        }
    }
}

fn read(row: &Row) -> rusqlite::Result<Version> {
    Ok(Version {
        version: row.get("version")?,
        author: row.word("author")?,
        note: row.get("note")?,
        saved_at: row.get("saved_at")?,
        route: row.json("route")?,
    })
}
