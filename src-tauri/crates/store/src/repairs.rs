//! Recording and reading repairs. `verdicts` decides on them.

use rusqlite::params;
use waymark_api::{Author, ListRepairs, Repair};
use waymark_route::{Change, RepairKind, Step};

use crate::columns::{Json, Queries, Word};
use crate::lookup::saved;
use crate::repair_rows::{REPAIR, get, pending, read};
use crate::{Result, Store, StoreError, now, pictures, repair_rows};

#[derive(Debug, Clone)]
pub struct NewRepair {
    pub route_id: i64,
    /// An inserted step needs an id from [`Store::next_step_id`].
    pub change: Change,
    pub reason: String,
    pub agrees: Vec<String>,
    pub differs: Vec<String>,
    pub author: Author,
    pub check_result: Option<String>,
    pub after_picture: Option<i64>,
    pub run: Option<i64>,
    pub shared_from: Option<i64>,
}

impl Store {
    /// Records a pending repair, which supersedes the pending ones of the same step and kind.
    ///
    /// A step may need several new steps in front of it, so an insertion supersedes only one of the same line.
    pub fn add_repair(&self, repair: NewRepair) -> Result<Repair> {
        let NewRepair {
            route_id, change, ..
        } = &repair;
        let step_id = change.before.id;
        self.write(|db| {
            let mut route = saved(db, *route_id)?.route;
            let place = |steps: &[Step]| steps.iter().position(|step| step.id == step_id);
            let mut at = place(&route.steps);
            for earlier in pending(db, *route_id)? {
                earlier.change.apply(&mut route);
                at = at.or_else(|| place(&route.steps));
            }
            let at = at.ok_or_else(|| {
                StoreError::Conflict("The route was changed while it ran, and has lost that step. Run it again.".into())
            })?;
            let line = change.after.as_ref().map(Step::line);
            repair_rows::supersede(db, *route_id, |old| {
                let same_purpose = old.change.before.id == step_id && old.change.kind == change.kind;
                same_purpose && (change.kind != RepairKind::Insert || old.after_line == line)
            })?;
            db.run(
                "INSERT INTO repairs (route_id, step_id, number, state, change, reason, agrees, differs, author,
                    check_result, before_picture, after_picture, run_id, made_at, shared_from)
                VALUES (?, ?, ?, 'pending', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    route_id,
                    step_id,
                    at as i64 + 1,
                    Json(change),
                    repair.reason,
                    Json(&repair.agrees),
                    Json(&repair.differs),
                    Word(repair.author),
                    repair.check_result,
                    pictures::of_step(db, *route_id, step_id)?,
                    repair.after_picture,
                    repair.run,
                    now(),
                    repair.shared_from,
                ],
            )?;
            let id = db.last_insert_rowid();
            repair_rows::supersede_orphans(db, *route_id)?;
            get(db, id)
        })
    }

    /// For a repair that was recorded before it was tried.
    pub fn set_check_result(&self, repair: i64, result: &str) -> Result<()> {
        self.db
            .lock()
            .run(
                "UPDATE repairs SET check_result = ? WHERE id = ?",
                (result, repair),
            )
            .map(drop)
    }

    pub fn repair(&self, id: i64) -> Result<Repair> {
        get(&self.db.lock(), id)
    }

    /// In the order of their making, which is the order to apply them in.
    pub fn pending_repairs(&self, route_id: i64) -> Result<Vec<Repair>> {
        pending(&self.db.lock(), route_id)
    }

    /// What a person has said no to for this step.
    pub fn rejected_repairs(&self, route_id: i64, step_id: u32) -> Result<Vec<Repair>> {
        let sql = format!(
            "{REPAIR} AND p.route_id = ? AND p.state = 'rejected' AND p.step_id = ? ORDER BY p.id"
        );
        self.db.lock().all(&sql, (route_id, step_id), read)
    }

    /// Newest first.
    pub fn list_repairs(&self, filter: &ListRepairs) -> Result<Vec<Repair>> {
        let route_id = filter
            .route
            .as_deref()
            .map(|route| self.find_route(route))
            .transpose()?
            .map(|route| route.id);
        let sql = format!(
            "{REPAIR} AND (?1 IS NULL OR p.route_id = ?1) AND (?2 OR p.state = 'pending') ORDER BY p.id DESC"
        );
        self.db.lock().all(&sql, (route_id, filter.all), read)
    }
}
