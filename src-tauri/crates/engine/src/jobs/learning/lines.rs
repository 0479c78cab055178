//! Does the lines of one call, and adds those that worked to the draft.

use std::sync::atomic::{AtomicBool, Ordering};

use waymark_api::{Event, Status, StepOutcome, StepState};
use waymark_route::ledger::{Category, Confidence};
use waymark_route::syntax::{Instruction, Line, Look, quote};
use waymark_route::typed::text_of;
use waymark_route::words::count;
use waymark_route::{Action, MOST_STEPS, SignInSteps, Stakes, Step, Trouble};

use super::state::Learning;
use crate::driver::{Gate, Learned, Lesson, Sequel};
use crate::failure::{Failure, Outcome};
use crate::jobs::accounts::Account;
use crate::jobs::checks::{check_instruction, missing_input, no_value};
use crate::jobs::reply::{self, ReplyBuilder};
use crate::jobs::request::Request;
use crate::jobs::{ledger, values};
use crate::progress::Progress;

impl Learning {
    /// What can be told to be wrong before anything is done.
    fn check_lines(&self, lines: &[(usize, Line)]) -> Option<String> {
        let mut room = MOST_STEPS.saturating_sub(self.draft.steps.len());
        let problem = lines.iter().find_map(|(number, line)| {
            let problem = match line {
                Line::Insert(_) | Line::Drop | Line::Confirm => Some(
                    "insert, drop and confirm repair a broken run. While learning, use undo".into(),
                ),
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
    pub(in crate::jobs) async fn do_lines(&mut self, request: &Request) -> (ReplyBuilder, bool) {
        if let Some(problem) = self.check_lines(&request.lines) {
            return (ReplyBuilder::new(Status::Error, &problem), false);
        }
        let (mut answer, mut acted, last_id) =
            (ReplyBuilder::new(Status::Ok, ""), false, self.draft.last_id);
        for (at, (number, line)) in request.lines.iter().enumerate() {
            let progress = self.job.begin_step();
            let outcome = match line {
                Line::Do(instruction) => {
                    let next = request.lines.get(at + 1).map(|(_, line)| line);
                    let may_fail = matches!(next, Some(Line::Do(next)) if next.action.asserts());
                    let lesson = Lesson {
                        id: self.draft.last_id + 1,

                        sequel: Sequel {
                            is_last: next.is_none_or(|next| matches!(next, Line::Try(_)))
                                && request.save,
                            may_fail,
                        },
                        ..Lesson::default()
                    };
                    let learned = match &instruction.action {
                        Action::Call { .. } if !self.is_only_writing() => {
                            progress.set_sent(Some(Stakes::Writes));
                            async {
                                let mut learned = self.write_down(instruction, lesson.id)?;
                                self.call(request, &mut learned, &mut answer)
                                    .await
                                    .map(|()| learned)
                            }
                            .await
                        }
                        action if action.observes() => {
                            progress
                                .bound(self.learn(instruction, lesson, &progress))
                                .await
                        }
                        _ => self.learn(instruction, lesson, &progress).await,
                    };
                    acted |= progress.sent().is_some();
                    learned.map(|learned| self.keep(learned, &progress, *number, &mut answer))
                }
                Line::Input(input) => self.declare(input),
                Line::Browser(setup) => {
                    acted = true;
                    self.set_browser(setup).await
                }
                Line::Try(_) => Ok(()),
                Line::Undo => self.undo().map(|said| answer.say(said)),
                Line::Return(name) => {
                    acted = true;
                    self.return_to(name).await.map(|said| answer.say(said))
                }
                _ => {
                    acted &= *line != Line::Look(Look::Page);
                    progress
                        .bound(self.reader().do_line(line))
                        .await
                        .map(|shown| answer.say(shown))
                }
            };
            if let Err(failure) = outcome {
                if let Line::Do(instruction) = line {
                    ledger::failed(
                        &mut self.ledger,
                        &self.driver,
                        &self.driver.in_words(instruction),
                        &failure,
                    );
                }
                let moved = self.draft.last_id != last_id || progress.sent().is_some();
                self.explain(&mut answer, failure, *number, moved, at > 0)
                    .await;
                break;
            }
        }
        (answer, acted)
    }

    async fn learn(
        &mut self,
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
        if let Some(name) = Step::unseen(0, instruction)
            .input_names()
            .find(|name| !self.driver.inputs.contains_key(*name))
        {
            return Err(Failure::misuse(no_value(name)));
        }
        ledger::arrive(&mut self.ledger, &self.driver);
        if let Some(query) = instruction
            .target
            .as_ref()
            .filter(|_| !instruction.action.observes() && self.ledger.has_dead_end_here())
            && let Ok(Some(name)) = progress
                .bound(ledger::control_named(&self.driver, query))
                .await
            && let Some(warning) = self.ledger.take_objection(&name)
        {
            return Err(Failure::misuse(format!(
                "{} is a known dead end: {warning}. Send the line again to try it anyway",
                quote(&name)
            )));
        }
        self.draft.in_doubt = Some(self.driver.vault.mask(&self.driver.in_words(instruction)));
        let (marked, is_marked) = (
            ledger::snapshot(&self.ledger, Some(&self.draft), &self.driver),
            AtomicBool::new(false),
        );
        let line = self.draft.in_doubt.take();
        let job = &self.job;
        let gate = Gate::new(|step| {
            if step.stakes() == Stakes::Risky {
                is_marked.store(true, Ordering::Relaxed);
                ledger::put(&job.shared, &job.key, &marked)?;
            }
            Ok(step.stakes())
        });
        let learned = progress
            .bound(self.driver.learn(instruction, lesson, gate, progress))
            .await;
        self.draft.in_doubt = line.filter(|_| {
            learned.is_err() && progress.sent().is_some() && is_marked.load(Ordering::Relaxed)
        });
        let mut learned = learned?;
        if instruction.action.opens_block() {
            self.open_block(&mut learned, progress).await?;
        }
        Ok(learned)
    }

    async fn explain(
        &mut self,
        answer: &mut ReplyBuilder,
        failure: Failure,
        number: usize,
        moved: bool,
        follows_others: bool,
    ) {
        // `error` promises that nothing was done.
        answer.status = if failure.trouble == Trouble::Usage && moved {
            Status::Broken
        } else {
            failure.status()
        };
        let advice = Some(reply::advice(&failure))
            .filter(|advice| !advice.is_empty())
            .map(|advice| format!(" {advice}."))
            .unwrap_or_default();
        let earlier = if follows_others {
            " The lines before it were done."
        } else {
            ""
        };
        answer.headline = format!(
            "line {number}: {}.{advice}{earlier}{} The draft keeps its {}",
            failure.sentence(),
            self.draft.doubt(),
            count(self.draft.steps.len(), "step")
        );
        if !failure.nearest.is_empty() || failure.trouble == Trouble::Missing && !moved {
            answer.say(self.reader().nearest(&failure.nearest).await);
        }
    }

    fn keep(
        &mut self,
        learned: Learned,
        progress: &Progress,
        number: usize,
        answer: &mut ReplyBuilder,
    ) {
        learned
            .remarks
            .iter()
            .for_each(|remark| answer.say(format!("line {number}: {remark}")));
        let (step, value) = (learned.step.clone(), learned.value.clone());
        if let Some(value) = value.clone() {
            values::keep(&mut answer.values, &mut self.driver, &step.action, value);
        }
        self.add(learned);
        let outcome = StepOutcome {
            step_id: step.id,
            number: self.draft.steps.len() as u32,
            intent: step.intent.clone(),
            state: StepState::Passed,
            took_ms: progress.elapsed().as_millis() as u64,
            log: Vec::new(),
            expected: None,
            seen: None,
            needs_confirming: false,
            picture: None,
        };
        self.job.shared.emit(Event::Step {
            run: None,
            task: self.task.clone(),
            of: 0,
            outcome,
        });
        ledger::passed(
            &mut self.ledger,
            &self.driver,
            &step,
            value
                .filter(|value| !value.is_array())
                .as_ref()
                .map(text_of)
                .as_deref(),
        );
        if let Some(detour) = self.draft.take_detour() {
            self.ledger.set_step(self.draft.steps.len());
            self.warn_of(&detour, "was opened and left again", false);
            answer.say(format!(
                "line {number}: that detour is left out of the route"
            ));
        }
        // What has changed data must be on record even if the engine ends before the call does.
        if step.stakes() > Stakes::Reads {
            self.remember();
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
        let (draft, id) = (&mut self.draft, learned.step.id);
        draft
            .steps
            .iter_mut()
            .filter(|step| learned.changed_fields_of.contains(&step.id))
            .for_each(|step| step.pace.transient = true);
        draft.doubts.extend(
            learned
                .doubt
                .map(|doubt| (id, self.driver.vault.mask(&doubt))),
        );
        draft
            .addresses
            .extend(was_done.then(|| (id, self.driver.vault.mask(&self.driver.window.address()))));
        draft.steps.push(learned.step);
        draft.last_id = draft.last_id.max(id);
        self.pictures
            .extend(learned.picture.map(|picture| (id, picture)));
        self.ledger.set_step(draft.steps.len());
        self.follow_open_rows();
        let (job, sign_in) = (&self.job, SignInSteps::of(&self.draft.route(), false));
        let account = Account {
            store: &job.shared.store,
            site: &job.key.site,
            profile: &job.key.profile,
        };
        account.note_step(&self.draft.steps, sign_in, &self.driver);
    }

    pub fn undo(&mut self) -> Outcome<String> {
        let step = self
            .draft
            .steps
            .pop()
            .ok_or_else(|| Failure::misuse("there is no step to undo"))?;
        self.driver.forget_typed(step.id);
        if let Action::Each { name, .. } = &step.action {
            self.driver.unbind(name);
        }
        self.follow_open_rows();
        self.ledger.set_step(self.draft.steps.len());
        Ok(format!(
            "undone: {}. The page stays as it is",
            quote(&step.intent)
        ))
    }
}
