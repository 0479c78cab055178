//! `input`, `each`, `if`, `end` and `call` while learning. A loop is learned on its first row, and a block that
//! does not apply today is only written down.

use waymark_api::{Inputs, Purpose, Values};
use waymark_route::flow::{check_loop, open_blocks};
use waymark_route::rows::keeps_filter;
use waymark_route::syntax::{Instruction, Line, quote};
use waymark_route::template::slots;
use waymark_route::words::{clip, holds_words, same_key};
use waymark_route::{Action, Input, Route, Step, Trouble};
use waymark_store::SavedRoute;

use super::state::Learning;
use crate::driver::{Learned, Pages};
use crate::failure::{Failure, Outcome};
use crate::jobs::called::{called_by, check_calls};
use crate::jobs::draft::LearnedRow;
use crate::jobs::reply::ReplyBuilder;
use crate::jobs::request::Request;
use crate::jobs::run::{NewRunner, check_doubt};
use crate::jobs::scope::scope_of;
use crate::jobs::values;
use crate::progress::Progress;

impl Learning {
    pub(in crate::jobs) fn declare(&mut self, input: &Input) -> Outcome<()> {
        let value = input
            .value(
                self.driver.inputs.get(&input.name).map(String::as_str),
                crate::today(),
            )
            .map_err(Failure::misuse)?;
        self.driver.inputs.insert(input.name.clone(), value);
        self.draft.declared.retain(|known| known.name != input.name);
        self.draft.declared.push(input.clone());
        Ok(())
    }

    /// The names that the lines may use without a value: in a block that is only written down, nothing is read.
    pub(super) fn unvalued_names(&self) -> Vec<String> {
        let written = self.draft.steps.iter().filter(|_| self.is_only_writing());
        written
            .flat_map(|step| step.action.binds())
            .map(String::from)
            .collect()
    }

    pub(super) fn is_only_writing(&self) -> bool {
        open_blocks(&self.draft.steps)
            .iter()
            .any(|at| self.draft.unentered.contains(&self.draft.steps[*at].id))
    }

    pub(super) fn write_down(&self, instruction: &Instruction, id: u32) -> Outcome<Learned> {
        let mut step = Step::unseen(id, instruction);
        step.validate().map_err(|problem| {
            Failure::misuse(format!(
                "this block does not apply now, so its steps are only written down, and {problem}"
            ))
        })?;
        let names_a_password = step
            .target
            .as_ref()
            .is_some_and(|target| holds_words(&target.query, "password"));
        if matches!(&step.action, Action::Fill { text } if names_a_password && slots(text).is_empty())
        {
            return Err(Failure::misuse(
                "a password cannot be written down. Write {{secret:password}}",
            ));
        }
        step.intent = instruction
            .intent
            .clone()
            .unwrap_or_else(|| step.default_intent());
        Ok(Learned::of(step))
    }

    /// Decides whether the block that has just been learned applies now.
    pub(super) async fn open_block(
        &mut self,
        learned: &mut Learned,
        progress: &Progress,
    ) -> Outcome<()> {
        let applies = match &learned.step.action {
            Action::Each { name, .. } if self.driver.inputs.contains_key(name) => {
                return Err(Failure::misuse(format!(
                    "{name} names an input or a value already. Give the loop another name"
                )));
            }
            Action::Each { .. } => self.enter_first_row(learned, progress).await?,
            _ => self.driver.meets(&learned.step, progress).await?,
        };
        self.draft.unentered.retain(|id| *id != learned.step.id);
        if !applies {
            self.draft.unentered.push(learned.step.id);
            learned.remarks.push(
                "that does not apply now, so the steps up to end are written down and not done"
                    .into(),
            );
        }
        Ok(())
    }

    async fn enter_first_row(
        &mut self,
        learned: &mut Learned,
        progress: &Progress,
    ) -> Outcome<bool> {
        let (step, driver) = (&learned.step, &mut self.driver);
        let Action::Each { name, only_new, .. } = &step.action else {
            return Ok(false);
        };
        let wanted = driver.wanted_list(step, progress).await?;
        let column = wanted.listing.key.clone().unwrap_or_default();
        let at = wanted.shape.place_of(&column).map_err(Failure::misuse)?;
        let (mut shown, mut pages) = (
            driver.first_page(&wanted, progress).await?,
            Pages::while_learning(),
        );
        let address = driver.window.address();
        let (key, version) = loop {
            if let Some(row) = shown
                .rows
                .iter()
                .find(|row| wanted.listing.wants(&wanted.shape, row))
            {
                driver
                    .row_cells
                    .extend(waymark_route::rows::named_cells(name, row));
                break (row[at].clone(), waymark_route::rows::version_of(row));
            }
            let Some((next, _)) = pages.next(driver, &wanted, &shown, progress).await? else {
                return Ok(false);
            };
            shown = next;
        };
        let others: Vec<_> = shown
            .rows
            .iter()
            .map(|row| driver.vault.disguise(&row[at]))
            .filter(|other| *other != driver.vault.disguise(&key))
            .collect();
        if key.is_empty() || others.len() + 1 < shown.rows.len() {
            return Err(Failure::misuse(format!(
                "{} does not tell the rows apart. Name another key, with by \"Column\"",
                quote(&column)
            )));
        }
        learned.remarks.push(format!(
            "the loop goes by {} and is at {}. Send the steps for that row, then end",
            quote(&column),
            quote(&clip(&key, 80))
        ));
        learned
            .remarks
            .extend(driver.pages_left_out(&wanted, &shown).await?);
        let mut route = self.draft.route();
        route.steps.push(step.clone());
        let scope = only_new
            .then(|| scope_of(&route, route.steps.len() - 1, driver, &self.job.key.profile));
        driver.enter_row(name, &key);
        self.draft.rows.insert(
            step.id,
            LearnedRow {
                key: driver.vault.disguise(&key),
                version,
                others,
                scope,
                address: driver.vault.mask(&address),
            },
        );
        Ok(true)
    }

    /// A loop is closed only if it would do right by the other rows too.
    pub(super) async fn close_block(
        &mut self,
        learned: &mut Learned,
        progress: &Progress,
    ) -> Outcome<()> {
        let start = open_blocks(&self.draft.steps)
            .pop()
            .ok_or_else(|| Failure::misuse("this end closes no each or if"))?;
        let (step, body) = (
            self.draft.steps[start].clone(),
            &self.draft.steps[start + 1..],
        );
        let Action::Each { name, .. } = &step.action else {
            return Ok(());
        };
        let row = self
            .draft
            .rows
            .get(&step.id)
            .cloned()
            .filter(|_| !self.is_only_writing());
        let is_anothers = |step: &&Step| {
            let (Some(print), Some(row)) =
                (step.fingerprint().filter(|_| !step.depends_on(name)), &row)
            else {
                return false;
            };
            let cells = print
                .records
                .iter()
                .flat_map(|record| &record.cells)
                .map(|cell| &cell.text);
            cells
                .chain([&print.name])
                .any(|text| row.others.iter().any(|other| same_key(other, text)))
        };
        if let (Some(stray), Some(row)) = (body.iter().find(is_anothers), &row) {
            return Err(Failure::misuse(format!(
                "{} is in another row than {}. Undo it, and use that row's control",
                quote(&stray.intent),
                quote(&row.key)
            )));
        }
        let mut body = body.to_vec();
        body.iter_mut().for_each(|step| step.bind_to_row(name));
        check_loop(name, &body).map_err(Failure::misuse)?;
        if let Some(row) = row {
            self.check_list_is_back(&step, &row, progress).await?;
            learned.remarks.push(match row.scope {
                Some(_) => "only that row was done; a run does the others, and not that one again".into(),
                None => "only that row was done; a run does every row, that one too if it is still listed. `each new` would leave it out".into(),
            });
        }
        self.draft.steps.splice(start + 1.., body);
        Ok(())
    }

    async fn check_list_is_back(
        &mut self,
        each: &Step,
        row: &LearnedRow,
        progress: &Progress,
    ) -> Outcome<()> {
        let wanted = self.driver.wanted_list(each, progress).await?;
        let shown =
            self.driver.await_list(&wanted, false, progress).await.map_err(|failure| match failure.trouble {
                Trouble::Missing => {
                    Failure::misuse("the loop has to end where its list is. Send back, or the step that returns to it, then end")
                }
                _ => failure,
            })?;
        let at = wanted
            .shape
            .place_of(wanted.listing.key.as_deref().unwrap_or_default())
            .map_err(Failure::misuse)?;
        let strangers = shown
            .rows
            .iter()
            .map(|shown| self.driver.vault.disguise(&shown[at]))
            .filter(|key| *key != row.key && !row.others.contains(key))
            .count();
        // One row may have moved up in the place of this one, and an earlier page has none that the loop wants.
        let is_another_list =
            strangers > 1 && (strangers < shown.rows.len() || !wanted.listing.more);
        if is_another_list || !keeps_filter(&row.address, &self.driver.window.address()) {
            return Err(Failure::misuse(
                "the list now shows other rows than when the loop began. Set its filter again, then send end",
            ));
        }
        Ok(())
    }

    /// Lets the keys of the open loops stand for their rows, and no others.
    pub(super) fn follow_open_rows(&mut self) {
        let open = open_blocks(&self.draft.steps);
        let loops = self
            .draft
            .steps
            .iter()
            .enumerate()
            .filter_map(|(at, step)| match &step.action {
                Action::Each { name, .. } => {
                    Some((open.contains(&at), name, self.draft.rows.get(&step.id)?))
                }
                _ => None,
            });
        for (is_open, name, row) in loops {
            if is_open {
                self.driver
                    .enter_row(name, &self.driver.vault.reveal(&row.key))
            } else {
                self.driver.unbind(name)
            }
        }
    }

    pub(super) async fn call(
        &mut self,
        request: &Request,
        learned: &mut Learned,
        answer: &mut ReplyBuilder,
    ) -> Outcome<()> {
        let (job, step) = (self.job.clone(), &mut learned.step);
        let store = &job.shared.store;
        let own = store
            .route_for(&job.key.site, &self.task)?
            .map(|saved| saved.id);
        step.risky |= check_calls(
            store,
            &Route {
                steps: vec![step.clone()],
                ..Route::default()
            },
            own.as_slice(),
        )
        .map_err(Failure::misuse)?;
        let (called, inputs) = called_by(store, step, &self.driver)?;
        let (returned, downloads) = self.run_within(request, called.clone(), inputs).await?;
        values::take_in(&mut answer.values, &mut self.driver, &returned, &downloads);
        if let Action::Call { route, returns, .. } = &mut step.action {
            *returns = called
                .route
                .returns()
                .into_iter()
                .map(String::from)
                .collect();
            *route = called.name;
        }
        Ok(())
    }

    /// Lets the site's own route sign in, if `start` has led to a sign-in page and the lines do not deal with that. True if it did.
    pub(super) async fn sign_in_first(&mut self, request: &Request, start: &str) -> Outcome<bool> {
        let route = self
            .job
            .shared
            .store
            .sign_in_route(&self.job.key.site)?
            .filter(|route| route.task != self.task);
        let types = request
            .lines
            .iter()
            .any(|(_, line)| matches!(line, Line::Do(line) if holds_words(&Step::unseen(0, line).line(), "password")));
        let Some(route) = route.filter(|_| {
            !types && request.purpose != Purpose::SignIn && self.driver.window.address() != start
        }) else {
            return Ok(false);
        };
        let progress = self.job.begin_step();
        if !progress
            .bound(async { Ok(self.driver.window.report().await?.asks_for_sign_in) })
            .await?
        {
            return Ok(false);
        }
        self.run_within(request, route, Inputs::new())
            .await
            .map(|_| true)
    }

    async fn run_within(
        &mut self,
        request: &Request,
        called: SavedRoute,
        inputs: Inputs,
    ) -> Outcome<(Values, Vec<String>)> {
        let request = request.within(called, inputs);
        check_doubt(&self.job.shared.store, &request, false).map_err(|failure| {
            let route = request
                .saved
                .as_ref()
                .map(|saved| saved.name.clone())
                .unwrap_or_default();
            let why = failure.sentence().trim_end_matches('.').into();
            Failure::new(
                Trouble::Doubt,
                waymark_route::Cause::CalledRouteFailed {
                    route,
                    status: "waiting",
                    why,
                },
            )
        })?;
        Box::pin(NewRunner::record(&self.job, request, false)?.run_within(&mut self.driver)).await
    }
}
