//! Does the lines of one call, and adds those that worked to the draft.

use std::sync::atomic::{AtomicBool, Ordering};

use waymark_api::{Event, Status, StepOutcome, StepState};
use waymark_route::ledger::{Category, Confidence};
use waymark_route::syntax::{Instruction, Line, Look, Pick, quote};
use waymark_route::words::count;
use waymark_route::{Action, MOST_STEPS, Step};

use super::{Learning, missing_input};
use crate::driver::{Driver, Failure, Learned, Lesson, Outcome, Progress, Trouble};
use crate::jobs::job::Job;
use crate::jobs::reply::Draft;
use crate::jobs::request::Request;
use crate::jobs::trail::changes_data;
use crate::jobs::{Desk, notes, values};
use waymark_route::typed::text_of;

impl Learning {
    /// What can be told to be wrong before anything is done.
    fn check_lines(&self, lines: &[(usize, Line)]) -> Option<String> {
        let mut room = MOST_STEPS.saturating_sub(self.trail.steps.len());
        let problem = lines.iter().find_map(|(number, line)| {
            let problem = match line {
                Line::Insert(_) | Line::Drop => {
                    Some("insert and drop repair a broken run. While learning, use undo".into())
                }
                Line::Do(_) if room == 0 => Some(format!(
                    "a route takes at most {MOST_STEPS} steps. Split the job"
                )),
                Line::Do(instruction) => {
                    room -= 1;
                    check_instruction(&self.driver, instruction)
                }
                _ => None,
            };
            problem.map(|problem| format!("line {number}: {problem}"))
        });
        problem.or_else(|| {
            missing_input(
                lines,
                self.driver.inputs.keys().chain(&self.unvalued_names()),
            )
        })
    }

    /// Returns the reply so far, and whether the page may have changed since it was last shown.
    pub(super) async fn do_lines(
        &mut self,
        desk: &Desk,
        job: &Job,
        request: &Request,
    ) -> (Draft, bool) {
        if let Some(problem) = self.check_lines(&request.lines) {
            return (Draft::new(Status::Error, &problem), false);
        }
        let (mut draft, mut acted, last_id) =
            (Draft::new(Status::Ok, ""), false, self.trail.last_id);
        for (at, (number, line)) in request.lines.iter().enumerate() {
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            let outcome = match line {
                Line::Do(instruction) => {
                    let next = request.lines.get(at + 1).map(|(_, line)| line);
                    let may_fail = matches!(next, Some(Line::Do(next)) if next.action.asserts());
                    let lesson = Lesson {
                        id: self.trail.last_id + 1,
                        is_last: next.is_none() && request.save,
                        may_fail,
                        ..Lesson::default()
                    };
                    let learned = match &instruction.action {
                        Action::Call { .. } if !self.is_only_writing() => {
                            progress.set_sent(true);
                            async {
                                let mut learned = self.write_down(instruction, lesson.id)?;
                                self.call(desk, job, request, &mut learned, &mut draft)
                                    .await
                                    .map(|()| learned)
                            }
                            .await
                        }
                        action if action.observes() => {
                            progress
                                .bound(self.learn(desk, job, instruction, lesson, &progress))
                                .await
                        }
                        _ => self.learn(desk, job, instruction, lesson, &progress).await,
                    };
                    acted |= progress.was_sent();
                    learned.map(|learned| {
                        self.keep(desk, job, learned, &progress, *number, &mut draft)
                    })
                }
                Line::Input(input) => self.declare(input),
                Line::Undo => self.undo().map(|said| draft.say(said)),
                Line::Return(name) => {
                    acted = true;
                    self.return_to(desk, job, name)
                        .await
                        .map(|said| draft.say(said))
                }
                _ => {
                    acted &= *line != Line::Look(Look::Page);
                    progress
                        .bound(self.reader(desk).do_line(&job.key.site, line))
                        .await
                        .map(|shown| draft.say(shown))
                }
            };
            if let Err(failure) = outcome {
                if let Line::Do(instruction) = line {
                    notes::failed(
                        &mut self.ledger,
                        &self.driver,
                        &self.driver.in_words(instruction),
                        &failure,
                    );
                }
                let moved = self.trail.last_id != last_id || progress.was_sent();
                self.explain(desk, &mut draft, failure, *number, moved, at > 0)
                    .await;
                break;
            }
        }
        (draft, acted)
    }

    async fn learn(
        &mut self,
        desk: &Desk,
        job: &Job,
        instruction: &Instruction,
        lesson: Lesson,
        progress: &Progress,
    ) -> Outcome<Learned> {
        if instruction.action == Action::End {
            let mut learned = self.write_down(instruction, lesson.id)?;
            return self
                .close_block(&mut learned, progress)
                .await
                .map(|()| learned);
        }
        if self.is_only_writing() {
            return self.write_down(instruction, lesson.id);
        }
        if let Some(problem) = missing_input(
            &[(1, Line::Do(instruction.clone()))],
            self.driver.inputs.keys(),
        ) {
            return Err(Failure::new(
                Trouble::Usage,
                problem.trim_start_matches("line 1: "),
            ));
        }
        notes::arrive(&mut self.ledger, &self.driver);
        if let Some(query) = instruction
            .target
            .as_ref()
            .filter(|_| !instruction.action.observes() && self.ledger.has_dead_end_here())
            && let Ok(Some(name)) = progress
                .bound(notes::control_named(&self.driver, query))
                .await
            && let Some(warning) = self.ledger.take_objection(&name)
        {
            return Err(Failure::new(
                Trouble::Usage,
                format!(
                    "{} is a known dead end: {warning}. Send the line again to try it anyway",
                    quote(&name)
                ),
            ));
        }
        self.trail.in_doubt = Some(self.driver.vault.mask(&self.driver.in_words(instruction)));
        let (marked, is_marked) = (
            notes::snapshot(&self.ledger, Some(&self.trail), &self.driver),
            AtomicBool::new(false),
        );
        let line = self.trail.in_doubt.take();
        let mark = |step: &Step| {
            is_marked.store(step.risky, Ordering::Relaxed);
            if step.risky {
                Ok(notes::put(&desk.shared, &job.key, &marked)?)
            } else {
                Ok(())
            }
        };
        let learned = progress
            .bound(self.driver.learn(instruction, lesson, &mark, progress))
            .await;
        self.trail.in_doubt = line.filter(|_| {
            learned.is_err() && progress.was_sent() && is_marked.load(Ordering::Relaxed)
        });
        let mut learned = learned?;
        if instruction.action.opens_block() {
            self.open_block(job, &mut learned, progress).await?;
        }
        Ok(learned)
    }

    async fn explain(
        &mut self,
        desk: &Desk,
        draft: &mut Draft,
        failure: Failure,
        number: usize,
        moved: bool,
        follows_others: bool,
    ) {
        // `error` promises that nothing was done.
        draft.status = if failure.trouble == Trouble::Usage && moved {
            Status::Broken
        } else {
            failure.trouble.into()
        };
        let earlier = if follows_others {
            " The lines before it were done."
        } else {
            ""
        };
        draft.headline = format!(
            "line {number}: {}.{earlier}{} The draft keeps its {}",
            failure.sentence(),
            self.trail.doubt(),
            count(self.trail.steps.len(), "step")
        );
        if !failure.nearest.is_empty() || failure.trouble == Trouble::Missing && !moved {
            draft.say(self.reader(desk).nearest(&failure.nearest).await);
        }
    }

    fn keep(
        &mut self,
        desk: &Desk,
        job: &Job,
        learned: Learned,
        progress: &Progress,
        number: usize,
        draft: &mut Draft,
    ) {
        learned
            .remarks
            .iter()
            .for_each(|remark| draft.say(format!("line {number}: {remark}")));
        let (step, value) = (learned.step.clone(), learned.value.clone());
        if let Some(value) = value.clone() {
            values::keep(&mut draft.values, &mut self.driver, &step.action, value);
        }
        self.add(learned);
        let outcome = StepOutcome {
            step_id: step.id,
            number: self.trail.steps.len() as u32,
            intent: step.intent.clone(),
            state: StepState::Passed,
            took_ms: progress.elapsed().as_millis() as u64,
            log: Vec::new(),
            expected: None,
            seen: None,
            picture: None,
        };
        desk.shared.emit(Event::Step {
            run: None,
            task: self.task.clone(),
            of: 0,
            outcome,
        });
        notes::passed(
            &mut self.ledger,
            &self.driver,
            &step,
            value
                .filter(|value| !value.is_array())
                .as_ref()
                .map(text_of)
                .as_deref(),
        );
        if let Some(detour) = self.trail.take_detour() {
            self.ledger.set_step(self.trail.steps.len());
            self.warn_of(&detour, "was opened and left again", false);
            draft.say(format!(
                "line {number}: that detour is left out of the route"
            ));
        }
        // What has changed data must be on record even if the engine ends before the call does.
        if changes_data(&step) {
            self.remember(desk, job);
        }
    }

    pub(super) fn warn_of(&mut self, step: &Step, warning: &str, is_dead_end: bool) {
        if let Some(print) = step.fingerprint().filter(|_| !self.ledger.is_full()) {
            self.ledger
                .add(
                    Category::Warning,
                    Confidence::Seen,
                    warning,
                    Some(print.words()),
                )
                .is_dead_end = is_dead_end;
        }
    }

    pub fn add(&mut self, learned: Learned) {
        let was_done = !self.is_only_writing();
        let (trail, id) = (&mut self.trail, learned.step.id);
        trail
            .steps
            .iter_mut()
            .filter(|step| learned.changed_fields_of.contains(&step.id))
            .for_each(|step| step.pace.transient = true);
        trail.doubts.extend(
            learned
                .doubt
                .map(|doubt| (id, self.driver.vault.mask(&doubt))),
        );
        trail
            .addresses
            .extend(was_done.then(|| (id, self.driver.vault.mask(&self.driver.window.address()))));
        trail.steps.push(learned.step);
        trail.last_id = trail.last_id.max(id);
        self.pictures
            .extend(learned.picture.map(|picture| (id, picture)));
        self.ledger.set_step(trail.steps.len());
        self.follow_open_rows();
    }

    pub fn undo(&mut self) -> Outcome<String> {
        let step = self
            .trail
            .steps
            .pop()
            .ok_or_else(|| Failure::new(Trouble::Usage, "there is no step to undo"))?;
        self.driver.forget_typed(step.id);
        if let Action::Each { name, .. } = &step.action {
            self.driver.unbind(name);
        }
        self.follow_open_rows();
        self.ledger.set_step(self.trail.steps.len());
        Ok(format!(
            "undone: {}. The page stays as it is",
            quote(&step.intent)
        ))
    }
}

impl Driver {
    /// A line as the Ledger keeps it: with names for refs, and without what it would type.
    pub(in crate::jobs) fn in_words(&self, instruction: &Instruction) -> String {
        let mut instruction = instruction.clone();
        if let Some(query) = &mut instruction.target
            && let Pick::Ref(number) = query.pick
            && let Some(pick) = self.viewer.refs.pick(number)
        {
            query.pick = pick.clone();
        }
        if let Action::Fill { text } = &mut instruction.action {
            *text = "…".into();
        }
        Step::unseen(0, &instruction).line()
    }
}

/// What is wrong with a step that can be told without the page.
pub fn check_instruction(driver: &Driver, instruction: &Instruction) -> Option<String> {
    let mut picks = instruction
        .target
        .iter()
        .chain(&instruction.destination)
        .flat_map(|query| query.picks());
    if let Some(Pick::Ref(number)) = picks.find(
        |pick| matches!(pick, Pick::Ref(number) if driver.viewer.refs.element(*number).is_none()),
    ) {
        return Some(format!(
            "there is no e{number} in this job's views. Send look, and use a ref from that view"
        ));
    }
    let Action::Upload { path } = &instruction.action else {
        return None;
    };
    // Its input may be read by an earlier line.
    if waymark_route::template::with_inputs(path, &driver.inputs).contains("{{") {
        return None;
    }
    driver
        .file_to_upload(&waymark_route::template::with_inputs(path, &driver.inputs))
        .err()
        .map(|failure| failure.cause)
}
