//! Brings the browser to where the draft ends: after a restart, or to leave a dead end.

use std::sync::Arc;

use waymark_route::template::url_with_inputs;
use waymark_route::view::Refs;
use waymark_route::words::count;
use waymark_route::{Route, Step};

use super::Learning;
use crate::driver::{Failure, Outcome, Terms, Trouble};
use crate::jobs::Desk;
use crate::jobs::job::Job;
use crate::jobs::notes::{self, Stored};
use crate::jobs::request::Request;
use crate::jobs::trail::changes_data;

/// Views after the last stored call may have given out more refs.
const REFS_IN_DOUBT: u32 = 1000;

impl Learning {
    pub(super) async fn restore(
        desk: &Desk,
        job: &Arc<Job>,
        request: &Request,
        stored: Stored,
    ) -> Outcome<Self> {
        let mut learning = Self::new(desk, job, request, stored.trail.unwrap_or_default()).await?;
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
            .trail
            .declared
            .clone()
            .iter()
            .try_for_each(|input| learning.declare(input))?;
        Ok(learning)
    }

    /// Opens the draft's last page and does its steps again. Nothing that changes data is repeated, but for a sign-in.
    pub(super) async fn find_way_back(&mut self, desk: &Desk, job: &Job) -> Outcome<()> {
        let start = url_with_inputs(&self.trail.url, &self.driver.inputs);
        let (address, steps) = self.trail.way_back();
        let (address, steps): (_, Vec<_>) =
            (address.cloned(), steps.into_iter().cloned().collect());
        self.visit(desk, job, address.as_ref().unwrap_or(&start))
            .await?;
        let sign_in = Route {
            steps: self.trail.steps.clone(),
            ..Route::default()
        }
        .sign_in_length();
        if let (Some(length), Some(address)) = (sign_in, &address)
            && self.driver.window.report().await?.asks_for_sign_in
        {
            self.visit(desk, job, &start).await?;
            self.redo(desk, job, self.trail.steps[..length].to_vec())
                .await?;
            self.visit(desk, job, address).await?;
        }
        self.redo(desk, job, steps).await
    }

    async fn redo(&mut self, desk: &Desk, job: &Job, steps: Vec<Step>) -> Outcome<()> {
        for step in &steps {
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            let terms = Terms {
                records: &[],
                rejected: &Vec::new,
                may_try: true,
                next: None,
                before_sending: &|| Ok(()),
            };
            progress
                .bound(self.driver.replay(step, &terms, &progress))
                .await?;
        }
        notes::arrive(&mut self.ledger, &self.driver);
        Ok(())
    }

    /// Goes back to a checkpoint. The steps since then are a dead end, and leave the draft.
    pub(super) async fn return_to(
        &mut self,
        desk: &Desk,
        job: &Job,
        name: &str,
    ) -> Outcome<String> {
        let checkpoints = &self.ledger.checkpoints;
        let Some(length) = checkpoints
            .iter()
            .find(|point| point.name == name)
            .map(|point| point.steps.min(self.trail.steps.len()))
        else {
            let names: Vec<_> = checkpoints
                .iter()
                .rev()
                .take(10)
                .map(|point| point.name.as_str())
                .collect();
            return Err(Failure::new(
                Trouble::Usage,
                format!(
                    "there is no checkpoint {name}. Set one with checkpoint NAME. There are: {}",
                    names.join(", ")
                ),
            ));
        };
        let dropped = self.trail.steps.split_off(length);
        dropped
            .iter()
            .filter(|step| step.action.opens_block())
            .flat_map(|step| step.action.binds())
            .for_each(|name| self.driver.unbind(name));
        self.follow_open_rows();
        self.ledger.set_step(length);
        self.ledger.add_outcome(&format!("returned to {name}"));
        self.find_way_back(desk, job).await?;
        if let Some(first) = dropped.iter().find(|step| step.may_submit()) {
            self.warn_of(first, "led to a dead end", true);
        }
        let lasting = if dropped.iter().any(changes_data) {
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
