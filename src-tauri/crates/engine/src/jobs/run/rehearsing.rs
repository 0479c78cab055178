//! The last step of a dry run or a rehearsal, and what its caller is told.

use waymark_api::{Author, HeldWrite, Reply, Status, StepState};
use waymark_route::check::Scrutiny;
use waymark_route::run::{Event, Mode};
use waymark_route::{Action, Cause, Step, Trouble};

use super::runner::Runner;
use super::steps::rules_for;
use crate::driver::Rehearsed;
use crate::failure::{Failure, Outcome};
use crate::jobs::called::{called_by, writes_of};
use crate::jobs::reply::ReplyBuilder;
use crate::progress::Progress;

impl Runner {
    pub(super) async fn rehearse(&mut self, progress: &Progress) -> Outcome<Event> {
        let (step, store) = (self.step()?, &self.job.shared.store);
        let is_rehearsal = self.machine.mode() == Mode::Rehearsal;
        if let Action::Call { .. } = step.action {
            // A call that is marked risky may lead to a write that nothing shows.
            let (called, _) = called_by(store, &step, &self.driver)?;
            let stops_within = is_rehearsal && writes_of(store, &called, &[called.id]) > 0;
            return if stops_within {
                self.call()
            } else {
                Ok(Event::Done)
            };
        }
        // A risky one is kept from opening a page too, so it cannot be seen to only read.
        if is_rehearsal && step.awaits_a_lesson() && !step.risky {
            return self.do_step(progress).await;
        }
        let rejected = Vec::new;
        let mut rules = rules_for(&self.machine, &self.routes, &rejected);
        rules.scrutiny = if is_rehearsal {
            Scrutiny::Rehearsal
        } else {
            Scrutiny::NoWrites
        };
        let rehearsed = progress
            .bound(self.driver.rehearse(&step, &rules, progress))
            .await;
        // Nothing has left, so nothing is in doubt.
        progress.set_sent(None);
        let Rehearsed {
            is_skipped,
            held,
            proposals,
            is_withheld,
            contract,
        } = rehearsed?;
        contract
            .into_iter()
            .for_each(|contract| self.keep_held(contract));
        for proposal in proposals {
            self.propose(
                proposal,
                Author::Waymark,
                (!held.is_empty()).then_some(&step),
            )
            .await?;
        }
        if is_withheld {
            return Err(Failure::new(Trouble::Missing, Cause::ControlChanged));
        }
        if is_skipped {
            return Ok(Event::Passed(
                self.pass(&step, None, StepState::Skipped, progress).await,
            ));
        }
        let state = if held.is_empty() {
            StepState::Skipped
        } else {
            StepState::Passed
        };
        progress.log(if held.is_empty() {
            "found, and not done"
        } else {
            "done, and its write was held back"
        });
        self.report(&step, state, progress);
        self.held = Some(held).filter(|held| !held.is_empty());
        Ok(Event::Done)
    }

    pub(super) fn end_rehearsal(&mut self, step: &Step) -> Reply {
        let (it, held) = (self.step_in_words(step), self.held.take());
        let headline = match (self.machine.mode(), &held) {
            (Mode::Rehearsal, Some(_)) => {
                format!("the rehearsal did {it}, and held its write back. Nothing was sent")
            }
            (Mode::Rehearsal, None) => format!(
                "the rehearsal came to {it}, and left it undone, as what it sends cannot be held back"
            ),
            (_, Some(_)) => format!(
                "the dry run stopped at {it}, which has begun to change data. Its write was held back"
            ),
            (_, None) if step.stakes() == waymark_route::Stakes::Reads => {
                format!(
                    "the dry run stopped before {it}, which may change data. The next run that is done will show"
                )
            }
            (_, None) => format!("the dry run stopped before {it}, which would change data"),
        };
        if held.is_some() {
            self.driver.window.close();
        }
        if self.request.rehearse {
            self.keep_learned();
        }
        let mut reply = ReplyBuilder::new(Status::Ok, &headline);
        held.iter()
            .flatten()
            .for_each(|write| reply.say(in_words(write)));
        Reply {
            held: held.unwrap_or_default(),
            ..self.store_end(reply, true)
        }
    }
}

/// `POST /orders: item = tea, amount = 125`. A text that is more than a plain word is quoted, as a page has written it.
fn in_words(
    HeldWrite {
        method,
        url,
        carries,
    }: &HeldWrite,
) -> String {
    let path = url::Url::parse(url).map_or_else(|_| url.clone(), |url| url.path().into());
    let plain = |text: &str| {
        let is_plain = !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "._-@".contains(c));
        if is_plain {
            text.into()
        } else {
            waymark_route::syntax::quote(text)
        }
    };
    let shown = |(field, text): (&String, &serde_json::Value)| match (
        field.as_str(),
        plain(text.as_str().unwrap_or_default()),
    ) {
        ("", text) => text,
        (field, text) => format!("{} = {text}", plain(field)),
    };
    let carried: Vec<_> = carries.iter().map(shown).collect();
    format!(
        "{method} {path}{}{}",
        if carried.is_empty() { "" } else { ": " },
        carried.join(", ")
    )
}
