//! An agent's or a person's repair of a parked run: that step alone is rewritten, and the run goes on.

use waymark_api::{Author, Inputs, Origin, Reply, RunState, Status, StepState};
use waymark_browser::Element;
use waymark_route::matching::{Purpose, judge};
use waymark_route::syntax::{Instruction, Line, quote};
use waymark_route::{Action, Change, Effect, RepairKind, Step};

use super::job::Job;
use super::learning::{check_instruction, missing_input};
use super::reply::{self, Draft};
use super::request::Request;
use super::run::{Halt, Run, held};

use super::{Desk, notes};
use crate::driver::{Failure, Lesson, Mend, Outcome, Trouble};

impl Run {
    fn broken_step(&self) -> &Step {
        &self.route.steps[self.at]
    }

    fn was_sent(&self) -> bool {
        self.halt.as_ref().is_some_and(|halt| halt.sent)
    }

    fn check_repair(&self, lines: &[(usize, Line)]) -> Option<String> {
        let last = lines
            .iter()
            .position(|(_, line)| matches!(line, Line::Do(_) | Line::Drop));
        if let Some((number, _)) = last.and_then(|at| lines.get(at + 1)) {
            return Some(format!(
                "line {number}: one line replaces the broken step, and the route goes on by itself. Steps that it needs first are written insert STEP"
            ));
        }
        let broken = self.broken_step();
        let problem = lines.iter().find_map(|(number, line)| {
            let problem = match line {
                Line::Undo | Line::Return(_) => Some(
                    "undo and return are for learning. Send a line in the broken step's place, insert STEP, drop or restart".into(),
                ),
                Line::Input(_) => Some("an input is declared while learning, or in the studio".into()),
                Line::Drop if broken.action.opens_block() => Some("the broken step opens a block, so it cannot be dropped. Send it with another target".into()),
                Line::Insert(new) if new.action.steers() => Some("each, if, end and call cannot be inserted by a repair. Send relearn".into()),
                Line::Do(new) => self.check_stand_in(broken, new).or_else(|| check_instruction(&self.driver, new)),
                Line::Insert(new) => check_instruction(&self.driver, new),
                _ => None,
            };
            problem.map(|problem| format!("line {number}: {problem}"))
        });
        problem.or_else(|| missing_input(lines, self.driver.inputs.keys()))
    }

    /// A route that lost its action or its value to a mere look would still say `done`.
    fn check_stand_in(&self, broken: &Step, new: &Instruction) -> Option<String> {
        match (&broken.action, &new.action) {
            (Action::Read { name, form }, Action::Read { name: other, form: other_form })
                if name == other && form.is_some() == other_form.is_some() =>
            {
                None
            }
            (Action::ReadRows { name, .. }, Action::ReadRows { name: other, .. }) if name == other => None,
            (Action::Each { name, only_new, .. }, Action::Each { name: other, only_new: as_new, .. })
                if name == other && only_new == as_new =>
            {
                None
            }
            (Action::If { .. }, Action::If { .. }) => None,
            (Action::Call { .. } | Action::End, _) => {
                Some("that step cannot be repaired. Edit it in the studio, or send relearn".into())
            }
            (
                Action::Read { form: Some(_), .. } | Action::ReadRows { .. } | Action::Each { .. } | Action::If { .. },
                _,
            ) => Some(format!(
                "only its like can replace the broken step. Send it with another target: {}",
                broken.line()
            )),
            (_, new) if new.steers() => Some("each, if, end and call cannot replace a step. Send relearn".into()),
            (Action::Read { name, .. }, _) => {
                Some(format!("the broken step reads a value. Write read T as {name}, or insert STEP in front of it"))
            }
            (old, new) if !old.observes() && new.observes() && !(self.was_sent() && new.asserts()) => {
                Some("the broken step acts, so an action has to replace it. To look around, send look".into())
            }
            _ => None,
        }
    }

    pub async fn repair(&mut self, desk: &Desk, job: &Job, request: &Request) -> Reply {
        let is_drift =
            |halt: &Halt| !matches!(halt.failure.trouble, Trouble::Person(_) | Trouble::Setup);
        if !self.halt.as_ref().is_some_and(is_drift) {
            return reply::error(
                "the run waits for a person, and the route is not at fault. Call again without steps once they are done, or send relearn",
            );
        }
        if let Some(problem) = self.check_repair(&request.lines) {
            return reply::error(&problem);
        }
        self.driver.uploads = request.uploads.clone();
        let author = if request.origin == Origin::Agent {
            Author::Agent
        } else {
            Author::Person
        };
        for (at, (number, line)) in request.lines.iter().enumerate() {
            let outcome = match line {
                Line::Insert(instruction) => {
                    self.rewrite(desk, job, RepairKind::Insert, instruction, None, author)
                        .await
                }
                Line::Do(instruction) => {
                    self.rewrite(desk, job, RepairKind::Replace, instruction, None, author)
                        .await
                }
                Line::Drop => self.drop_step(desk, author).await,
                _ => self
                    .reader(desk)
                    .do_line(&job.key.site, line)
                    .await
                    .map(|shown| {
                        self.remarks
                            .extend(Some(shown).filter(|text| !text.is_empty()))
                    }),
            };
            if let Err(failure) = outcome {
                if let Line::Do(tried) | Line::Insert(tried) = line {
                    notes::failed(
                        &mut self.ledger,
                        &self.driver,
                        &self.driver.in_words(tried),
                        &failure,
                    );
                }
                return self.refuse(desk, failure, *number, at == 0).await;
            }
        }
        if self.is_parked() {
            self.resume(desk, job).await
        } else {
            self.go_on(desk, job).await
        }
    }

    async fn refuse(
        &mut self,
        desk: &Desk,
        mut failure: Failure,
        number: usize,
        is_first: bool,
    ) -> Reply {
        if failure.trouble == Trouble::Usage && is_first {
            let mut draft = Draft::new(
                Status::Error,
                &format!("line {number}: {}", failure.sentence()),
            );
            if !failure.nearest.is_empty() {
                draft.say(self.reader(desk).nearest(&failure.nearest).await);
            }
            self.announce(desk, RunState::Broken);
            return draft.finish(Some(&self.driver));
        }
        failure.cause = format!("line {number} did not repair it: {}", failure.sentence());
        failure.expected = None;
        if failure.trouble == Trouble::Usage {
            failure.trouble = Trouble::Unmet;
        }
        let sent = self.was_sent();
        self.park(desk, Halt { failure, sent }).await
    }

    /// Does the instruction, on `element` if a person has pointed at one, and records it if its check holds.
    pub async fn rewrite(
        &mut self,
        desk: &Desk,
        job: &Job,
        kind: RepairKind,
        instruction: &Instruction,
        element: Option<Element>,
        author: Author,
    ) -> Outcome<()> {
        self.announce(desk, RunState::Running);
        let (before, replaces) = (self.broken_step().clone(), kind == RepairKind::Replace);
        let confirms = replaces && !before.action.observes() && instruction.action.asserts();
        let keeps_its_part = replaces && !confirms;
        let instruction = Instruction {
            risky: instruction.risky
                || keeps_its_part && before.risky && !instruction.action.observes(),
            intent: instruction
                .intent
                .clone()
                .or_else(|| keeps_its_part.then(|| before.intent.clone())),
            ..instruction.clone()
        };
        let lesson = Lesson {
            id: if keeps_its_part { before.id } else { 0 },
            element,
            is_last: self.at + 1 == self.route.steps.len(),
            may_fail: false,
        };
        let (progress, places) = (
            job.begin_step(desk.shared.settings.step_timeout()),
            self.places(),
        );
        let inputs = self.driver.inputs.clone();
        let keeps_inputs = |step: &Step| {
            if keeps_its_part {
                lacks_input(&before, step, &inputs)
            } else {
                Ok(())
            }
        };
        let mark = |step: &Step| {
            keeps_inputs(step)?;
            Self::mark(
                &desk.shared,
                &places,
                &Step {
                    intent: before.intent.clone(),
                    ..step.clone()
                },
            )
        };
        let learned = progress
            .bound(self.driver.learn(&instruction, lesson, &mark, &progress))
            .await;
        if let Some(halt) = self.halt.as_mut().filter(|_| keeps_its_part) {
            halt.sent |= progress.was_sent();
        }
        let learned = learned?;
        let mut after = learned.step;
        keeps_inputs(&after)?;
        if keeps_its_part {
            lacks_effect(&before, &after)?;
        }
        let (agrees, differs) = match before
            .fingerprint()
            .zip(after.fingerprint())
            .filter(|_| keeps_its_part)
        {
            Some((old, new)) => {
                judge(old, new, Purpose::of(&before.action, false, old)).explain(old, new)
            }
            None => Default::default(),
        };
        let cause = self
            .halt
            .as_ref()
            .map(|halt| halt.failure.sentence())
            .unwrap_or_default();
        let result = held(&after);
        if confirms {
            after = Step {
                check: self.driver.check_confirmed_by(&before, &instruction),
                ..before.clone()
            };
        }
        let change = Change {
            kind: if confirms { RepairKind::Check } else { kind },
            before: before.clone(),
            after: Some(after),
        };
        let mend = Mend {
            change,
            reason: format!("The step broke: {cause}."),
            agrees,
            differs,
            picture: learned.picture,
        };
        let change = self.propose(desk, mend, author, Some(result)).await?;
        self.count_help(desk, before.id);
        change.apply(&mut self.route);
        let step = self.broken_step().clone();
        if step.action.opens_block() {
            self.loops
                .last_mut()
                .into_iter()
                .for_each(|open| open.sought = None);
        } else {
            self.advance(
                desk,
                job,
                &step,
                learned.value,
                StepState::Repaired,
                &progress,
            )
            .await;
        }
        if replaces {
            self.halt = None;
        }
        Ok(())
    }

    async fn drop_step(&mut self, desk: &Desk, author: Author) -> Outcome<()> {
        self.announce(desk, RunState::Running);
        let change = Change {
            kind: RepairKind::Drop,
            before: self.broken_step().clone(),
            after: None,
        };
        let mend = Mend {
            change,
            reason: "The site no longer needs the step.".into(),
            agrees: Vec::new(),
            differs: Vec::new(),
            picture: None,
        };
        let change = self.propose(desk, mend, author, None).await?;
        self.count_help(desk, change.before.id);
        change.apply(&mut self.route);
        self.outcomes
            .retain(|outcome| outcome.step_id != change.before.id);
        self.halt = None;
        Ok(())
    }

    fn count_help(&mut self, desk: &Desk, step_id: u32) {
        self.needed_help = true;
        if self
            .halt
            .as_ref()
            .is_some_and(|halt| halt.failure.trouble == Trouble::Unmet)
        {
            let _ = desk.shared.store.add_broken_step(self.saved.id, step_id);
        }
    }
}

/// A stand-in that names one row where the old step followed an input would serve that row to every later run.
fn lacks_input(before: &Step, after: &Step, inputs: &Inputs) -> Outcome<()> {
    let mut after = after.clone();
    after.follow_inputs(inputs);
    let lost = inputs
        .iter()
        .find(|(name, _)| before.depends_on(name) && !after.depends_on(name));
    lost.map_or(Ok(()), |(name, value)| {
        let cause = format!("the step follows the input {name}, which is {}, and this line does not. Write {{{{{name}}}}} in it; if the input is wrong, call again with the right one and no steps", quote(value));
        Err(Failure::new(Trouble::Usage, cause))
    })
}

/// A stand-in may work in another way than the old step did, but it has to work.
fn lacks_effect(before: &Step, after: &Step) -> Outcome<()> {
    let downloads = |step: &Step| {
        step.check
            .iter()
            .any(|effect| matches!(effect, Effect::Download { .. }))
    };
    let hint = "If it only opens the way to the step, send it as insert STEP";
    let problem = match () {
        () if after.action.observes()
            || before.check.iter().all(|effect| *effect == Effect::Holds) =>
        {
            return Ok(());
        }
        () if after.check.is_empty() && after.action != Action::Hover => "nothing happened".into(),
        () if downloads(before) && !downloads(after) => format!("no file came down. {hint}"),
        () if before.writes() && !after.writes() && !before.action.sets_state() => {
            format!("it sent nothing to the site, and the old step did. {hint}")
        }
        () => return Ok(()),
    };
    Err(Failure::new(Trouble::Unmet, problem))
}
