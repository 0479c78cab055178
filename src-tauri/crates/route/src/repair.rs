//! A repair is a change to one step, laid over the saved route until a person decides on it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Policy, Route, Stakes, Step};

/// Clean runs after which the policy `auto` approves a repair.
pub const CLEAN_RUNS_TO_APPROVE: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RepairKind {
    /// The step gets another control or action.
    Replace,
    /// The step keeps its control and gets another check.
    Check,
    /// A new step goes in front of it.
    Insert,
    /// The step is left out.
    Drop,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Change {
    pub kind: RepairKind,
    /// The step that broke, as it was.
    pub before: Step,
    /// The step that replaces it or goes in front of it. Absent for `drop`.
    pub after: Option<Step>,
}

impl Change {
    /// It touches what cannot be taken back, a check of the author's own or which steps run, or it leaves a write
    /// out or has never been tried. Only a person may let it stand.
    pub fn is_risky(&self) -> bool {
        let before = &self.before;
        self.after
            .as_ref()
            .is_some_and(|step| step.stakes() == Stakes::Risky || step.sketch.is_some())
            || self.drops_a_write()
            || self.kind != RepairKind::Insert
                && (before.stakes() == Stakes::Risky
                    || before.action.asserts()
                    || before.action.steers())
    }

    /// A run that used it would say `done` of a job that it has not done, so not even the broken one may.
    pub fn drops_a_write(&self) -> bool {
        self.kind == RepairKind::Drop && self.before.stakes() > Stakes::Reads
    }

    /// Whether a run may use it before it is approved.
    pub fn usable_while_pending(&self, policy: Policy) -> bool {
        policy != Policy::Ask && !self.is_risky()
    }

    /// Makes the change. False if the route no longer has the step.
    pub fn apply(&self, route: &mut Route) -> bool {
        let Some(at) = route
            .steps
            .iter()
            .position(|step| step.id == self.before.id)
        else {
            return false;
        };
        match (self.kind, self.after.clone()) {
            (RepairKind::Insert, Some(step)) => route.steps.insert(at, step),
            (RepairKind::Check, Some(step)) => {
                (route.steps[at].check, route.steps[at].contract) = (step.check, step.contract)
            }
            (_, Some(step)) => route.steps[at] = step,
            (_, None) => drop(route.steps.remove(at)),
        }
        true
    }
}

/// Whether so much of a route has needed an agent's or a person's repair that its site was rebuilt.
pub fn is_rebuilt(steps: usize, broken_steps: usize) -> bool {
    steps >= 3 && broken_steps * 2 > steps
}
