//! Taking a page over from its job, and handing it back.

use std::time::Duration;

use waymark_api::{ApiError, ControlRun, Driver, Result, RunCommand, RunState, SetDriver};

use super::Live;
use crate::jobs::Jobs;

const LOOK_EVERY: Duration = Duration::from_millis(20);

impl Live {
    pub async fn set_driver(
        &self,
        jobs: &Jobs,
        SetDriver { screen, driver }: SetDriver,
    ) -> Result<()> {
        let seat = self.seat(screen)?;
        if seat.driver() == driver {
            return Ok(());
        }
        let run = seat.run();
        let control = |run: i64, command| jobs.control_run(ControlRun { run, command });
        if driver == Driver::Person {
            let running = run.filter(|run| run.state == RunState::Running);
            if let Some(run) = &running {
                control(run.id, RunCommand::Pause).await?;
            }
            // Every step has a deadline, so this ends.
            while seat.is_at_work() {
                tokio::time::sleep(LOOK_EVERY).await;
            }
            let paused_run =
                running.is_some() && seat.run().is_some_and(|run| run.state == RunState::Paused);
            let mut state = seat.state.lock();
            (state.is_taken, state.paused_run) = (true, paused_run);
        } else {
            let paused_run = seat.state.lock().paused_run;
            seat.release();
            if seat.driver() == Driver::Person {
                return Err(ApiError::conflict(
                    "No job is waiting for this page, so it stays yours.",
                ));
            }
            if let Some(run) = run.filter(|run| paused_run || run.state == RunState::Waiting) {
                control(run.id, RunCommand::Resume).await?;
            }
        }
        seat.announce();
        Ok(())
    }
}
