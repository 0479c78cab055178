//! `input`, `each`, `if`, `end` and `call` while learning. A loop is learned on its first row, and a block that
//! does not apply today is only written down.

use waymark_api::{Inputs, Origin, Purpose, Status};
use waymark_route::flow::{check_loop, open_blocks};
use waymark_route::rows::keeps_filter;
use waymark_route::syntax::{Instruction, Line, quote};
use waymark_route::template::slots;
use waymark_route::words::{clip, holds_words, same_key};
use waymark_route::{Action, Input, Route, Step};
use waymark_store::SavedRoute;

use super::Learning;
use crate::driver::{Failure, Learned, Outcome, Pages, Progress, Trouble};
use crate::jobs::job::Job;
use crate::jobs::reply::Draft;
use crate::jobs::request::Request;
use crate::jobs::run::Run;
use crate::jobs::run_call::{called_by, check_calls};
use crate::jobs::scope::scope_of;
use crate::jobs::trail::LearnedRow;
use crate::jobs::{Desk, values};

fn misuse(problem: impl Into<String>) -> Failure {
    Failure::new(Trouble::Usage, problem)
}

impl Learning {
    pub(super) fn declare(&mut self, input: &Input) -> Outcome<()> {
        let value = input
            .value(
                self.driver.inputs.get(&input.name).map(String::as_str),
                crate::today(),
            )
            .map_err(misuse)?;
        self.driver.inputs.insert(input.name.clone(), value);
        self.trail.declared.retain(|known| known.name != input.name);
        self.trail.declared.push(input.clone());
        Ok(())
    }

    /// The names that the lines may use without a value: in a block that is only written down, nothing is read.
    pub(super) fn unvalued_names(&self) -> Vec<String> {
        let written = self.trail.steps.iter().filter(|_| self.is_only_writing());
        written
            .flat_map(|step| step.action.binds())
            .map(String::from)
            .collect()
    }

    pub(super) fn is_only_writing(&self) -> bool {
        open_blocks(&self.trail.steps)
            .iter()
            .any(|at| self.trail.unentered.contains(&self.trail.steps[*at].id))
    }

    pub(super) fn write_down(&self, instruction: &Instruction, id: u32) -> Outcome<Learned> {
        let mut step = Step::unseen(id, instruction);
        step.validate().map_err(|problem| {
            misuse(format!(
                "this block does not apply now, so its steps are only written down, and {problem}"
            ))
        })?;
        let names_a_password = step
            .target
            .as_ref()
            .is_some_and(|target| holds_words(&target.query, "password"));
        if matches!(&step.action, Action::Fill { text } if names_a_password && slots(text).is_empty())
        {
            return Err(misuse(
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
        job: &Job,
        learned: &mut Learned,
        progress: &Progress,
    ) -> Outcome<()> {
        let applies = match &learned.step.action {
            Action::Each { name, .. } if self.driver.inputs.contains_key(name) => {
                return Err(misuse(format!(
                    "{name} names an input or a value already. Give the loop another name"
                )));
            }
            Action::Each { .. } => self.enter_first_row(job, learned, progress).await?,
            _ => self.driver.meets(&learned.step, progress).await?,
        };
        self.trail.unentered.retain(|id| *id != learned.step.id);
        if !applies {
            self.trail.unentered.push(learned.step.id);
            learned.remarks.push(
                "that does not apply now, so the steps up to end are written down and not done"
                    .into(),
            );
        }
        Ok(())
    }

    async fn enter_first_row(
        &mut self,
        job: &Job,
        learned: &mut Learned,
        progress: &Progress,
    ) -> Outcome<bool> {
        let (step, driver) = (&learned.step, &mut self.driver);
        let Action::Each { name, only_new, .. } = &step.action else {
            return Ok(false);
        };
        let sought = driver.seek(step, progress).await?;
        let column = sought.listing.key.clone().unwrap_or_default();
        let at = sought.shape.place_of(&column).map_err(misuse)?;
        let (mut shown, mut pages) = (
            driver.await_list(&sought, true, progress).await?,
            Pages::default(),
        );
        let address = driver.window.address();
        let (key, version) = loop {
            if let Some(row) = shown
                .rows
                .iter()
                .find(|row| sought.listing.wants(&sought.shape, row))
            {
                break (row[at].clone(), waymark_route::rows::version_of(row));
            }
            let Some((next, _)) = pages.next(driver, &sought, &shown, progress).await? else {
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
            return Err(misuse(format!(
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
            .extend(driver.pages_left_out(&sought, &shown).await?);
        let route = self.trail.route_with(step);
        let scope =
            only_new.then(|| scope_of(&route, route.steps.len() - 1, driver, &job.key.profile));
        driver.enter_row(name, &key);
        self.trail.rows.insert(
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
        let start = open_blocks(&self.trail.steps)
            .pop()
            .ok_or_else(|| misuse("this end closes no each or if"))?;
        let (step, body) = (
            self.trail.steps[start].clone(),
            &self.trail.steps[start + 1..],
        );
        let Action::Each { name, .. } = &step.action else {
            return Ok(());
        };
        let row = self
            .trail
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
            return Err(misuse(format!(
                "{} is in another row than {}. Undo it, and use that row's control",
                quote(&stray.intent),
                quote(&row.key)
            )));
        }
        let mut body = body.to_vec();
        body.iter_mut().for_each(|step| step.bind_to_row(name));
        check_loop(name, &body).map_err(misuse)?;
        if let Some(row) = row {
            self.check_list_is_back(&step, &row, progress).await?;
            learned
                .remarks
                .push("only that row was done; a run does the others".into());
        }
        self.trail.steps.splice(start + 1.., body);
        Ok(())
    }

    async fn check_list_is_back(
        &mut self,
        each: &Step,
        row: &LearnedRow,
        progress: &Progress,
    ) -> Outcome<()> {
        let sought = self.driver.seek(each, progress).await?;
        let shown =
            self.driver.await_list(&sought, false, progress).await.map_err(|failure| match failure.trouble {
                Trouble::Missing => {
                    misuse("the loop has to end where its list is. Send back, or the step that returns to it, then end")
                }
                _ => failure,
            })?;
        let at = sought
            .shape
            .place_of(sought.listing.key.as_deref().unwrap_or_default())
            .map_err(misuse)?;
        let strangers = shown
            .rows
            .iter()
            .map(|shown| self.driver.vault.disguise(&shown[at]))
            .filter(|key| *key != row.key && !row.others.contains(key))
            .count();
        // One row may have moved up in the place of this one, and an earlier page has none that the loop wants.
        let is_another_list =
            strangers > 1 && (strangers < shown.rows.len() || !sought.listing.more);
        if is_another_list || !keeps_filter(&row.address, &self.driver.window.address()) {
            return Err(misuse(
                "the list now shows other rows than when the loop began. Set its filter again, then send end",
            ));
        }
        Ok(())
    }

    /// Lets the keys of the open loops stand for their rows, and no others.
    pub(super) fn follow_open_rows(&mut self) {
        let open = open_blocks(&self.trail.steps);
        let loops = self
            .trail
            .steps
            .iter()
            .enumerate()
            .filter_map(|(at, step)| match &step.action {
                Action::Each { name, .. } => {
                    Some((open.contains(&at), name, self.trail.rows.get(&step.id)?))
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
        desk: &Desk,
        job: &Job,
        request: &Request,
        learned: &mut Learned,
        draft: &mut Draft,
    ) -> Outcome<()> {
        let (store, step) = (&desk.shared.store, &mut learned.step);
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
        .map_err(misuse)?;
        let run = self
            .run_within(desk, job, request, called_by(desk, step, &self.driver)?)
            .await?;
        values::take_in(
            &mut draft.values,
            &mut self.driver,
            &run.values,
            &run.downloads,
        );
        if let Action::Call { route, returns, .. } = &mut step.action {
            *route = run.saved.name.clone();
            *returns = run
                .saved
                .route
                .returns()
                .into_iter()
                .map(String::from)
                .collect();
        }
        Ok(())
    }

    /// Lets the site's own route sign in, if `start` has led to a sign-in page and the lines do not deal with that. True if it did.
    pub(super) async fn sign_in_first(
        &mut self,
        desk: &Desk,
        job: &Job,
        request: &Request,
        start: &str,
    ) -> Outcome<bool> {
        let route = desk
            .shared
            .store
            .sign_in_route(&job.key.site)?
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
        let progress = job.begin_step(desk.shared.settings.step_timeout());
        if !progress
            .bound(async { Ok(self.driver.window.report().await?.asks_for_sign_in) })
            .await?
        {
            return Ok(false);
        }
        self.run_within(desk, job, request, (route, Inputs::new()))
            .await
            .map(|_| true)
    }

    async fn run_within(
        &mut self,
        desk: &Desk,
        job: &Job,
        request: &Request,
        called: (SavedRoute, Inputs),
    ) -> Outcome<Run> {
        let mut run = Run::within(desk, job, request, &self.driver, called)?;
        // The job's Ledger is the draft's.
        run.origin = Origin::Cli;
        let reply = Box::pin(run.start(desk, job)).await;
        self.driver.take_over_from(&run.driver);
        if reply.status != Status::Done {
            let trouble = match reply.status {
                Status::Waiting => Trouble::Setup,
                Status::Broken => Trouble::Unmet,
                _ => Trouble::Site,
            };
            let said = reply.text.lines().next().unwrap_or_default();
            return Err(Failure::new(
                trouble,
                format!(
                    "{} ended {said}. Run it by itself to deal with that",
                    run.outermost().saved.name
                ),
            ));
        }
        Ok(run)
    }
}

/// The first input that one of the lines needs, and that neither `known` nor an earlier line gives a value.
pub fn missing_input<'a>(
    lines: &[(usize, Line)],
    known: impl IntoIterator<Item = &'a String>,
) -> Option<String> {
    let mut known: Vec<String> = known.into_iter().cloned().collect();
    for (number, line) in lines {
        let (Line::Do(instruction) | Line::Insert(instruction)) = line else {
            continue;
        };
        let step = Step::unseen(0, instruction);
        if let Some(name) = step
            .input_names()
            .find(|name| !known.iter().any(|known| known == name))
        {
            return Some(format!(
                "line {number}: the input {name} has no value. Pass it in inputs"
            ));
        }
        // What a route returns shows once it has run.
        if matches!(step.action, Action::Call { .. }) {
            return None;
        }
        known.extend(step.action.binds().into_iter().map(String::from));
    }
    None
}
