//! What is written down of one route's run: each step's outcome, and its end.

use std::sync::Arc;

use waymark_api::{Event, StepOutcome, StepState};
use waymark_route::Step;
use waymark_route::template::with_inputs;
use waymark_store::{LocatorTrial, RunEnd};

use crate::driver::Driver;
use crate::failure::Failure;
use crate::pictures::{Cut, Screenshot};
use crate::progress::Progress;
use crate::shared::Shared;

pub struct RunRecord {
    pub id: i64,
    shared: Arc<Shared>,
    task: String,
    /// How many steps the route has.
    pub steps: usize,
    /// A loop's steps are here once, as they last went.
    pub outcomes: Vec<StepOutcome>,
    pub trials: Vec<LocatorTrial>,
    /// What its reply says besides the values.
    pub remarks: Vec<String>,
    /// Those of them that say what its lists and loops have left out.
    pub caveats: Vec<String>,
}

impl RunRecord {
    pub fn new(shared: Arc<Shared>, id: i64, task: &str, steps: usize) -> Self {
        Self {
            id,
            shared,
            task: task.into(),
            steps,
            outcomes: Vec::new(),
            trials: Vec::new(),
            remarks: Vec::new(),
            caveats: Vec::new(),
        }
    }

    /// Notes how the step at this place stands.
    pub fn report(
        &mut self,
        (at, step): (usize, &Step),
        state: StepState,
        failure: Option<&Failure>,
        driver: &Driver,
        progress: &Progress,
    ) {
        let mask = |text: &str| driver.vault.mask(text);
        let earlier = self
            .outcomes
            .extract_if(.., |earlier| earlier.step_id == step.id)
            .next();
        let outcome = StepOutcome {
            step_id: step.id,
            number: at as u32 + 1,
            intent: mask(&with_inputs(&step.intent, &driver.inputs)),
            state,
            took_ms: progress.elapsed().as_millis() as u64,
            log: progress.lines().iter().map(|line| mask(line)).collect(),
            expected: failure
                .and_then(|failure| failure.expected.as_deref())
                .map(mask),
            seen: failure.map(|failure| mask(&failure.cause.to_string())),
            needs_confirming: failure.is_some_and(crate::jobs::reply::needs_confirming),
            picture: earlier
                .filter(|earlier| earlier.state != StepState::Failed)
                .and_then(|earlier| earlier.picture),
        };
        if state != StepState::Running {
            tracing::info!(number = outcome.number, ?state, took_ms = outcome.took_ms, log = ?outcome.log, seen = outcome.seen);
        }
        self.emit(&outcome);
        let place = self
            .outcomes
            .partition_point(|other| other.number < outcome.number);
        self.outcomes.insert(place, outcome);
    }

    /// The step keeps the cause for which it broke.
    pub fn note_refused_repair(&mut self, step_id: u32, failure: &Failure) {
        let own = self
            .outcomes
            .iter_mut()
            .filter(|outcome| outcome.step_id == step_id);
        own.for_each(|outcome| {
            outcome.needs_confirming = crate::jobs::reply::needs_confirming(failure)
        });
    }

    pub async fn add_picture(
        &mut self,
        step_id: u32,
        cut: Cut,
        driver: &mut Driver,
        progress: &Progress,
    ) -> Option<()> {
        // A test's pictures leave the machine.
        if let Some(context) = &self.shared.context {
            driver
                .vault
                .guard_keys(&context.logins(&driver.window).await);
        }
        let jpeg = Screenshot::take(&driver.window, &driver.vault, progress.control().as_ref())
            .await?
            .develop(cut)
            .await?;
        let place = self
            .outcomes
            .iter()
            .position(|outcome| outcome.step_id == step_id)?;
        self.outcomes[place].picture = self.shared.store.add_picture(&jpeg).ok();
        self.emit(&self.outcomes[place]);
        Some(())
    }

    fn emit(&self, outcome: &StepOutcome) {
        let (run, task, of) = (Some(self.id), self.task.clone(), self.steps as u32);
        self.shared.emit(Event::Step {
            run,
            task,
            of,
            outcome: outcome.clone(),
        });
    }

    /// Adds its own steps and trials to `end`. The site's work is done or not whatever happens here, so a
    /// storage fault must not change the reply.
    pub fn store_end(&mut self, end: RunEnd) {
        let mut steps = self.outcomes.clone();
        // A call is still going when the route that it called fails.
        for step in steps
            .iter_mut()
            .filter(|step| step.state == StepState::Running)
        {
            (step.state, step.seen) = (StepState::Failed, end.cause.clone());
        }
        let end = RunEnd {
            steps,
            trials: std::mem::take(&mut self.trials),
            ..end
        };
        self.shared
            .unstored
            .end_run(&self.shared.store, self.id, end);
        self.shared.emit(Event::Screens);
    }
}
