//! Gives the repair of one control to the other routes of its site that use that control.

use waymark_api::Repair;
use waymark_route::{Change, RepairKind, Step};
use waymark_store::{NewRepair, Result, Store};

/// Returns how many copies it has made.
pub fn share(store: &Store, source: &Repair) -> Result<usize> {
    if source.change.kind != RepairKind::Replace {
        return Ok(0);
    }
    let (from, mut copies) = (store.find_route(&source.route)?, 0);
    let others = store.list_routes()?.into_iter();
    for other in others.filter(|other| other.site == from.site && other.id != from.id) {
        for change in source
            .change
            .shared(&from.route, &store.route(other.id)?.route)
        {
            if !is_wanted(store, other.id, &change)? {
                continue;
            }
            store.add_repair(NewRepair {
                route_id: other.id,
                change,
                reason: format!(
                    "Step {} of {} uses the same control, and got repair {}.",
                    source.step, from.name, source.id
                ),
                agrees: source.agrees.clone(),
                differs: source.differs.clone(),
                author: source.author,
                check_result: None,
                after_picture: source.after_picture,
                run: None,
                shared_from: Some(source.id),
            })?;
            copies += 1;
        }
    }
    Ok(copies)
}

/// A step's own repair has been tried in its route, and a person's no holds for a copy too.
fn is_wanted(store: &Store, route_id: i64, change: &Change) -> Result<bool> {
    let control = |change: &Change| {
        let print = change.after.as_ref().and_then(Step::fingerprint)?;
        Some((print.role.clone(), print.words().to_owned()))
    };
    let is_its_own = |repair: &Repair| {
        repair.change.before.id == change.before.id && repair.shared_from.is_none()
    };
    let rejected = store.rejected_repairs(route_id, change.before.id)?;
    Ok(!store.pending_repairs(route_id)?.iter().any(is_its_own)
        && rejected
            .iter()
            .all(|repair| control(&repair.change) != control(change)))
}
