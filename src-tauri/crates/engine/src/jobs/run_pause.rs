//! A run that is paused or parked, and how it goes on.

use waymark_api::{Event, Repair, Reply, RunState, Status};

use super::job::{Job, Steering};
use super::request::Request;
use super::run::{Halt, Run};
use super::{Desk, reply};

impl Halt {
    fn is_waiting(&self) -> bool {
        Status::from(self.failure.trouble) == Status::Waiting
    }
}

impl Run {
    /// It waited for a person half way, and the same call again is to take it further.
    pub fn waits_to_go_on(&self, request: &Request) -> bool {
        let Some(halt) = self.halt.as_ref().filter(|halt| halt.is_waiting()) else {
            return false;
        };
        let is_in_doubt = halt.sent
            && !self.is_in_own_sign_in()
            && !self.is_signing_in()
            && self
                .route
                .steps
                .get(self.at)
                .is_some_and(|step| step.risky || step.writes());
        let is_half_way = is_in_doubt
            || self
                .chain()
                .any(|run| run.has_committed || run.rows_done() > 0);
        is_half_way
            && request.inputs == self.outermost().request.inputs
            && self.driver.window.is_alive()
    }

    /// Goes on from where it is parked, with the repairs that have been approved since.
    pub async fn resume(&mut self, desk: &Desk, job: &Job) -> Reply {
        let Some(halt) = self.halt.take() else {
            return reply::error("the run has ended");
        };
        if halt.sent && !halt.is_waiting() {
            return self.park(desk, halt).await;
        }
        self.announce(desk, RunState::Running);
        let is_approved = |repair: &Repair| {
            desk.shared
                .store
                .repair(repair.id)
                .is_ok_and(|now| now.state == waymark_api::RepairState::Approved)
        };
        let step_id = self.route.steps.get(self.at).map(|step| step.id);
        for repair in self
            .withheld
            .extract_if(.., |repair| is_approved(repair))
            .collect::<Vec<_>>()
        {
            let is_ahead = self.route.steps[self.at..]
                .iter()
                .any(|step| step.id == repair.change.before.id);
            let _ = is_ahead && repair.change.apply(&mut self.route);
        }
        let step = self
            .route
            .steps
            .get(self.at)
            .filter(|step| Some(step.id) == step_id)
            .cloned();
        let placed = async {
            match step.filter(|_| halt.failure.wants_a_person()) {
                Some(step) if !self.after_person(desk, job, &step, halt.sent).await? => Ok(false),
                _ => self.skip_sign_in(desk, job).await.map(|()| true),
            }
        };
        match placed.await {
            Ok(true) => self.go_on(desk, job).await,
            Ok(false) => self.park(desk, halt).await,
            Err(failure) => {
                self.park(
                    desk,
                    Halt {
                        failure,
                        sent: false,
                    },
                )
                .await
            }
        }
    }

    /// Waits for as long as a person has paused the run, and returns whether they had.
    pub(super) async fn hold(&self, desk: &Desk, job: &Job, step_id: u32) -> bool {
        let holds = |steering: &Steering| {
            *steering == Steering::Pause || *steering == Steering::PauseBefore(step_id)
        };
        let is_held = holds(&job.steering.borrow());
        if is_held {
            job.steer(Steering::Pause);
            job.face.lock().step = None;
            self.announce(desk, RunState::Paused);
            let mut steering = job.steering.subscribe();
            job.cancellation()
                .run_until_cancelled(async {
                    steering.wait_for(|steering| !holds(steering)).await.is_ok()
                })
                .await;
            self.announce(desk, RunState::Running);
        }
        job.steering.send_if_modified(|steering| {
            *steering == Steering::OneStep
                && std::mem::replace(steering, Steering::Pause) != Steering::Pause
        });
        is_held
    }

    pub(super) fn announce(&self, desk: &Desk, state: RunState) {
        for run in self
            .chain()
            .filter_map(|run| desk.shared.store.set_run_state(run.id, state).ok())
        {
            desk.shared.emit(Event::Run { run });
        }
    }
}
