//! What a person does with jobs through the live view: opening their own, closing any, and repairing by pointing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use waymark_api::{ApiError, Author, Call, Event, Origin, Result, StartRecording, Status};
use waymark_browser::Element;
use waymark_route::RepairKind;
use waymark_route::syntax::Instruction;

use super::Desk;
use super::job::{Job, Key, Steering, Turn, Work};
use super::learning::Learning;
use super::reply::Draft;
use super::request::Request;
use super::run::{Halt, Run};
use crate::driver::{Failure, Outcome, Trouble};

/// No task's key starts so, and so no call can reach a person's own job.
const PERSONS: char = '\0';

static OPENED: AtomicU64 = AtomicU64::new(0);

impl Job {
    pub fn is_a_persons(&self) -> bool {
        self.key.task.starts_with(PERSONS)
    }
}

impl Desk {
    pub fn persons_job(&self, profile: &str, site: &str, task: &str) -> Arc<Job> {
        let unique = format!("{PERSONS}{}", OPENED.fetch_add(1, Ordering::Relaxed));
        self.job(
            &Key {
                profile: profile.into(),
                site: site.into(),
                task: unique,
                lane: 0,
            },
            task,
        )
    }

    pub fn recording_job(
        &self,
        StartRecording { task, url, profile }: StartRecording,
    ) -> Result<(Arc<Job>, Request)> {
        if task.trim().is_empty() || url.trim().is_empty() {
            return Err(ApiError::invalid(
                "A recording needs a task and a start address. Give both.",
            ));
        }
        let call = Call {
            task,
            url: Some(url),
            profile,
            origin: Origin::Studio,
            ..Call::default()
        };
        let request = Request::read(self, call).map_err(ApiError::invalid)?;
        if let Some(saved) = &request.saved {
            return Err(ApiError::conflict(already_saved(&saved.name)));
        }
        Ok((
            self.persons_job(&request.key.profile, &request.key.site, &request.task),
            request,
        ))
    }

    pub async fn open_recording(&self, job: &Arc<Job>, request: &Request) -> Outcome<Learning> {
        Learning::open(self, job, request, request.start_url().unwrap_or_default()).await
    }

    /// Returns the route's id.
    pub async fn save_recording(&self, job: &Job, learning: &mut Learning) -> Outcome<i64> {
        if let Some(saved) = self
            .shared
            .store
            .route_for(&job.key.site, &learning.task)?
            .filter(|saved| !saved.retired)
        {
            return Err(Failure::new(Trouble::Usage, already_saved(&saved.name)));
        }
        let mut draft = Draft::new(Status::Ok, "");
        let saved = learning.save(self, Origin::Studio, &mut draft).await;
        saved
            .map(|saved| saved.id)
            .ok_or_else(|| Failure::new(Trouble::Usage, draft.headline))
    }

    /// Closes the window before the turn is given up, so that nobody finds it in between.
    pub fn clear_after(&self, job: &Job, mut turn: Turn) {
        *turn = Work::Nothing;
        if let Some(window) = job.face.lock().window.take() {
            window.stop_holding();
            window.close();
        }
        self.shared.emit(Event::Screens);
    }

    /// Stops whatever the job is doing, and closes its window.
    pub async fn dismiss(&self, job: &Arc<Job>) {
        job.cancel();
        let mut turn = job.take_turn().await;
        if let Work::Run(run) = &mut *turn
            && run.is_parked()
        {
            run.abandon(self);
        }
        self.clear_after(job, turn);
    }

    /// Sets a broken run going again, with the element as its broken step's control.
    pub fn repair_on(self: &Arc<Self>, job: &Arc<Job>, element: Element) -> Result<()> {
        let not_broken =
            || ApiError::conflict("This run is not broken, so there is nothing to repair.");
        let mut turn = job.take_turn_now().ok_or_else(not_broken)?;
        let Work::Run(run) = &mut *turn else {
            return Err(not_broken());
        };
        let step = run
            .route
            .steps
            .get(run.at)
            .filter(|_| run.is_parked())
            .ok_or_else(not_broken)?;
        if step.target.is_none() || step.destination.is_some() {
            return Err(ApiError::invalid(
                "The broken step does not work one control. Edit it instead.",
            ));
        }
        let instruction = Instruction {
            optional: step.optional,
            ..Instruction::new(step.action.clone(), None)
        };
        run.announce(self, waymark_api::RunState::Running);
        job.steer(Steering::Go);
        let (desk, job) = (self.clone(), job.clone());
        tokio::spawn(async move {
            if let Work::Run(run) = &mut *turn {
                desk.keep_for_caller(&job, run)(
                    run.redo_on(&desk, &job, &instruction, element).await,
                );
            }
        });
        Ok(())
    }
}

impl Run {
    async fn redo_on(
        &mut self,
        desk: &Desk,
        job: &Job,
        instruction: &Instruction,
        element: Element,
    ) -> waymark_api::Reply {
        match self
            .rewrite(
                desk,
                job,
                RepairKind::Replace,
                instruction,
                Some(element),
                Author::Person,
            )
            .await
        {
            Ok(()) => self.go_on(desk, job).await,
            Err(failure) => {
                let trouble = if failure.trouble == Trouble::Cancelled {
                    failure.trouble
                } else {
                    Trouble::Unmet
                };
                let failure = Failure::new(
                    trouble,
                    format!("that control did not repair it: {}", failure.sentence()),
                );
                let sent = self.halt.as_ref().is_some_and(|halt| halt.sent);
                self.park(desk, Halt { failure, sent }).await
            }
        }
    }
}

fn already_saved(name: &str) -> String {
    format!(
        "This site has a route for that task already: {name}. Word the task differently, or delete that route."
    )
}
