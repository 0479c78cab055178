//! The rows of a route's open loops. A loop looks at its list anew for each row.

use serde_json::Value;
use waymark_api::{Inputs, Values};
use waymark_route::flow::end_of;
use waymark_route::rows::{
    Row, Turn, Walk, are_pages_of_one_list, keeps_filter, key_of, version_of,
};
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Action, Cause, Route, Stakes, Step, Trouble};
use waymark_store::{LoopRow, SavedRoute, Store};

use crate::driver::{Driver, Pages, WantedList, limit_reached};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

#[derive(Default)]
pub struct Loops {
    /// Outermost first.
    open: Vec<Loop>,
    /// The outermost, while the run makes its way back to it from the start.
    interrupted: Option<Loop>,
}

#[derive(Default)]
pub struct Loop {
    step_id: u32,
    name: String,
    /// The route, and the scope under which its rows are remembered, if it takes only new ones.
    remembered: Option<(i64, String)>,
    walk: Walk,
    results: Vec<Value>,
    /// The run's values and inputs from before the loop. The run's own are the current row's meanwhile.
    outer: Values,
    inputs: Inputs,
    list: Option<WantedList>,
    current: Option<CurrentRow>,
    first_address: Option<String>,
    has_numbered_pages: bool,
    /// How many rows were done when the list was last at its first page.
    done_before_pass: usize,
}

struct CurrentRow {
    key: String,
    /// The key without any secret in it.
    shown: String,
    row: Row,
    address: String,
}

pub enum NextRow {
    Row {
        key: String,
        record: Values,
    },
    /// With what the run's reader has to know.
    End {
        remarks: Vec<String>,
    },
}

impl Loop {
    /// For the `each` at this place.
    pub fn new(
        route: &Route,
        at: usize,
        remembered: Option<(i64, String)>,
        store: &Store,
    ) -> Outcome<Self> {
        let mut walk = Walk::default();
        let may_write = |step: &Step| {
            step.stakes() > Stakes::Reads || matches!(step.action, Action::Call { .. })
        };
        walk.writes = route.steps[at..=end_of(&route.steps, at)]
            .iter()
            .any(may_write);
        if let Some((route_id, scope)) = &remembered {
            walk.earlier = store.earlier_rows(*route_id, scope)?;
        }
        let (step_id, name) = (route.steps[at].id, route.steps[at].action.binds().concat());
        Ok(Self {
            step_id,
            name,
            remembered,
            walk,
            ..Self::default()
        })
    }

    pub fn scope(&self) -> Option<&str> {
        self.remembered.as_ref().map(|(_, scope)| scope.as_str())
    }

    /// Brings the next row into the page.
    pub async fn seek(
        &mut self,
        step: &Step,
        driver: &mut Driver,
        progress: &Progress,
    ) -> Outcome<NextRow> {
        // What was read for one row must not stand in for what another lacks.
        driver.return_to(&self.inputs);
        let list = match self.list.take() {
            Some(list) => list,
            None => driver.wanted_list(step, progress).await?,
        };
        let key = list
            .shape
            .place_of(list.listing.key.as_deref().unwrap_or_default())
            .map_err(Failure::misuse)?;
        let mut shown = match self.first_address {
            None => driver.first_page(&list, progress).await?,
            Some(_) => driver.await_list(&list, false, progress).await?,
        };
        let (first, mut pages) = (
            self.first_address
                .get_or_insert_with(|| driver.window.address())
                .clone(),
            Pages::default(),
        );
        let mut has_seen_the_top = false;
        let remark = loop {
            has_seen_the_top |= !shown.has_rows_above;
            let address = driver.window.address();
            if !keeps_filter(&first, &address) {
                return Err(Failure::unmet(Cause::LostFilter {
                    was: first,
                    is: address,
                }));
            }
            driver.note_rows(&list, &shown.rows);
            let picked = self.walk.pick(
                (&list.listing, &list.shape, key),
                &shown.rows,
                &address,
                |key| driver.vault.disguise(key),
            );
            match picked.map_err(|cause| Failure::new(Trouble::Absent, cause))? {
                Some(_) if self.walk.rows_done() == list.listing.limit() => {
                    break Some(limit_reached(list.listing.limit()));
                }
                Some(row) => {
                    let record = list.listing.record(&list.shape, row, &shown.language);
                    let record = record.map_err(|problem| {
                        Failure::unmet(Cause::NotOfItsType { row: None, problem })
                    })?;
                    let (key, row) = (row[key].clone(), row.clone());
                    progress.log(format!(
                        "row {}: {}",
                        self.walk.rows_done() + 1,
                        quote(&clip(&key, 80))
                    ));
                    driver.enter_row(&self.name, &key);
                    driver
                        .row_cells
                        .extend(waymark_route::rows::named_cells(&self.name, &row));
                    self.current = Some(CurrentRow {
                        shown: driver.vault.disguise(&key),
                        key: key.clone(),
                        row,
                        address,
                    });
                    self.list = Some(list);
                    return Ok(NextRow::Row { key, record });
                }
                None => {}
            }
            shown = match pages.next(driver, &list, &shown, progress).await? {
                Some((next, turn)) => {
                    self.has_numbered_pages |= turn == Turn::Click
                        && are_pages_of_one_list(&first, &driver.window.address());
                    next
                }
                // A row may have moved up into a page that had been read.
                None if self.has_numbered_pages
                    && self.walk.rows_done() > self.done_before_pass =>
                {
                    (self.done_before_pass, pages) = (self.walk.rows_done(), Pages::default());
                    driver.open_page(&first, progress).await?;
                    driver.await_list(&list, true, progress).await?
                }
                // A step may have scrolled a virtual list past rows that were still to do.
                None if !has_seen_the_top && shown.has_rows_above => {
                    (has_seen_the_top, pages) = (true, Pages::default());
                    driver.at_its_top(&list, shown, progress).await?
                }
                None => break driver.pages_left_out(&list, &shown).await?,
            };
        };
        progress.log(format!("rows done: {}", self.walk.rows_done()));
        let changed = self.walk.changed.first().map(|key| {
            format!("left out as done before, though they have changed since: {} rows, such as {}. If they are new, give the loop another key", self.walk.changed.len(), quote(&clip(key, 60)))
        });
        Ok(NextRow::End {
            remarks: remark
                .into_iter()
                .chain(changed)
                .map(|remark| format!("{}: {remark}", self.name))
                .collect(),
        })
    }

    fn stored_row(&self) -> Option<LoopRow> {
        let ((route_id, scope), CurrentRow { shown, row, .. }) =
            (self.remembered.clone()?, self.current.as_ref()?);
        Some(LoopRow {
            route_id,
            scope,
            key: key_of(shown),
            shown: shown.clone(),
            version: version_of(row),
        })
    }

    /// The run's values, with the rows that it has finished.
    fn values(&self) -> Values {
        self.outer
            .clone()
            .into_iter()
            .chain([(self.name.clone(), self.results.clone().into())])
            .collect()
    }
}

impl Loops {
    /// Opens the loop, or takes it up again after the run has begun anew.
    pub fn enter(&mut self, new: Loop, values: &mut Values, inputs: &Inputs) {
        let open = self
            .interrupted
            .take_if(|open| open.step_id == new.step_id)
            .unwrap_or(new);
        let (outer, inputs) = (std::mem::take(values), inputs.clone());
        self.open.push(Loop {
            outer,
            inputs,
            first_address: None,
            current: None,
            ..open
        });
    }

    pub fn innermost(&mut self) -> Option<&mut Loop> {
        self.open.last_mut()
    }

    /// For a loop whose first row could not be reached. Returns the values from before it.
    pub fn back_out(&mut self) -> Values {
        let open = self.open.pop().unwrap_or_default();
        let outer = open.outer.clone();
        if open.walk.rows_done() > 0 {
            self.interrupted = Some(open);
        }
        outer
    }

    /// Returns the run's values.
    pub fn leave(&mut self) -> Values {
        self.open
            .pop()
            .map(|open| open.values())
            .unwrap_or_default()
    }

    /// Leaves them all, to begin the route again. The outermost keeps the rows that it has done.
    pub fn interrupt(&mut self) {
        self.interrupted = self.open.drain(..).next().or(self.interrupted.take());
    }

    /// Returns the row, if it is to be remembered.
    pub fn finish_row(&mut self, values: Values) -> Option<LoopRow> {
        let open = self.open.last_mut()?;
        let (
            stored,
            CurrentRow {
                key, row, address, ..
            },
        ) = (open.stored_row(), open.current.take()?);
        open.results.push(values.into());
        open.walk.finish(&key, row, address);
        stored
    }

    /// After a repair of its `each`.
    pub fn forget_list(&mut self) {
        self.open
            .last_mut()
            .into_iter()
            .for_each(|open| open.list = None);
    }

    pub fn stored_row(&self, depth: usize) -> Option<LoopRow> {
        self.open.get(depth)?.stored_row()
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// With the rows that open loops have finished, which no later run may return.
    pub fn values_so_far(&self) -> Option<Values> {
        self.open
            .first()
            .or(self.interrupted.as_ref())
            .map(Loop::values)
    }

    /// The rows that it is at, to follow a step's intent.
    pub fn in_words(&self) -> String {
        let row = |open: &Loop| {
            Some(format!(
                ", at {} {}",
                open.name,
                quote(&clip(&open.current.as_ref()?.shown, 60))
            ))
        };
        self.open.iter().filter_map(row).collect()
    }
}

/// Fails if the route has unknown rows: in this scope, or in any.
pub fn check_rows(
    store: &Store,
    saved: &SavedRoute,
    profile: &str,
    scope: Option<&str>,
) -> Outcome<()> {
    let rows = store.unknown_rows(saved.id, Some(profile))?.into_iter();
    let keys: Vec<_> = rows
        .filter(|row| scope.is_none_or(|scope| row.scope == scope))
        .map(|row| row.shown)
        .collect();
    if keys.is_empty() {
        Ok(())
    } else {
        Err(Failure::new(
            Trouble::Doubt,
            Cause::UnknownRows {
                route: saved.name.clone(),
                keys,
            },
        ))
    }
}
