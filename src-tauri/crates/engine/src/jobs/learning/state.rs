//! What is kept of a task between the calls that teach it.

use std::collections::HashMap;
use std::sync::Arc;

use waymark_route::ledger::Ledger;
use waymark_route::syntax::Line;

use crate::driver::Driver;
use crate::failure::Outcome;
use crate::jobs::context::JobContext;
use crate::jobs::draft::Draft;
use crate::jobs::ledger;
use crate::jobs::looking::Reader;
use crate::jobs::request::Request;
use crate::pictures::Screenshot;

pub struct Learning {
    pub(super) job: Arc<JobContext>,
    pub driver: Driver,
    pub task: String,
    pub draft: Draft,
    pub(in crate::jobs) ledger: Ledger,
    /// Each step's control, by step id.
    pub(super) pictures: HashMap<u32, Screenshot>,
}

impl Learning {
    pub(super) async fn new(
        job: &Arc<JobContext>,
        request: &Request,
        draft: Draft,
    ) -> Outcome<Self> {
        {
            let mut status = job.status.lock();
            (status.run, status.route, status.task) = (None, None, request.task.clone());
        }
        let window = job.new_window(&draft.browser).await?;
        let mut driver = Driver::new(
            job.shared.clone(),
            window,
            request.inputs.clone(),
            request.files.clone(),
        );
        driver.vault.set_environment(&request.environment);
        Ok(Self {
            job: job.clone(),
            driver,
            task: request.task.clone(),
            draft,
            ledger: Ledger::new(&request.task),
            pictures: HashMap::new(),
        })
    }

    pub(in crate::jobs) fn reader(&mut self) -> Reader<'_> {
        Reader {
            driver: &mut self.driver,
            ledger: &mut self.ledger,
            job: &self.job,
        }
    }

    /// It has only looked, as a question about one page does.
    pub fn has_only_looked(&self) -> bool {
        self.draft.steps.iter().all(|step| step.action.observes())
            && !self.ledger.has_notes()
            && self.draft.in_doubt.is_none()
    }

    /// The same question again wants today's answer, and not the page from when it was first asked.
    pub fn is_asked_again(&self, request: &Request) -> bool {
        let repeats = |(_, line): &(usize, Line)| {
            let Line::Do(new) = line else { return false };
            let is_lasting = |query: &waymark_route::syntax::Query| !query.has_ref();
            new.target.as_ref().is_some_and(is_lasting)
                && self
                    .draft
                    .steps
                    .iter()
                    .any(|step| step.action == new.action)
        };
        self.has_only_looked() && request.lines.iter().any(repeats)
    }

    pub fn remember(&self) {
        let job = &self.job;
        if self.has_only_looked() {
            ledger::forget(&job.shared, &job.key);
        } else {
            ledger::store(
                &job.shared,
                &job.key,
                &self.ledger,
                Some(&self.draft),
                &self.driver,
            );
        }
    }
}
