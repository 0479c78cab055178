//! Words what a replay has found changed as a repair.

use waymark_browser::AimFor;
use waymark_route::check::pattern::text_pattern;
use waymark_route::check::{Observation, infer};
use waymark_route::matching::Grade;
use waymark_route::syntax::{Instruction, Pick};
use waymark_route::words::holds_text;
use waymark_route::{Action, Change, Effect, RepairKind, Step};

use super::find::Match;
use super::point::wants_value;
use super::{Driver, Failure, Outcome, Passed, Terms, Trouble};
use crate::pictures::Shot;

/// A repair that the engine has found by itself.
pub struct Mend {
    pub change: Change,
    pub reason: String,
    pub agrees: Vec<String>,
    pub differs: Vec<String>,
    pub picture: Option<Shot>,
}

impl Driver {
    pub(super) async fn mend_for(
        &self,
        saved: &Step,
        is_destination: bool,
        old: &waymark_route::Fingerprint,
        found: &Match,
    ) -> Outcome<Mend> {
        let (element, as_value) = (&found.candidate.element, wants_value(saved));
        let described = self.window.describe(element, as_value).await?;
        let mut after = saved.clone();
        *(if is_destination {
            &mut after.destination
        } else {
            &mut after.target
        }) = Some(Self::target_of(&described, None, as_value));
        self.make_lasting(&mut after);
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
        Ok(Mend {
            change,
            reason: reason.into(),
            agrees,
            differs,
            picture: Shot::take(&self.window, &self.vault, Some(element)).await,
        })
    }

    /// What had to be opened becomes a step of its own, so that the next run need not search.
    pub(super) fn mends_for_openers(&self, saved: &Step, found: &Match) -> Vec<Mend> {
        let mends = found.opened.iter().map(|opened| {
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
            Mend {
                change,
                reason: "The step's control is now behind this one.".into(),
                agrees: Vec::new(),
                differs: Vec::new(),
                picture: None,
            }
        });
        mends.collect()
    }

    /// The check for a step that failed its own, and that someone's expect has shown to have worked.
    pub fn check_confirmed_by(&self, step: &Step, expect: &Instruction) -> Vec<Effect> {
        let Some(seen) = &self.unmet else {
            return step.check.clone();
        };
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
        self.make_lasting(&mut after);
        after.check
    }

    pub(super) fn mend_check(
        &self,
        saved: &Step,
        seen: &Observation,
        reason: String,
        terms: &Terms<'_>,
        passed: &mut Passed,
    ) -> Outcome<()> {
        let mut after = Step {
            check: infer(&saved.action, seen, self.traffic(), &self.followed).check,
            ..saved.clone()
        };
        self.make_lasting(&mut after);
        if (terms.rejected)().iter().any(|change| {
            change.kind == RepairKind::Check
                && change
                    .after
                    .as_ref()
                    .is_some_and(|step| step.check == after.check)
        }) {
            return Err(Failure::new(
                Trouble::Unmet,
                format!("the site answers in a way that was rejected as a repair. {reason}"),
            ));
        }
        match passed
            .mends
            .iter_mut()
            .find(|mend| mend.change.kind == RepairKind::Replace)
        {
            Some(mend) => {
                mend.change
                    .after
                    .iter_mut()
                    .for_each(|step| step.check.clone_from(&after.check));
                mend.differs.push(reason);
            }
            None => {
                let change = Change {
                    kind: RepairKind::Check,
                    before: saved.clone(),
                    after: Some(after),
                };
                passed.mends.push(Mend {
                    change,
                    reason: format!("{reason}. It plainly worked."),
                    agrees: Vec::new(),
                    differs: Vec::new(),
                    picture: None,
                });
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
