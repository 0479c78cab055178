//! The first stage of a replay: a saved step's elements, and the repairs that finding them took.

use std::time::Instant;

use waymark_browser::Element;
use waymark_route::check::Scrutiny;
use waymark_route::matching::Grade;
use waymark_route::syntax::{Pick, parse_query, quote};
use waymark_route::words::clip;
use waymark_route::{
    Action, Cause, Change, Locator, LocatorRecord, LocatorState, Stakes, Step, Target, Trouble,
    rank,
};
use waymark_store::LocatorTrial;

use super::point::wants_value;
use super::proposals::{Proposal, same_control};
use super::send::Controls;
use super::state::Driver;
use super::wanted::Wanted;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// What the run allows a step.
pub struct ReplayRules<'a> {
    pub records: &'a [LocatorRecord],
    /// The repairs of this step that a person has rejected.
    pub rejected: &'a (dyn Fn() -> Vec<Change> + Sync),
    /// A changed control may be tried before a person has approved it.
    pub may_try: bool,
    pub next: Option<&'a Step>,
    pub scrutiny: Scrutiny,
    /// An input has picked what the page shows, so its form has that record's own values.
    pub shows_a_record: bool,
    /// A step that has no contract is watched as while learning, and gains one.
    pub may_gain: bool,
    /// The route has just been learned, so what a step that reads does not cause again was data.
    pub is_a_trial: bool,
}

#[derive(Default)]
pub(super) struct Located {
    pub controls: Controls,
    /// The step is not to be done: its repair has to be approved first.
    pub is_withheld: bool,
    pub proposals: Vec<Proposal>,
    pub trials: Vec<LocatorTrial>,
    /// Its control only resembles the one that was learned.
    pub has_changed: bool,
    pub presets: Vec<waymark_route::Preset>,
}

impl Driver {
    /// `step` is `saved` with this run's inputs. `None` if it is optional and its control is not there.
    pub(super) async fn locate(
        &mut self,
        saved: &Step,
        step: &Step,
        rules: &ReplayRules<'_>,
        progress: &Progress,
    ) -> Outcome<Option<Located>> {
        let mut located = Located::default();
        let sides = saved
            .target
            .iter()
            .zip(&step.target)
            .chain(saved.destination.iter().zip(&step.destination));
        for (side, (kept, target)) in sides.enumerate() {
            // A value is known by its place and not by its text, unless its author named it by an input.
            let is_named_by_input = wants_value(saved)
                && parse_query(&kept.query).is_ok_and(
                    |query| matches!(query.pick, Pick::Text(text) if text.contains("{{")),
                );
            let Some(mut print) = target
                .fingerprint
                .clone()
                .filter(|_| !is_named_by_input && !kept.goes_by_query())
            else {
                let Some(element) = self.locate_written(kept, step.optional, progress).await?
                else {
                    return Ok(None);
                };
                located.controls.elements.push(element);
                continue;
            };
            print.exact |= step.action == Action::Expect { text: None };
            let mut ranked = rank(saved.id, &kept.locators, rules.records);
            ranked.retain(|locator| locator.state != LocatorState::Disabled);
            let concrete = |locator: &&Locator| {
                kept.locators
                    .iter()
                    .position(|other| other == *locator)
                    .map(|at| target.locators[at].clone())
            };
            let locators: Vec<_> = ranked.iter().filter_map(concrete).collect();
            let mut wanted = Wanted::of(step, &print, &locators);
            // What ends a route is its job, whatever its control is called.
            wanted.optional &= step.optional || rules.next.is_some();
            let Some(found) = self.find(&wanted, progress).await? else {
                return Ok(None);
            };

            let (candidate, element) = (&found.candidate, found.candidate.element.clone());
            progress.set_control(&element);
            progress.log(
                match candidate.nominated_by.first().map(|at| &locators[*at]) {
                    Some(locator) => format!(
                        "found by {} {}",
                        locator.kind.word(),
                        quote(&clip(&locator.value, 60))
                    ),
                    None => "found by its fingerprint, as no locator fits".into(),
                },
            );
            self.translated |= found.judgement.translated;
            if side == 0 {
                located.controls.glance = Some((Instant::now(), candidate.glance.clone()));
                located
                    .trials
                    .extend(ranked.iter().enumerate().take(candidate.asked).map(
                        |(at, locator)| LocatorTrial {
                            step_id: saved.id,
                            kind: locator.kind,
                            value: locator.value.clone(),
                            hit: candidate.nominated_by.contains(&at),
                        },
                    ));
            }
            // Another input is behind another tab.
            if !print.exact {
                located
                    .proposals
                    .extend(self.propose_openers(saved, &found));
            }

            let has_changed = found.judgement.grade == Grade::Similar;
            let may_be_renewed = step.stakes() < Stakes::Risky
                && !step.action.asserts()
                && !print.exact
                && print.records.is_empty();
            if has_changed || candidate.nominated_by.is_empty() && may_be_renewed {
                let proposal = self
                    .propose_control(saved, side == 1, &print, &found)
                    .await?;
                let is_rejected = (rules.rejected)()
                    .iter()
                    .any(|change| same_control(change, &proposal.change));
                if is_rejected && has_changed {
                    let cause = Cause::RejectedControl(candidate.fingerprint.words().into());
                    return Err(Failure {
                        nearest: vec![element.id()],
                        ..Failure::new(Trouble::Missing, cause)
                    });
                }
                located.has_changed |= has_changed;
                located.is_withheld |= has_changed && !rules.may_try;
                located.proposals.extend((!is_rejected).then_some(proposal));
            }
            located.controls.elements.push(element);
        }
        Ok(Some(located))
    }

    async fn locate_written(
        &self,
        target: &Target,
        optional: bool,
        progress: &Progress,
    ) -> Outcome<Option<Element>> {
        let query = parse_query(&target.query).map_err(Failure::misuse)?;
        let element = self
            .point(&query, progress)
            .await
            .map_err(|failure| failure.misuse_as(Trouble::Missing))?;
        if element.is_none() && !optional {
            return Err(self.nothing_fits(query.to_string()).await?);
        }
        Ok(element)
    }

    /// A page that is not the right one is the better explanation.
    pub(super) async fn nothing_fits(&self, what: String) -> Outcome<Failure> {
        Ok(self
            .quiet()
            .await?
            .blocker()
            .unwrap_or_else(|| Failure::new(Trouble::Missing, Cause::NothingFits(what))))
    }
}
