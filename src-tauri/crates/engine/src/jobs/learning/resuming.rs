//! Brings the browser to where the draft ends: after a restart, or to leave a dead end.

use std::sync::Arc;

use waymark_route::template::url_with_inputs;
use waymark_route::view::Refs;
use waymark_route::words::count;
use waymark_route::{SignInSteps, Stakes, Step};

use super::state::Learning;
use crate::driver::{Gate, ReplayRules};
use crate::failure::{Failure, Outcome};
use crate::jobs::context::JobContext;
use crate::jobs::ledger::{self, Stored};
use crate::jobs::request::Request;

/// Views after the last stored call may have given out more refs.
const REFS_IN_DOUBT: u32 = 1000;

impl Learning {
    pub(in crate::jobs) async fn restore(
        job: &Arc<JobContext>,
        request: &Request,
        stored: Stored,
    ) -> Outcome<Self> {
        let mut learning = Self::new(job, request, stored.draft.unwrap_or_default()).await?;
        let driver = &mut learning.driver;
        driver.inputs = stored
            .inputs
            .into_iter()
            .chain(request.inputs.clone())
            .collect();
        (driver.followed, driver.background) = (stored.followed, stored.background);
        driver.viewer.refs = Refs::after(stored.last_ref + REFS_IN_DOUBT);
        learning.ledger = stored.ledger;
        learning
            .draft
            .declared
            .clone()
            .iter()
            .try_for_each(|input| learning.declare(input))?;
        Ok(learning)
    }

    /// Opens the draft's last page and does its steps again. Nothing that changes data is repeated, but for a sign-in.
    pub(in crate::jobs) async fn find_way_back(&mut self) -> Outcome<()> {
        let start = url_with_inputs(&self.draft.url, &self.driver.inputs);
        let (address, steps) = self.draft.way_back();
        let (address, steps): (_, Vec<_>) =
            (address.cloned(), steps.into_iter().cloned().collect());
        self.visit(address.as_ref().unwrap_or(&start)).await?;
        let sign_in = SignInSteps::of(&self.draft.route(), false);
        if let Some(address) = address.as_ref().filter(|_| sign_in.length > 0)
            && self.driver.window.report().await?.asks_for_sign_in
        {
            self.visit(&start).await?;
            self.redo(self.draft.steps[..sign_in.length].to_vec(), sign_in)
                .await?;
            self.visit(address).await?;
        }
        self.redo(steps, SignInSteps::default()).await
    }

    async fn redo(&mut self, steps: Vec<Step>, sign_in: SignInSteps) -> Outcome<()> {
        for (at, step) in steps.iter().enumerate() {
            let progress = self.job.begin_step();
            let rules = ReplayRules {
                is_a_trial: false,
                records: &[],
                rejected: &Vec::new,
                may_try: true,
                scrutiny: Default::default(),
                shows_a_record: true,
                may_gain: false,
                next: steps.get(at + 1).or(Some(step)),
            };
            let gate = Gate::new(|step| match sign_in.stakes(at, step) {
                Stakes::Reads => Ok(Stakes::Reads),
                _ => Err(Failure::misuse("a step on the way there changes data")),
            });
            progress
                .bound(self.driver.replay(step, &rules, gate, &progress))
                .await?;
        }
        ledger::arrive(&mut self.ledger, &self.driver);
        Ok(())
    }

    /// Goes back to a checkpoint. The steps since then are a dead end, and leave the draft.
    pub(super) async fn return_to(&mut self, name: &str) -> Outcome<String> {
        let checkpoints = &self.ledger.checkpoints;
        let Some(length) = checkpoints
            .iter()
            .find(|point| point.name == name)
            .map(|point| point.steps.min(self.draft.steps.len()))
        else {
            let names: Vec<_> = checkpoints
                .iter()
                .rev()
                .take(10)
                .map(|point| point.name.as_str())
                .collect();
            return Err(Failure::misuse(format!(
                "there is no checkpoint {name}. Set one with checkpoint NAME. There are: {}",
                names.join(", ")
            )));
        };
        let dropped = self.draft.steps.split_off(length);
        dropped
            .iter()
            .filter(|step| step.action.opens_block())
            .flat_map(|step| step.action.binds())
            .for_each(|name| self.driver.unbind(name));
        self.follow_open_rows();
        self.ledger.set_step(length);
        self.ledger.add_outcome(&format!("returned to {name}"));
        self.find_way_back().await?;
        if let Some(first) = dropped.iter().find(|step| step.may_submit()) {
            self.warn_of(first, "led to a dead end", true);
        }
        let lasting = if dropped.iter().any(|step| step.stakes() > Stakes::Reads) {
            ". What they changed on the site is not undone"
        } else {
            ""
        };
        Ok(format!(
            "back at {name}; {} left the draft{lasting}",
            count(dropped.len(), "step")
        ))
    }
}
