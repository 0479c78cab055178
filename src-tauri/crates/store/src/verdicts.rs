//! What becomes of a pending repair: approved, rejected or superseded.

use rusqlite::Connection;
use waymark_api::{Repair, RepairState};
use waymark_route::RepairKind::{Check, Drop, Insert, Replace};
use waymark_route::{CLEAN_RUNS_TO_APPROVE, Change, Policy};

use crate::columns::{Queries, only};
use crate::lookup::saved;
use crate::repair_rows::{decide, get, pending, supersede, supersede_orphans, unknown};
use crate::{Result, Store, StoreError, pictures, versions};

impl Store {
    /// Makes the repair's change, as a new version of its route.
    pub fn approve_repair(&self, id: i64) -> Result<Repair> {
        self.write(|db| approve_by_id(db, id))
    }

    /// All of them or none, the oldest first.
    pub fn approve_repairs(&self, ids: &[i64]) -> Result<Vec<Repair>> {
        let ids = std::collections::BTreeSet::from_iter(ids);
        self.write(|db| ids.into_iter().map(|id| approve_by_id(db, *id)).collect())
    }

    pub fn reject_repair(&self, id: i64) -> Result<Repair> {
        self.write(|db| {
            let (route_id, repair) = undecided(db, id)?;
            decide(db, id, RepairState::Rejected)?;
            supersede(db, route_id, |later| {
                later.id > id && checks_control_of(&later.change, &repair.change)
            })?;
            supersede_orphans(db, route_id)?;
            get(db, id)
        })
    }

    /// Sets aside a route's pending repairs without holding anything against them.
    pub fn discard_repairs(&self, route_id: i64) -> Result<()> {
        self.write(|db| supersede(db, route_id, |_| true))
    }

    /// Counts a clean run for the repairs that it used. Returns those that the policy `auto` has now approved.
    pub fn count_clean_run(&self, route_id: i64, used: &[i64]) -> Result<Vec<Repair>> {
        if used.is_empty() {
            return Ok(Vec::new());
        }
        self.write(|db| {
            let policy = saved(db, route_id)?.policy;
            let mut approved = Vec::new();
            for id in pending(db, route_id)?
                .iter()
                .map(|repair| repair.id)
                .filter(|id| used.contains(id))
            {
                db.run(
                    "UPDATE repairs SET clean_runs = clean_runs + 1 WHERE id = ?",
                    [id],
                )?;
                let repair = get(db, id)?;
                let proven = repair.state == RepairState::Pending
                    && repair.clean_runs >= CLEAN_RUNS_TO_APPROVE;
                if policy == Policy::Auto && proven && !repair.change.is_risky() {
                    let note = format!(
                        "Repair {id} approved after {} clean runs",
                        repair.clean_runs
                    );
                    match approve(db, route_id, &repair, &note) {
                        // It builds on one that a person has to decide on.
                        Err(StoreError::Conflict(_)) => {}
                        result => approved.push(result?),
                    }
                }
            }
            Ok(approved)
        })
    }
}

fn approve_by_id(db: &Connection, id: i64) -> Result<Repair> {
    let (route_id, repair) = undecided(db, id)?;
    approve(db, route_id, &repair, &format!("Repair {id} approved"))
}

/// A conflict is found before anything is written.
fn approve(db: &Connection, route_id: i64, repair: &Repair, note: &str) -> Result<Repair> {
    let Repair { id, change, .. } = repair;
    if let Some(first) = pending(db, route_id)?
        .iter()
        .find(|other| other.id < *id && builds_on(change, &other.change))
    {
        return Err(StoreError::Conflict(format!(
            "Repair {id} builds on repair {}. Decide on that one first.",
            first.id
        )));
    }
    let mut route = saved(db, route_id)?.route;
    if !change.apply(&mut route) {
        return Err(StoreError::Conflict(format!(
            "The route no longer has the step of repair {id}. Reject it."
        )));
    }
    versions::add(db, route_id, &route, repair.author, note)?;
    decide(db, *id, RepairState::Approved)?;
    if let (Some(step), Some(picture)) = (&change.after, repair.after_picture) {
        pictures::show_for_step(db, route_id, step.id, picture)?;
    }
    if change.kind == Replace {
        let outdated = |old: &Change| old.before.id == change.before.id && old.kind != Insert;
        supersede(db, route_id, |other| {
            other.id < *id && outdated(&other.change)
        })?;
    }
    supersede_orphans(db, route_id)?;
    get(db, *id)
}

/// Whether making `later` without `earlier` would give a route that has never run.
fn builds_on(later: &Change, earlier: &Change) -> bool {
    let changes_new_step = earlier
        .after
        .as_ref()
        .is_some_and(|step| step.id == later.before.id);
    let shares_its_place =
        later.before.id == earlier.before.id && matches!(later.kind, Insert | Drop);
    checks_control_of(later, earlier)
        || (earlier.kind == Insert && (changes_new_step || shares_its_place))
}

fn checks_control_of(later: &Change, earlier: &Change) -> bool {
    later.before.id == earlier.before.id && (earlier.kind, later.kind) == (Replace, Check)
}

fn undecided(db: &Connection, id: i64) -> Result<(i64, Repair)> {
    let repair = get(db, id)?;
    let fate = match repair.state {
        RepairState::Pending => {
            let route_id = db.one("SELECT route_id FROM repairs WHERE id = ?", [id], only)?;
            return Ok((route_id.ok_or_else(|| unknown(id))?, repair));
        }
        RepairState::Approved => "has been approved",
        RepairState::Rejected => "has been rejected",
        RepairState::Superseded => "was overtaken by a later repair or edit",
    };
    Err(StoreError::Conflict(format!(
        "Repair {id} {fate}. `waymark repairs` shows the pending ones."
    )))
}
