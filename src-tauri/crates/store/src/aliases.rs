//! Other wordings of a route's task, each confirmed by someone.

use waymark_api::RouteSummary;
use waymark_route::task_key;

use crate::columns::Queries;
use crate::lookup::{saved, saved_for, summary};
use crate::routes::key_of;
use crate::{Result, Store, StoreError};

impl Store {
    /// From now on the wording names the route on its site. If it was another route's alias, it moves.
    pub fn add_alias(&self, route_id: i64, wording: &str) -> Result<()> {
        let key = key_of(wording)?;
        self.write(|db| {
            let route = saved(db, route_id)?;
            match saved_for(db, &route.site, wording)? {
                Some(owner) if owner.id == route_id => return Ok(()),
                Some(owner) if task_key(&owner.task) == key => {
                    return Err(StoreError::Conflict(format!(
                        "{wording:?} is the task of the route {}, so it cannot mean {}. Word it differently.",
                        owner.name, route.name
                    )));
                }
                _ => {}
            }
            let elsewhere =
                "DELETE FROM aliases WHERE task_key = ? AND route_id IN (SELECT id FROM routes WHERE site = ?)";
            db.run(elsewhere, (&key, &route.site))?;
            db.run("INSERT INTO aliases VALUES (?, ?, ?)", (&key, route_id, wording.trim())).map(drop)
        })
    }

    pub fn remove_alias(&self, route_id: i64, wording: &str) -> Result<RouteSummary> {
        self.write(|db| {
            let removed =
                db.run("DELETE FROM aliases WHERE route_id = ? AND task_key = ?", (route_id, task_key(wording)))?;
            let route = summary(db, route_id)?;
            if removed == 0 {
                let name = route.name;
                return Err(StoreError::NotFound(format!(
                    "{name} has no alias {wording:?}. `waymark show {name}` lists those that it has."
                )));
            }
            Ok(route)
        })
    }
}
