//! What a person's pointing does to a broken run.

use waymark_api::{ApiError, Author, Caution, Reply, StepState};
use waymark_browser::Element;
use waymark_route::run::{Event, Halt};
use waymark_route::syntax::Instruction;
use waymark_route::words::is_risky;
use waymark_route::{Action, Change, RepairKind, Stakes, Trouble};

use super::repair::Teacher;
use super::runner::{Runner, innermost};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Pointed {
    pub element: Element,
    /// The element as a page view writes it.
    pub words: String,
    /// What it says.
    pub text: String,
    /// The person has worked the page since the run broke.
    pub after_handwork: bool,
    pub meaning: Meaning,
}

pub enum Meaning {
    /// It is the step's control.
    Control {
        /// It may send another write than the step did.
        is_confirmed: bool,
        /// The control of a caution that the person has accepted.
        sure_of: Option<String>,
    },
    /// It shows that the step has worked.
    Success,
}

impl Runner {
    /// Refuses what cannot be meant, and names what the person has to be sure of first.
    pub fn check_pointed(&self, pointed: &Pointed) -> waymark_api::Result<Option<Caution>> {
        let step = self.step()?;
        let may_repeat = self.machine.halt().is_some_and(Halt::is_in_doubt)
            || pointed.after_handwork && step.stakes() > Stakes::Reads;
        match &pointed.meaning {
            Meaning::Success if !may_repeat => Err(ApiError::conflict(
                "The step has not been sent, so it cannot have worked.",
            )),
            Meaning::Success if !step.action.binds().is_empty() => Err(ApiError::conflict(
                "The step has to bring a value, so it cannot be passed over.",
            )),
            Meaning::Success
                if pointed.text.is_empty() || self.driver.vault.holds_secret(&pointed.text) =>
            {
                Err(ApiError::invalid(
                    "Point at a text that shows it, such as the site's message.",
                ))
            }
            Meaning::Success => Ok(None),
            Meaning::Control { .. } if !self.has_one_control() => Err(ApiError::invalid(
                "The broken step does not work one control. Edit it instead.",
            )),
            Meaning::Control { sure_of, .. } => {
                let presses = step.action.works_a_control() && !step.action.sets_state();
                let is_grave =
                    may_repeat || step.risky || presses && is_risky(&pointed.text, false);
                let is_sure = sure_of.as_ref() == Some(&pointed.words);
                Ok((is_grave && !is_sure).then(|| Caution {
                    control: pointed.words.clone(),
                    may_repeat,
                }))
            }
        }
    }

    pub async fn repair_on(&mut self, pointed: Pointed) -> Reply {
        let progress = self.job.begin_step();
        let event = match self.follow(pointed, &progress).await {
            Ok(event) => event,
            Err(failure) => self.refuse_pointing(failure, &progress),
        };
        self.drive(event).await
    }

    async fn follow(&mut self, pointed: Pointed, progress: &Progress) -> Outcome<Event> {
        let step = self.step()?;
        self.claim_handwork(&step);
        let (instruction, is_confirmed) = match pointed.meaning {
            Meaning::Control { is_confirmed, .. } => (
                Instruction {
                    optional: step.optional,
                    ..Instruction::new(step.action, None)
                },
                is_confirmed,
            ),
            Meaning::Success if self.unmet.is_none() || !self.was_sent() => {
                return self.pass_on_their_word(progress).await;
            }
            Meaning::Success => (
                Instruction::new(
                    Action::Expect {
                        text: Some(pointed.text),
                    },
                    None,
                ),
                false,
            ),
        };
        let teacher = Teacher {
            author: Author::Person,
            element: Some(pointed.element),
            is_confirmed,
        };
        self.rewrite(RepairKind::Replace, &instruction, teacher, progress)
            .await
    }

    /// Nothing was seen of what followed the step, so the route learns nothing.
    async fn pass_on_their_word(&mut self, progress: &Progress) -> Outcome<Event> {
        let step = self.step()?;
        self.count_as_sent(&step, progress)?;
        progress.log("a person said that it worked");
        let done = Some(self.pass(&step, None, StepState::Passed, progress).await);
        let change = Change {
            kind: RepairKind::Check,
            before: step.clone(),
            after: Some(step),
        };
        Ok(Event::Repaired {
            change: change.into(),
            done,
        })
    }

    /// The run keeps the cause for which it broke.
    fn refuse_pointing(&mut self, failure: Failure, progress: &Progress) -> Event {
        if let Ok(step) = self.step() {
            innermost(&mut self.routes)
                .record
                .note_refused_repair(step.id, &failure);
        }
        if failure.trouble == Trouble::Cancelled {
            return self.failed(failure, progress.sent());
        }
        let broke_for = self.failure.take();
        let event = self.failed(
            Failure {
                trouble: Trouble::Unmet,
                ..failure
            },
            progress.sent(),
        );
        self.refusal = std::mem::replace(&mut self.failure, broke_for);
        event
    }
}
