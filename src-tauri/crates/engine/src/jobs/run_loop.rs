//! `each`, `if` and `end` in a run. A loop goes by its rows' keys, and looks at its list anew for each.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;
use waymark_api::{Inputs, StepState, Values};
use waymark_route::flow::end_of;
use waymark_route::rows::{
    Row, Turn, are_pages_of_one_list, is_reference, keeps_filter, version_of,
};
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Action, Step};

use super::Desk;
use super::job::Job;
use super::run::Run;
use super::scope::scope_of;
use super::trail::changes_data;
use crate::driver::{
    Driver, Failure, Outcome, Pages, Progress, Sought, Trouble, Vault, limit_reached,
};

#[derive(Default)]
pub struct Loop {
    step_id: u32,
    name: String,
    /// Under which finished rows are remembered, for a loop that takes only new ones.
    scope: Option<String>,
    earlier: HashSet<String>,
    /// By key: the row as it was, and the address of its page.
    done: HashMap<String, (Row, String)>,
    results: Vec<Value>,
    /// The run's values from before the loop. `Run::values` are the current row's meanwhile.
    outer: Values,
    inputs: Inputs,
    /// The keys of finished rows that now say something else, and so may be new rows.
    changed: BTreeSet<String>,
    pub(super) sought: Option<Sought>,
    current: Option<(String, Row, String)>,
    first_address: Option<String>,
    has_numbered_pages: bool,
    /// How many rows were done when the list was last at its first page.
    done_before_pass: usize,
    was_repeatable: bool,
}

pub fn key_of(text: &str) -> String {
    text.to_lowercase()
}

impl Loop {
    /// The first row that is still to do. One whose key does not name it alone cannot be done safely.
    fn pick<'a>(
        &mut self,
        sought: &Sought,
        rows: &'a [Row],
        at: usize,
        address: &str,
        writes: bool,
        vault: &Vault,
    ) -> Outcome<Option<&'a Row>> {
        let mut counts = HashMap::new();
        rows.iter()
            .for_each(|row| *counts.entry(key_of(&row[at])).or_insert(0) += 1);
        for row in rows
            .iter()
            .filter(|row| sought.listing.wants(&sought.shape, row))
        {
            let key = key_of(&row[at]);
            let is_shared = match self.done.get(&key) {
                Some((was, page)) => !writes && was != row && page != address,
                None => counts[&key] > 1,
            };
            if is_shared || key.is_empty() {
                let (text, column) = (quote(&clip(&row[at], 60)), quote(&sought.shape.columns[at]));
                let what = if is_shared {
                    format!("two rows have {text}")
                } else {
                    "a row has nothing".into()
                };
                return Err(Failure::new(
                    Trouble::Absent,
                    format!("{what} under {column}. Give the loop another key, with by \"Column\""),
                ));
            }
            if self.earlier.contains(&key_of(&vault.disguise(&row[at]))) {
                self.changed.extend(
                    (!is_reference(&row[at]) && !self.earlier.contains(&version_of(row)))
                        .then(|| row[at].clone()),
                );
            } else if !self.done.contains_key(&key) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Brings the next row into the page. The text is what the run's reader has to know at the list's end.
    async fn seek(
        &mut self,
        driver: &mut Driver,
        sought: &Sought,
        writes: bool,
        progress: &Progress,
    ) -> Outcome<Result<(usize, Row, String), Option<String>>> {
        let unmet = |problem: String| Failure::new(Trouble::Unmet, problem);
        let key = sought
            .shape
            .place_of(sought.listing.key.as_deref().unwrap_or_default())
            .map_err(unmet)?;
        let mut shown = driver
            .await_list(sought, self.first_address.is_none(), progress)
            .await?;
        let first = self
            .first_address
            .get_or_insert_with(|| driver.window.address())
            .clone();
        let mut pages = Pages::default();
        loop {
            let address = driver.window.address();
            if !keeps_filter(&first, &address) {
                return Err(unmet(format!(
                    "the list has lost its filter: it was at {}, and is at {}",
                    clip(&first, 120),
                    clip(&address, 120)
                )));
            }
            if let Some(row) =
                self.pick(sought, &shown.rows, key, &address, writes, &driver.vault)?
            {
                let is_full = self.done.len() == sought.listing.limit();
                return Ok(if is_full {
                    Err(Some(limit_reached(self.done.len())))
                } else {
                    Ok((key, row.clone(), shown.language))
                });
            }
            shown = match pages.next(driver, sought, &shown, progress).await? {
                Some((next, turn)) => {
                    self.has_numbered_pages |= turn == Turn::Click
                        && are_pages_of_one_list(&first, &driver.window.address());
                    next
                }
                // A row may have moved up into a page that had been read.
                None if self.has_numbered_pages && self.done.len() > self.done_before_pass => {
                    (self.done_before_pass, pages) = (self.done.len(), Pages::default());
                    driver.open_page(&first, progress).await?;
                    driver.await_list(sought, true, progress).await?
                }
                None => return Ok(Err(driver.pages_left_out(sought, &shown).await?)),
            };
        }
    }
}

impl Run {
    pub(super) async fn steer(
        &mut self,
        desk: &Desk,
        job: &Job,
        step: &Step,
        progress: &Progress,
    ) -> Outcome<()> {
        match &step.action {
            // The run then comes to the same place again, and opens the loop.
            Action::Each { .. } if step.sketch.is_some() => {
                self.learn_sketch(desk, step, progress).await.map(drop)
            }
            Action::Each { name, only_new, .. } => {
                if self.loops.last().is_none_or(|open| open.step_id != step.id) {
                    self.open_loop(desk, step.id, name, *only_new)?;
                }
                self.next_row(desk, job, step, progress).await
            }
            Action::If { .. } => {
                let is_met = progress.bound(self.driver.meets(step, progress)).await?;
                let end = end_of(&self.route.steps, self.at);
                self.advance(desk, job, step, None, StepState::Passed, progress)
                    .await;
                while !is_met && self.at <= end {
                    self.report(
                        desk,
                        StepState::Skipped,
                        &job.begin_step(desk.shared.settings.step_timeout()),
                        None,
                    );
                    self.at += 1;
                }
                Ok(())
            }
            Action::Call { .. } => self.call(desk, job, step).await,
            _ => self.close_block(desk, progress),
        }
    }

    fn open_loop(&mut self, desk: &Desk, step_id: u32, name: &str, only_new: bool) -> Outcome<()> {
        let mut open = match self.interrupted.take_if(|open| open.step_id == step_id) {
            Some(open) => Loop {
                first_address: None,
                current: None,
                ..open
            },
            None => {
                let scope = only_new
                    .then(|| scope_of(&self.route, self.at, &self.driver, &self.key.profile));
                let earlier = scope
                    .as_ref()
                    .map(|scope| desk.shared.store.done_rows(self.saved.id, scope))
                    .transpose()?;
                Loop {
                    step_id,
                    name: name.into(),
                    scope,
                    earlier: earlier.unwrap_or_default(),
                    ..Loop::default()
                }
            }
        };
        (open.outer, open.was_repeatable) = (std::mem::take(&mut self.values), self.is_repeatable);
        open.inputs = self.driver.inputs.clone();
        self.loops.push(open);
        Ok(())
    }

    async fn next_row(
        &mut self,
        desk: &Desk,
        job: &Job,
        step: &Step,
        progress: &Progress,
    ) -> Outcome<()> {
        let end = end_of(&self.route.steps, self.at);
        let writes = self.route.steps[self.at..=end]
            .iter()
            .any(|step| changes_data(step) || matches!(step.action, Action::Call { .. }));
        let (Some(open), driver) = (self.loops.last_mut(), &mut self.driver) else {
            return Ok(());
        };
        // What was read for one row must not stand in for what another lacks.
        driver.return_to(&open.inputs);
        let sought = match open.sought.take() {
            Some(sought) => sought,
            None => progress.bound(driver.seek(step, progress)).await?,
        };
        match progress
            .bound(open.seek(driver, &sought, writes, progress))
            .await?
        {
            Ok((key, row, language)) => {
                let record = sought.listing.record(&sought.shape, &row, &language);
                self.values = record.map_err(|problem| Failure::new(Trouble::Unmet, problem))?;
                progress.log(format!(
                    "row {}: {}",
                    open.done.len() + 1,
                    quote(&clip(&row[key], 80))
                ));
                driver.enter_row(&open.name, &row[key]);
                (open.current, open.sought) = (
                    Some((row[key].clone(), row, driver.window.address())),
                    Some(sought),
                );
                self.advance(desk, job, step, None, StepState::Passed, progress)
                    .await;
            }
            Err(remark) => {
                progress.log(format!("rows done: {}", open.done.len()));
                let changed = open.changed.first().map(|key| {
                    format!("left out as done before, though they have changed since: {} rows, such as {}. If they are new, give the loop another key", open.changed.len(), quote(&clip(key, 60)))
                });
                self.remarks.extend(
                    remark
                        .into_iter()
                        .chain(changed)
                        .map(|remark| format!("{}: {remark}", open.name)),
                );
                // To begin again would lose their results, or do them twice.
                self.is_repeatable &= open.done.is_empty();
                self.report(desk, StepState::Passed, progress, None);
                self.values = self.loops.pop().map(Loop::into_values).unwrap_or_default();
                self.at = end + 1;
            }
        }
        self.way_back = None;
        Ok(())
    }

    fn close_block(&mut self, desk: &Desk, progress: &Progress) -> Outcome<()> {
        self.report(desk, StepState::Passed, progress, None);
        let (steps, is_outermost) = (&self.route.steps, self.loops.len() == 1);
        let start = waymark_route::flow::open_blocks(&steps[..self.at]).pop();
        let (Some(start), Some(open)) = (
            start,
            self.loops
                .last_mut()
                .filter(|open| start.is_some_and(|at| steps[at].id == open.step_id)),
        ) else {
            self.at += 1;
            return Ok(());
        };
        if let Some((key, row, address)) = open.current.take() {
            open.results.push(std::mem::take(&mut self.values).into());
            let version = version_of(&row);
            open.done.insert(key_of(&key), (row, address));
            if let Some(scope) = open.scope.as_ref().filter(|_| !self.request.manner.dry_run) {
                desk.shared
                    .store
                    .add_done_row(self.saved.id, scope, &version, false)?;
                let has_risk = steps[start..self.at].iter().any(|step| step.risky);
                desk.shared.store.add_done_row(
                    self.saved.id,
                    scope,
                    &key_of(&self.driver.vault.disguise(&key)),
                    has_risk,
                )?;
                // No later run does this row, so its steps are no longer in doubt.
                for at in (start..self.at)
                    .filter(|at| is_outermost && (steps[*at].risky || steps[*at].action.steers()))
                {
                    desk.shared.store.clear_risky(self.id, at as u32 + 1)?;
                }
            }
        }
        if is_outermost {
            self.is_repeatable = open.was_repeatable;
        }
        self.at = start;
        Ok(())
    }

    /// Whether the current step has been done for an earlier row, which a later run would do again.
    pub(super) fn is_repeating(&self) -> bool {
        self.loops
            .iter()
            .enumerate()
            .any(|(depth, open)| !open.done.is_empty() && (open.scope.is_none() || depth > 0))
    }

    pub(super) fn rows_done(&self) -> usize {
        self.loops
            .iter()
            .chain(&self.interrupted)
            .map(|open| open.done.len())
            .sum()
    }

    /// With the rows that open loops have finished, which no later run may return.
    pub(super) fn values_so_far(&self) -> Values {
        let with_results = |open: &Loop| Loop {
            name: open.name.clone(),
            outer: open.outer.clone(),
            results: open.results.clone(),
            ..Loop::default()
        };
        self.loops
            .first()
            .or(self.interrupted.as_ref())
            .map_or_else(
                || self.values.clone(),
                |open| with_results(open).into_values(),
            )
    }

    /// The rows that it is at, for a reply.
    pub(super) fn rows_in_words(&self) -> String {
        let rows = self.loops.iter().filter_map(|open| {
            Some(format!(
                ", at {} {}",
                open.name,
                quote(&clip(&open.current.as_ref()?.0, 60))
            ))
        });
        rows.collect()
    }

    /// Leaves the loops to begin the route again. The outermost keeps the rows that it has done.
    pub(super) fn interrupt_loops(&mut self) {
        self.driver.return_to(&self.given);
        self.interrupted = self.loops.drain(..).next().or(self.interrupted.take());
    }
}

impl Loop {
    fn into_values(mut self) -> Values {
        self.outer.insert(self.name, self.results.into());
        self.outer
    }
}
