//! A route's life: learned, named, copied, retired, deleted.

use rusqlite::Connection;
use waymark_api::{Author, RouteSummary};
use waymark_route::{Policy, Route, name_for, task_key};

use crate::columns::{Queries, Word, only};
use crate::lookup::{ensure_task_is_free, saved, saved_for, summary, take_step_id};
use crate::{Result, SavedRoute, Store, StoreError, now, repair_rows, versions};

const LONGEST_NAME: usize = 80;

impl Store {
    /// Saves a learned route. If its site and task have one, retired or not, this is that one's next version.
    ///
    /// The steps are given fresh ids, which the result has.
    pub fn save_learned(&self, task: &str, mut route: Route, author: Author) -> Result<SavedRoute> {
        let site = versions::site(&route)?;
        self.write(|db| {
            let (id, note) = match saved_for(db, &site, task)? {
                Some(known) => (known.id, "Learned again"),
                None => (insert(db, &name_for(task), task, &site)?, "Learned"),
            };
            for step in &mut route.steps {
                step.id = take_step_id(db, id)?;
            }
            forget_drift(db, id)?;
            versions::add(db, id, &route, author, note)
        })
    }

    /// An id that no step of this route has ever had.
    pub fn next_step_id(&self, route_id: i64) -> Result<u32> {
        self.write(|db| take_step_id(db, route_id))
    }

    /// It keeps its history and no longer runs, until its task is learned again.
    pub fn retire_route(&self, route_id: i64) -> Result<()> {
        self.write(|db| {
            db.run("UPDATE routes SET retired = 1 WHERE id = ?", [route_id])?;
            forget_drift(db, route_id)
        })
    }

    pub fn set_policy(&self, route_id: i64, policy: Policy) -> Result<RouteSummary> {
        self.write(|db| {
            db.run(
                "UPDATE routes SET policy = ? WHERE id = ?",
                (Word(policy), route_id),
            )?;
            summary(db, route_id)
        })
    }

    pub fn set_profile(&self, route_id: i64, profile: &str) -> Result<()> {
        self.db
            .lock()
            .run(
                "UPDATE routes SET recorded_in = ? WHERE id = ?",
                (profile, route_id),
            )
            .map(drop)
    }

    /// A published route is a tool of its own for agents.
    pub fn set_published(&self, route_id: i64, published: bool) -> Result<RouteSummary> {
        self.write(|db| {
            db.run(
                "UPDATE routes SET published = ? WHERE id = ?",
                (published, route_id),
            )?;
            summary(db, route_id)
        })
    }

    pub fn rename_route(&self, route_id: i64, name: &str, task: &str) -> Result<RouteSummary> {
        let name = checked_name(name)?;
        self.write(|db| {
            if holder_of(db, &name)?.is_some_and(|holder| holder != route_id) {
                return Err(StoreError::Conflict(format!(
                    "Another route is named {name}. Choose another name."
                )));
            }
            ensure_task_is_free(db, route_id, &saved(db, route_id)?.site, task)?;
            let sql = "UPDATE routes SET name = ?, task = ?, task_key = ? WHERE id = ?";
            db.run(sql, (&name, task.trim(), key_of(task)?, route_id))?;
            summary(db, route_id)
        })
    }

    /// A new route with the same steps and no history.
    pub fn duplicate_route(&self, route_id: i64) -> Result<RouteSummary> {
        self.write(|db| {
            let original = saved(db, route_id)?;
            let mut task = format!("{} (copy)", original.task);
            let mut number = 1;
            while saved_for(db, &original.site, &task)?.is_some() {
                number += 1;
                task = format!("{} (copy {number})", original.task);
            }
            let id = insert(db, &format!("{}-copy", original.name), &task, &original.site)?;
            versions::add(db, id, &original.route, Author::Person, &format!("Copied from {}", original.name))?;
            let settings = (Word(original.policy), &original.profile, id);
            db.run("UPDATE routes SET policy = ?, recorded_in = ? WHERE id = ?", settings)?;
            let pictures =
                "INSERT INTO step_pictures SELECT ?, step_id, picture_id FROM step_pictures WHERE route_id = ?";
            db.run(pictures, (id, route_id))?;
            summary(db, id)
        })
    }

    /// Hides it with its runs and repairs, and frees its name and task. Pruning removes it for good.
    pub fn delete_route(&self, route_id: i64) -> Result<RouteSummary> {
        self.write(|db| {
            let last_seen = summary(db, route_id)?;
            db.run(
                "UPDATE routes SET deleted_at = ? WHERE id = ?",
                (now(), route_id),
            )?;
            Ok(last_seen)
        })
    }

    pub fn undelete_route(&self, route_id: i64) -> Result<RouteSummary> {
        self.write(|db| {
            let sql = "SELECT name, task, site FROM routes WHERE id = ? AND deleted_at IS NOT NULL";
            let (name, task, site): (String, String, String) = db
                .one(sql, [route_id], |row| row.try_into())?
                .ok_or_else(|| {
                    StoreError::NotFound(format!("No deleted route has the id {route_id}."))
                })?;
            ensure_task_is_free(db, route_id, &site, &task)?;
            db.run(
                "UPDATE routes SET deleted_at = NULL, name = ? WHERE id = ?",
                (free_name(db, &name)?, route_id),
            )?;
            summary(db, route_id)
        })
    }

    /// Notes that a step needed an agent's or a person's repair.
    pub fn add_broken_step(&self, route_id: i64, step_id: u32) -> Result<()> {
        self.db
            .lock()
            .run(
                "INSERT OR IGNORE INTO broken_steps VALUES (?, ?)",
                (route_id, step_id),
            )
            .map(drop)
    }

    /// The steps that have needed one since the route's last clean run.
    pub fn broken_steps(&self, route_id: i64) -> Result<Vec<u32>> {
        self.db.lock().all(
            "SELECT step_id FROM broken_steps WHERE route_id = ? ORDER BY step_id",
            [route_id],
            only,
        )
    }

    pub fn clear_broken_steps(&self, route_id: i64) -> Result<()> {
        clear_broken_steps(&self.db.lock(), route_id)
    }
}

pub(crate) fn checked_name(name: &str) -> Result<String> {
    let name = name.trim().to_lowercase();
    let plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !plain || !name.starts_with(char::is_alphanumeric) || name.chars().count() > LONGEST_NAME {
        return Err(StoreError::Invalid(format!(
            "A route's name has up to {LONGEST_NAME} letters, digits, dashes and underscores, such as {:?}.",
            name_for(&name)
        )));
    }
    Ok(name)
}

pub(crate) fn insert(db: &Connection, name: &str, task: &str, site: &str) -> Result<i64> {
    let sql = "INSERT INTO routes (name, task, task_key, site) VALUES (?, ?, ?, ?)";
    db.run(
        sql,
        (free_name(db, name)?, task.trim(), key_of(task)?, site),
    )?;
    Ok(db.last_insert_rowid())
}

pub(crate) fn key_of(task: &str) -> Result<String> {
    Some(task_key(task))
        .filter(|key| !key.is_empty())
        .ok_or_else(|| {
            StoreError::Invalid(
                "A route needs a task in plain words, such as \"Download the invoice\".".into(),
            )
        })
}

fn holder_of(db: &Connection, name: &str) -> Result<Option<i64>> {
    db.one(
        "SELECT id FROM routes WHERE name = ? AND deleted_at IS NULL",
        [name],
        only,
    )
}

fn free_name(db: &Connection, wanted: &str) -> Result<String> {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while holder_of(db, &name)?.is_some() {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    Ok(name)
}

pub(crate) fn forget_drift(db: &Connection, route_id: i64) -> Result<()> {
    repair_rows::supersede(db, route_id, |_| true)?;
    clear_broken_steps(db, route_id)
}

fn clear_broken_steps(db: &Connection, route_id: i64) -> Result<()> {
    db.run("DELETE FROM broken_steps WHERE route_id = ?", [route_id])
        .map(drop)
}
