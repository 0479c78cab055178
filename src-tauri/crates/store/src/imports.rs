//! Routes that come from files, and what their first run adds.

use waymark_api::Author;
use waymark_route::file::RouteFile;
use waymark_route::{Action, Policy, RepairKind, Route};

use crate::columns::{Json, Queries, Word};
use crate::lookup::take_step_id;
use crate::lookup::{saved, saved_for};
use crate::repair_rows::pending;
use crate::routes::{checked_name, forget_drift, insert, key_of};
use crate::{Result, SavedRoute, Store, versions};

impl Store {
    /// If its site and task have a route with other steps, this is that one's next version.
    pub fn save_imported(&self, file: &RouteFile) -> Result<SavedRoute> {
        let (site, name, mut route) = (
            versions::site(&file.route)?,
            checked_name(&file.name)?,
            file.route.clone(),
        );
        self.write(|db| {
            let known = saved_for(db, &site, &file.task)?;
            let id = known.as_ref().map_or_else(
                || insert(db, &name, &file.task, &site),
                |known| Ok(known.id),
            )?;
            if known.is_none_or(|known| known.retired || !known.route.does_the_same_as(&route)) {
                for step in &mut route.steps {
                    step.id = take_step_id(db, id)?;
                }
                forget_drift(db, id)?;
                versions::add(db, id, &route, Author::Person, "Imported")?;
            }
            // A file may make a route stricter, and never looser.
            if file.policy == Policy::Ask {
                db.run(
                    "UPDATE routes SET policy = ? WHERE id = ?",
                    (Word(Policy::Ask), id),
                )?;
            }
            // Nor may it take over a wording that runs another route.
            for alias in &file.aliases {
                if saved_for(db, &site, alias)?.is_none() {
                    db.run(
                        "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)",
                        (key_of(alias)?, id, alias.trim()),
                    )?;
                }
            }
            saved(db, id)
        })
    }

    /// Saves a version in which the steps that had never been done are as `run` has learned them.
    /// `began_with` is the route as the run found it, and what has been changed since stays. If nothing has, its other
    /// steps get the contracts that they have gained.
    pub fn save_first_run(
        &self,
        began_with: &SavedRoute,
        run: &Route,
        is_a_rehearsal: bool,
    ) -> Result<SavedRoute> {
        let route_id = began_with.id;
        self.write(|db| {
            let current = saved(db, route_id)?;
            let mut route = Route {
                background: run.background.clone(),
                ..current.route.clone()
            };
            // The run has used those repairs, and only a person makes one part of the route.
            let repaired: Vec<_> = pending(db, route_id)?
                .into_iter()
                .filter(|repair| repair.change.kind != RepairKind::Insert)
                .map(|repair| repair.change.before.id)
                .collect();
            for step in route.steps.iter_mut().filter(|step| {
                !repaired.contains(&step.id) && began_with.route.steps.contains(step)
            }) {
                let Some(learned) = run.steps.iter().find(|learned| learned.id == step.id) else {
                    continue;
                };
                if step.sketch.is_none() {
                    if current.version == began_with.version && learned.contract != step.contract {
                        (step.contract, step.check, step.pace) = (
                            learned.contract.clone(),
                            learned.check.clone(),
                            learned.pace,
                        );
                    }
                    continue;
                }
                // The text turned out to be a password, which no older version may keep.
                if matches!(learned.action, Action::Fill { .. }) && learned.action != step.action {
                    let sql = "UPDATE versions SET route = replace(route, ?, ?) WHERE route_id = ?";
                    db.run(sql, (Json(&step.action), Json(&learned.action), route_id))?;
                }
                step.clone_from(learned);
            }
            if route.steps == current.route.steps {
                return Ok(current);
            }
            if is_a_rehearsal && versions::complete_edit(db, &current, &route)? {
                return saved(db, route_id);
            }
            versions::add(
                db,
                route_id,
                &route,
                Author::Waymark,
                if current.route.steps.iter().any(|step| step.sketch.is_some()) {
                    "Checks learned on the first run"
                } else {
                    "Contracts learned on a clean run"
                },
            )
        })
    }
}
