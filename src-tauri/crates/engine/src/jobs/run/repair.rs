//! An agent's or a person's repair of a parked run: that step alone is rewritten, and the run goes on.

use waymark_api::{Author, Origin, Reply, RunState, Status, StepState};
use waymark_browser::Element;
use waymark_route::matching::{Purpose, judge};
use waymark_route::run::Event;
use waymark_route::syntax::{Instruction, Line};
use waymark_route::{Action, Cause, Change, RepairKind, Stakes, Step, Trouble};

use super::marks::Marker;
use super::proving::{check_deed, lacks_effect, lacks_input};
use super::runner::{Runner, innermost};
use crate::driver::{Gate, Lesson, Proposal, Sequel};
use crate::failure::{Failure, Outcome};
use crate::jobs::checks::{check_instruction, missing_input};
use crate::jobs::ledger;
use crate::jobs::reply::{self, ReplyBuilder};
use crate::jobs::request::Request;
use crate::progress::Progress;

/// Who repairs a step, and how.
pub(super) struct Teacher {
    pub author: Author,
    /// The control, if a person has pointed at one.
    pub element: Option<Element>,
    /// They have said that the step may send another write than it did.
    pub is_confirmed: bool,
}

impl Runner {
    pub(super) fn was_sent(&self) -> bool {
        self.machine.halt().is_some_and(|halt| halt.sent.is_some())
    }

    fn check_repair(&self, broken: &Step, lines: &[(usize, Line)]) -> Option<String> {
        let last = lines
            .iter()
            .position(|(_, line)| matches!(line, Line::Do(_) | Line::Drop));
        if let Some((number, _)) = last.and_then(|at| lines.get(at + 1)) {
            return Some(format!(
                "line {number}: one line replaces the broken step, and the route goes on by itself. Steps that it needs first are written insert STEP"
            ));
        }

        let problem = lines.iter().find_map(|(number, line)| {
            let problem = match line {
                Line::Undo | Line::Return(_) | Line::Try(_) => Some(
                    "undo and return are for learning. Send a line in the broken step's place, insert STEP, drop or restart".into(),
                ),
                Line::Input(_) => Some("an input is declared while learning, or in the studio".into()),
                Line::Browser(_) => Some("the browser is set while learning, or in the studio".into()),
                Line::Confirm if !lines.iter().any(|(_, line)| matches!(line, Line::Do(_))) => Some("confirm goes in front of the line that replaces the broken step".into()),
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
            _ if broken.save_as.is_some() && new.save_as.is_none() && !new.action.asserts() => {
    Some(format!("the broken step saves its download, so keep that part of it: {}", broken.line()))
}
(old, new) if old.is_about_a_file() && std::mem::discriminant(old) != std::mem::discriminant(new) => {
    Some(format!("only its like can replace the broken step: {}", broken.line()))
}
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

    pub async fn repair(&mut self, request: &Request) -> Reply {
        let is_drift = self
            .machine
            .halt()
            .is_some_and(|halt| !matches!(halt.trouble, Trouble::Person(_) | Trouble::Setup));
        let Some(broken) = self.step().ok().filter(|_| is_drift) else {
            return reply::error(
                "the run waits for a person, and the route is not at fault. Call again without steps once they are done, or send relearn",
            );
        };
        if let Some(problem) = self.check_repair(&broken, &request.lines) {
            return reply::error(&problem);
        }
        self.driver.files = request.files.clone();
        self.announce(RunState::Running);
        let author = if request.origin == Origin::Agent {
            Author::Agent
        } else {
            Author::Person
        };
        for (at, (number, line)) in request.lines.iter().enumerate() {
            let progress = self.job.begin_step();
            let is_confirmed = request.lines[..at]
                .iter()
                .any(|(_, line)| *line == Line::Confirm);
            let teacher = Teacher {
                author,
                element: None,
                is_confirmed,
            };
            let outcome = match line {
                Line::Confirm => Ok(None),
                Line::Insert(new) => self
                    .rewrite(RepairKind::Insert, new, teacher, &progress)
                    .await
                    .map(Some),
                Line::Do(new) => self
                    .rewrite(RepairKind::Replace, new, teacher, &progress)
                    .await
                    .map(Some),
                Line::Drop => self.drop_step(author).await.map(Some),
                _ => self.reader().do_line(line).await.map(|shown| {
                    innermost(&mut self.routes)
                        .record
                        .remarks
                        .extend(Some(shown).filter(|text| !text.is_empty()));
                    None
                }),
            };
            match (outcome, line) {
                (Ok(Some(event)), Line::Insert(_)) => drop(self.machine.on(event)),
                (Ok(Some(event)), _) => return self.drive(event).await,
                (Ok(None), _) => {}
                (Err(failure), _) => {
                    if let Line::Do(tried) | Line::Insert(tried) = line {
                        ledger::failed(
                            &mut innermost(&mut self.routes).ledger,
                            &self.driver,
                            &self.driver.in_words(tried),
                            &failure,
                        );
                    }
                    let sent = progress.sent().filter(|_| matches!(line, Line::Do(_)));
                    return match failure.trouble {
                        Trouble::Usage if at == 0 && progress.sent().is_none() => {
                            self.refuse(&failure, *number).await
                        }
                        _ => self.stay_broken(failure, *number, sent).await,
                    };
                }
            }
        }
        self.resume().await
    }

    /// For a first line that is wrong, and has done nothing.
    async fn refuse(&mut self, failure: &Failure, number: usize) -> Reply {
        let mut answer = ReplyBuilder::new(
            Status::Error,
            &format!("line {number}: {}", failure.sentence()),
        );
        if !failure.nearest.is_empty() {
            answer.say(self.reader().nearest(&failure.nearest).await);
        }
        self.announce(RunState::Broken);
        answer.finish(Some(&self.driver))
    }

    async fn stay_broken(&mut self, failure: Failure, line: usize, sent: Option<Stakes>) -> Reply {
        let cause = Cause::NotRepaired {
            line,
            expected: failure.expected.clone(),
            why: failure.cause.clone(),
        }
        .into();
        let event = self.failed(
            Failure {
                cause,
                expected: None,
                ..failure.misuse_as(Trouble::Unmet)
            },
            sent,
        );
        if let (Ok(step), Some(failure)) = (self.step(), &self.failure) {
            innermost(&mut self.routes)
                .record
                .note_refused_repair(step.id, failure);
        }
        self.drive(event).await
    }

    /// Does the instruction, on `element` if a person has pointed at one, and records it if its check holds.
    pub(super) async fn rewrite(
        &mut self,
        kind: RepairKind,
        instruction: &Instruction,
        Teacher {
            author,
            element,
            is_confirmed,
        }: Teacher,
        progress: &Progress,
    ) -> Outcome<Event> {
        let (before, replaces) = (self.step()?, kind == RepairKind::Replace);
        let confirms = replaces && !before.action.observes() && instruction.action.asserts();
        let keeps_its_part = replaces && !confirms;
        let instruction = Instruction {
            risky: instruction.risky
                || keeps_its_part && before.risky && !instruction.action.observes(),
            intent: instruction.intent.clone().or_else(|| {
                (keeps_its_part && before.intent != before.default_intent())
                    .then(|| before.intent.clone())
            }),
            ..instruction.clone()
        };
        let sequel = Sequel {
            is_last: self.at() + 1 == self.machine.frame().route.steps.len(),
            may_fail: false,
        };
        let needs_proof = keeps_its_part && !is_confirmed && !instruction.action.observes();
        let proof = needs_proof
            .then(|| self.proof_for(&before))
            .transpose()?
            .flatten();
        let has_proof = proof.is_some();
        let lesson = Lesson {
            id: if keeps_its_part { before.id } else { 0 },
            element,
            sequel,
            proof,
            scrutiny: None,
        };
        let inputs = self.driver.inputs.clone();
        let keeps_inputs = |step: &Step| {
            if keeps_its_part {
                lacks_input(&before, step, &inputs)
            } else {
                Ok(())
            }
        };
        let marker = Marker::new(&self.job.shared.store, &self.machine, &self.routes);
        let gate = Gate::new(|step| {
            keeps_inputs(step)?;
            if has_proof {
                check_deed(&before, step)?;
            }
            marker.mark(step)
        });
        let learned = progress
            .bound(self.driver.learn(&instruction, lesson, gate, progress))
            .await;
        marker.finish(progress);
        let learned = learned?;
        let mut after = learned.step.clone();
        // It was sent as a write, being untried. If it is refused below, only a real one leaves the run in doubt.
        progress.set_sent(progress.sent().map(|_| self.machine.stakes_of(&after)));
        keeps_inputs(&after)?;
        if keeps_its_part {
            lacks_effect(&before, &after, is_confirmed)?;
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
        if confirms {
            let confirmed = self
                .unmet
                .as_ref()
                .map(|seen| self.driver.confirmed_by(&before, seen, &instruction));
            after = confirmed.map_or_else(
                || before.clone(),
                |step| Step {
                    check: step.check,
                    contract: step.contract,
                    ..before.clone()
                },
            );
        }
        let reason = format!(
            "The step broke: {}.",
            self.failure
                .as_ref()
                .map(Failure::sentence)
                .unwrap_or_default()
        );
        let change = Change {
            kind: if confirms { RepairKind::Check } else { kind },
            before: before.clone(),
            after: Some(after),
        };
        let proposal = Proposal {
            change,
            reason,
            agrees,
            differs,
            picture: learned.picture,
        };
        let change = self
            .propose(proposal, author, Some(&learned.step))
            .await?
            .change;
        self.count_help(before.id, isize::from(!replaces));
        let done = match &change.after {
            Some(step) if !step.action.opens_block() => Some(
                self.pass(step, learned.value, StepState::Repaired, progress)
                    .await,
            ),
            _ => None,
        };
        innermost(&mut self.routes).loops.forget_list();
        Ok(Event::Repaired {
            change: change.into(),
            done,
        })
    }

    async fn drop_step(&mut self, author: Author) -> Outcome<Event> {
        let change = Change {
            kind: RepairKind::Drop,
            before: self.step()?,
            after: None,
        };
        let repair = self
            .propose(
                Proposal::new(change, "The site no longer needs the step."),
                author,
                None,
            )
            .await?;
        let id = repair.change.before.id;
        if repair.change.drops_a_write() {
            innermost(&mut self.routes).record.remarks.pop();
            return Ok(self.failed(
                Failure::new(Trouble::Approval, Cause::NeedsApproval(repair.id)),
                None,
            ));
        }
        self.count_help(id, -1);
        innermost(&mut self.routes)
            .record
            .outcomes
            .retain(|outcome| outcome.step_id != id);
        Ok(Event::Repaired {
            change: repair.change.into(),
            done: None,
        })
    }

    /// The repair makes the route longer by `added` steps.
    fn count_help(&mut self, step_id: u32, added: isize) {
        let route = innermost(&mut self.routes);
        (route.needed_help, route.record.steps) =
            (true, route.record.steps.saturating_add_signed(added));
        if self
            .machine
            .halt()
            .is_some_and(|halt| halt.trouble == Trouble::Unmet)
        {
            let _ = self
                .job
                .shared
                .store
                .add_broken_step(route.saved.id, step_id);
        }
    }
}
