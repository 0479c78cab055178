//! What sets a dry run and a row of a batch apart from other runs: how they meet a step that changes data.

use std::borrow::Cow;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use waymark_api::{MOST_AT_ONCE, Origin, Reply, Status};
use waymark_route::flow::open_blocks;
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Action, Route, Step};
use waymark_store::Store;

use super::Desk;

use super::reply::Draft;
use super::run::Run;
use super::run_call::find_called;

#[derive(Clone, Default)]
pub struct Manner {
    pub dry_run: bool,
    pub gate: Option<Gate>,
}

/// Rows share their cookies, so a site could show one row the message that says that another was saved.
/// While one changes data, the others therefore wait between their steps.
#[derive(Clone)]
pub struct Gate(Arc<Semaphore>);

impl Default for Gate {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_AT_ONCE as usize)))
    }
}

/// Of a step that may submit and was never seen to work, nobody knows that it does not.
fn may_change_data(step: &Step) -> bool {
    let is_unseen = step.sketch.is_some() || step.fingerprint().is_none() && step.check.is_empty();
    step.risky || step.writes() || step.may_submit() && is_unseen
}

/// How often a run may change data, signing in aside. A step in a loop counts twice.
pub(super) fn changes_of(store: &Store, route: &Route, way: &[i64]) -> usize {
    let changes = |(at, step): (usize, &Step)| {
        let once = match &step.action {
            // A call that cannot be followed is refused before it runs.
            Action::Call { route, .. } => find_called(store, route)
                .ok()
                .filter(|called| !way.contains(&called.id))
                .map_or(1, |called| {
                    changes_of(store, &called.route, &[way, &[called.id]].concat())
                }),
            _ => usize::from(may_change_data(step)),
        };
        let is_loop = |start: &usize| matches!(route.steps[*start].action, Action::Each { .. });
        if open_blocks(&route.steps[..at]).iter().any(is_loop) {
            2 * once
        } else {
            once
        }
    };
    route
        .steps
        .iter()
        .enumerate()
        .skip(route.sign_in_length().unwrap_or(0))
        .map(changes)
        .sum()
}

impl Run {
    fn changes_data(&self, step: &Step) -> bool {
        may_change_data(step) && !self.is_in_own_sign_in() && !self.is_signing_in()
    }

    /// Waits until the other rows let this step be done, or the start page be opened.
    pub(super) fn pass_gate(
        &self,
        step: Option<&Step>,
    ) -> impl Future<Output = Option<OwnedSemaphorePermit>> + use<> {
        let gate = self.request.manner.gate.clone();
        let width = if step.is_some_and(|step| self.changes_data(step)) {
            MOST_AT_ONCE
        } else {
            1
        };
        async move { gate?.0.acquire_many_owned(width).await.ok() }
    }

    /// A row must not be entered twice, so each of its changes is put on disk first, as a risky step is.
    pub(super) fn as_marked<'a>(&self, step: &'a Step) -> Cow<'a, Step> {
        if self.origin == Origin::Batch && self.changes_data(step) {
            Cow::Owned(Step {
                risky: true,
                ..step.clone()
            })
        } else {
            Cow::Borrowed(step)
        }
    }

    /// Ends a dry run in front of a step that changes data.
    pub(super) fn end_if_dry(&mut self, desk: &Desk, step: &Step) -> Option<Reply> {
        if !self.request.manner.dry_run || !self.changes_data(step) {
            return None;
        }
        let intent = waymark_route::template::with_inputs(&step.intent, &self.driver.inputs);
        let cause = format!(
            "the dry run stopped before step {} of {} {}, which would change data",
            self.at + 1,
            self.route.steps.len(),
            quote(&clip(&intent, 120))
        );
        Some(self.end(desk, Draft::new(Status::Ok, &cause), Some(cause)))
    }
}
