//! Taking a page over from its job, and handing it back.

use waymark_api::{ApiError, ControlRun, Driver, Result, RunCommand, RunState, SetDriver};

use waymark_route::timing::SCREEN_LOOK;

use super::screens::Live;

impl Live {
    pub async fn set_driver(&self, SetDriver { screen, driver }: SetDriver) -> Result<()> {
        let live = self.screen(screen)?;
        if live.driver() == driver {
            return Ok(());
        }
        let run = live.run();
        let control = |run: i64, command| self.jobs.control_run(ControlRun { run, command });
        if driver == Driver::Person {
            let running = run.filter(|run| run.state == RunState::Running);
            if let Some(run) = &running {
                control(run.id, RunCommand::Pause)?;
            }
            // Every step has a deadline, so this ends.
            while live.is_at_work() {
                tokio::time::sleep(SCREEN_LOOK).await;
            }
            let paused_run =
                running.is_some() && live.run().is_some_and(|run| run.state == RunState::Paused);
            let mut state = live.state.lock();
            (state.is_taken, state.paused_run) = (true, paused_run);
        } else {
            let paused_run = live.state.lock().paused_run;
            live.release();
            // Whoever takes the job's turn marks the writes that were sent by hand.
            drop(live.job().ok().and_then(|job| job.take_turn_now()));
            if live.driver() == Driver::Person {
                return Err(ApiError::conflict(
                    "No job is waiting for this page, so it stays yours.",
                ));
            }
            if let Some(run) = run.filter(|run| paused_run || run.state == RunState::Waiting) {
                control(run.id, RunCommand::Resume)?;
            }
        }
        live.announce();
        Ok(())
    }
}
