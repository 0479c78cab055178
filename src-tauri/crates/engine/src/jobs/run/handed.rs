//! What of a run has been handed on so far. One that is repaired or resumed ends more than once.

use std::collections::HashMap;

use waymark_api::{Reply, Status, Values};
use waymark_route::{Action, Route};

#[derive(Default)]
pub(super) struct Handed {
    /// How many rows of each table.
    rows: HashMap<String, usize>,
    pub has_told: bool,
}

impl Handed {
    /// The values that are new, if any are. An unfinished run has only the rows that no later run will do again.
    pub fn take_new(&mut self, route: &Route, reply: &Reply) -> Option<Values> {
        let is_remembered = |table: &str| {
            route.steps.iter().any(|step| matches!(&step.action, Action::Each { name, only_new: true, .. } if name == table))
        };
        let (mut values, is_done) = (reply.values.clone(), reply.status == Status::Done);
        let (mut has_tables, mut has_rows) = (false, false);
        values.retain(|name, value| is_done || !value.is_array() || is_remembered(name));
        for (name, rows) in values
            .iter_mut()
            .filter_map(|(name, value)| Some((name, value.as_array_mut()?)))
        {
            let handed = self
                .rows
                .insert(name.clone(), rows.len())
                .unwrap_or_default();
            rows.drain(..handed.min(rows.len()));
            (has_tables, has_rows) = (true, has_rows || !rows.is_empty());
        }
        (has_rows || is_done && !has_tables).then_some(values)
    }
}
