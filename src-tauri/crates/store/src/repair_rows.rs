//! Reads repairs and sets their state, within another method's transaction.

use rusqlite::{Connection, Row};
use waymark_api::{Repair, RepairState};
use waymark_route::RepairKind::Insert;
use waymark_route::{Change, Step};

use crate::columns::{Columns, Queries, Word};
use crate::lookup::saved;
use crate::{Result, StoreError, now};

pub(crate) const REPAIR: &str = "SELECT p.*, r.name, r.task, (
        SELECT json_group_array(json_object('id', o.id, 'route', its.name, 'step', o.number) ORDER BY o.id)
        FROM repairs o JOIN routes its ON its.id = o.route_id
        WHERE (o.id = p.shared_from OR o.shared_from = coalesce(p.shared_from, p.id))
            AND o.id != p.id AND o.state = 'pending' AND its.deleted_at IS NULL
    ) AS shared_with
    FROM repairs p JOIN routes r ON r.id = p.route_id WHERE r.deleted_at IS NULL";

pub(crate) fn get(db: &Connection, id: i64) -> Result<Repair> {
    db.one(&format!("{REPAIR} AND p.id = ?"), [id], read)?
        .ok_or_else(|| unknown(id))
}

pub(crate) fn unknown(id: i64) -> StoreError {
    StoreError::NotFound(format!(
        "There is no repair {id}. `waymark repairs` shows the pending ones."
    ))
}

pub(crate) fn pending(db: &Connection, route_id: i64) -> Result<Vec<Repair>> {
    db.all(
        &format!("{REPAIR} AND p.route_id = ? AND p.state = 'pending' ORDER BY p.id"),
        [route_id],
        read,
    )
}

pub(crate) fn read(row: &Row) -> rusqlite::Result<Repair> {
    let change: Change = row.json("change")?;
    Ok(Repair {
        id: row.get("id")?,
        route: row.get("name")?,
        task: row.get("task")?,
        step: row.get("number")?,
        state: row.word("state")?,
        before_line: change.before.line(),
        after_line: change.after.as_ref().map(Step::line),
        change,
        reason: row.get("reason")?,
        agrees: row.json("agrees")?,
        differs: row.json("differs")?,
        author: row.word("author")?,
        check_result: row.get("check_result")?,
        before_picture: row.get("before_picture")?,
        after_picture: row.get("after_picture")?,
        clean_runs: row.get("clean_runs")?,
        run: row.get("run_id")?,
        made_at: row.get("made_at")?,
        decided_at: row.get("decided_at")?,
        shared_from: row.get("shared_from")?,
        shared_with: row.json("shared_with")?,
    })
}

pub(crate) fn decide(db: &Connection, id: i64, state: RepairState) -> Result<()> {
    // A copy has nothing to speak for it but its source.
    if state != RepairState::Approved {
        let sql = "UPDATE repairs SET state = 'superseded', decided_at = ? WHERE shared_from = ? AND state = 'pending'";
        db.run(sql, (now(), id))?;
    }
    db.run(
        "UPDATE repairs SET state = ?, decided_at = ? WHERE id = ?",
        (Word(state), now(), id),
    )
    .map(drop)
}

pub(crate) fn supersede(
    db: &Connection,
    route_id: i64,
    mut outdated: impl FnMut(&Repair) -> bool,
) -> Result<()> {
    let pending = pending(db, route_id)?;
    pending
        .iter()
        .filter(|repair| outdated(repair))
        .try_for_each(|repair| decide(db, repair.id, RepairState::Superseded))
}

/// Supersedes the repairs whose step neither the route nor a pending insertion has.
pub(crate) fn supersede_orphans(db: &Connection, route_id: i64) -> Result<()> {
    let mut route = saved(db, route_id)?.route;
    supersede(db, route_id, |repair| match repair.change.kind {
        Insert => !repair.change.apply(&mut route),
        _ => route
            .steps
            .iter()
            .all(|step| step.id != repair.change.before.id),
    })
}
