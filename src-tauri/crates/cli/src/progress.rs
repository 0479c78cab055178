//! Shows a job's steps on the terminal while it goes.

use std::io::{self, IsTerminal};
use std::time::Duration;

use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use waymark_api::{
    Api, ApiError, Client, ControlRun, ErrorCode, Event, Origin, Result, RunCommand, RunState,
    RunSummary, StepOutcome, StepState,
};
use waymark_route::task_key;

use crate::output::{Output, aside, clean};
use crate::words::{duration, word};

/// Awaits `work`, which is the job with this task or route name. On a terminal, Ctrl-C stops its run.
pub async fn follow<T>(
    client: &Client,
    job: &str,
    output: Output,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    if output.json || !io::stderr().is_terminal() {
        return work.await;
    }
    let mut events = client.subscribe().await?;
    let mut progress = Progress::new(job);
    let mut work = std::pin::pin!(work);
    loop {
        tokio::select! {
            biased;
            Some(event) = events.next() => progress.see(event),
            result = &mut work => return result,
            Ok(()) = tokio::signal::ctrl_c() => progress.interrupt(client).await?,
        }
    }
}

struct Progress {
    key: String,
    run: Option<i64>,
    stopping: bool,
    spinner: ProgressBar,
}

impl Progress {
    fn new(job: &str) -> Self {
        let look = ProgressStyle::with_template("  {spinner:.cyan} {wide_msg}");
        let spinner = ProgressBar::new_spinner()
            .with_style(look.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        spinner.set_message("Opening the site");
        spinner.enable_steady_tick(Duration::from_millis(80));
        Self {
            key: task_key(job),
            run: None,
            stopping: false,
            spinner,
        }
    }

    /// Other clients' jobs send events too.
    fn see(&mut self, event: Event) {
        match event {
            Event::Run { run } if self.run.is_none() && self.is_our_start(&run) => {
                self.run = Some(run.id)
            }
            Event::Step {
                run,
                task,
                of,
                outcome,
            } if self.is_our_step(run, &task) => self.show(&outcome, of),
            _ => {}
        }
    }

    fn is_our_start(&self, run: &RunSummary) -> bool {
        let named = run.route == self.key || task_key(&run.task) == self.key;
        named && run.origin == Origin::Cli && run.state == RunState::Running
    }

    fn is_our_step(&self, run: Option<i64>, task: &str) -> bool {
        if self.run.is_some() {
            run == self.run
        } else {
            task_key(task) == self.key
        }
    }

    fn show(&self, step: &StepOutcome, of: u32) {
        let place = if of == 0 {
            step.number.to_string()
        } else {
            format!("{}/{of}", step.number)
        };
        let text = format!(
            "{} {}",
            style(place).for_stderr().dim(),
            clean(&step.intent)
        );
        let (mark, remark) = match step.state {
            StepState::Running => return self.spinner.set_message(text),
            StepState::Passed => (style("✓").green(), duration(step.took_ms)),
            StepState::Healed | StepState::Repaired => (style("✓").yellow(), word(step.state)),
            StepState::Skipped => (style("–").dim(), word(step.state)),
            StepState::Failed => (style("✗").red(), word(step.state)),
        };
        self.spinner.set_message("");
        self.spinner.suspend(|| {
            aside(format!(
                "  {} {text}  {}",
                mark.for_stderr(),
                style(remark).for_stderr().dim()
            ))
        });
    }

    async fn interrupt(&mut self, client: &Client) -> Result<()> {
        let Some(run) = self.run.filter(|_| !self.stopping) else {
            let text = "Interrupted. The engine goes on with the job; `waymark stop` ends it.";
            return Err(ApiError::new(ErrorCode::Disconnected, text));
        };
        self.stopping = true;
        self.spinner.set_message("Stopping");
        // It fails if the run has just ended, and then its reply is on the way.
        let _ = client
            .control_run(ControlRun {
                run,
                command: RunCommand::Stop,
            })
            .await;
        Ok(())
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
