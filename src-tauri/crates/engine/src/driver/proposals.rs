//! Words what a replay has found changed as a repair.

use waymark_browser::AimFor;
use waymark_route::check::pattern::text_pattern;
use waymark_route::check::{Observation, infer};
use waymark_route::matching::Grade;
use waymark_route::syntax::{Instruction, Pick};
use waymark_route::words::holds_text;
use waymark_route::{Action, Cause, Change, Effect, RepairKind, Step};

use super::point::wants_value;
use super::state::Driver;
use super::wanted::Match;
use crate::failure::{Failure, Outcome};
use crate::pictures::Screenshot;

/// A repair that has not been stored yet.
pub struct Proposal {
    pub change: Change,
    pub reason: String,
    pub agrees: Vec<String>,
    pub differs: Vec<String>,
    pub picture: Option<Screenshot>,
}

impl Proposal {
    pub fn new(change: Change, reason: impl Into<String>) -> Self {
        Self {
            change,
            reason: reason.into(),
            agrees: Vec::new(),
            differs: Vec::new(),
            picture: None,
        }
    }

    pub(super) fn opens_the_way(&self) -> bool {
        self.change.kind == RepairKind::Insert
    }
}

impl Driver {
    pub(super) async fn propose_control(
        &self,
        saved: &Step,
        is_destination: bool,
        old: &waymark_route::Fingerprint,
        found: &Match,
    ) -> Outcome<Proposal> {
        let (element, as_value) = (&found.candidate.element, wants_value(saved));
        let mut described = self.window.describe(element, as_value).await?;
        described.fingerprint.is_data = old.is_data;
        let mut after = saved.clone();
        *(if is_destination {
            &mut after.destination
        } else {
            &mut after.target
        }) = Some(Self::target_of(&described, None, as_value));
        self.make_lasting(&mut after);
        if saved.intent == saved.default_intent() {
            after.intent = after.default_intent();
        }
        self.window.aim(element, AimFor::Look).await?;
        let (agrees, differs) = found.judgement.explain(old, &found.candidate.fingerprint);
        let reason = match found.judgement.grade {
            Grade::Same => "No locator finds it any more, but its fingerprint agrees.",
            _ => "It is clearly the most similar control, and nothing contradicts it.",
        };
        let change = Change {
            kind: RepairKind::Replace,
            before: saved.clone(),
            after: Some(after),
        };
        Ok(Proposal {
            change,
            reason: reason.into(),
            agrees,
            differs,
            picture: Screenshot::take(&self.window, &self.vault, Some(element)).await,
        })
    }

    /// What had to be opened becomes a step of its own, so that the next run need not search.
    pub(super) fn propose_openers(&self, saved: &Step, found: &Match) -> Vec<Proposal> {
        let proposals = found.opened.iter().map(|opened| {
            let mut step = Step::unseen(
                0,
                &Instruction::new(
                    if opened.hover {
                        Action::Hover
                    } else {
                        Action::Click
                    },
                    None,
                ),
            );
            (step.target, step.optional) =
                (Some(Self::target_of(&opened.found, None, false)), true);
            self.make_lasting(&mut step);
            step.intent = step.default_intent();
            let change = Change {
                kind: RepairKind::Insert,
                before: saved.clone(),
                after: Some(step),
            };
            Proposal::new(change, "The step's control is now behind this one.")
        });
        proposals.collect()
    }

    /// The step with the check for one that failed its own, and that someone's expect has shown to have worked.
    pub fn confirmed_by(&self, step: &Step, seen: &Observation, expect: &Instruction) -> Step {
        let mut after = Step {
            check: infer(&step.action, seen, self.traffic(), &self.followed).check,
            ..step.clone()
        };
        let expected = expect
            .action
            .text()
            .or(expect.target.as_ref().and_then(|query| {
                if let Pick::Text(text) = &query.pick {
                    Some(text.as_str())
                } else {
                    None
                }
            }));
        if let Some(note) = seen
            .notes()
            .into_iter()
            .find(|note| expected.is_some_and(|text| holds_text(&note.text, text)))
        {
            after
                .check
                .retain(|effect| !matches!(effect, Effect::Message { .. } | Effect::Changed));
            after.check.push(Effect::Message {
                text: text_pattern(&note.text, &self.followed),
            });
        }
        self.renew_contract(&mut after, seen);
        self.make_lasting(&mut after);
        after
    }

    pub(super) fn renew_contract(&self, step: &mut Step, seen: &Observation) {
        step.contract = step
            .contract
            .take()
            .map(|old| self.contract_of(seen, &step.check, old.presets));
    }

    pub(super) fn propose_check(
        &self,
        saved: &Step,
        seen: &Observation,
        reason: String,
        rejected: &[Change],
        proposals: &mut Vec<Proposal>,
    ) -> Outcome<()> {
        let mut after = Step {
            check: infer(&saved.action, seen, self.traffic(), &self.followed).check,
            ..saved.clone()
        };
        self.renew_contract(&mut after, seen);
        self.make_lasting(&mut after);
        if rejected.iter().any(|change| {
            change.kind == RepairKind::Check
                && change
                    .after
                    .as_ref()
                    .is_some_and(|step| step.check == after.check)
        }) {
            return Err(Failure::unmet(Cause::RejectedCheck(reason)));
        }
        match proposals
            .iter_mut()
            .find(|proposal| proposal.change.kind == RepairKind::Replace)
        {
            Some(proposal) => {
                proposal.change.after.iter_mut().for_each(|step| {
                    (step.check, step.contract) = (after.check.clone(), after.contract.clone())
                });
                proposal.differs.push(reason);
            }
            None => {
                let change = Change {
                    kind: RepairKind::Check,
                    before: saved.clone(),
                    after: Some(after),
                };
                proposals.push(Proposal::new(
                    change,
                    format!("{reason}. It plainly worked."),
                ));
            }
        }
        Ok(())
    }
}

pub(super) fn same_control(a: &Change, b: &Change) -> bool {
    let query = |change: &Change| {
        change.after.as_ref().and_then(|step| {
            step.fingerprint()
                .map(|print| (print.role.clone(), print.words().to_owned()))
        })
    };
    a.kind == b.kind && query(a) == query(b)
}
