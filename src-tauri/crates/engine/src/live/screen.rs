//! One screen: a job's window, and the person in front of it.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use waymark_api::{
    ApiError, Driver, Event, Inputs, Question, Result, RunState, Screen, ScreenJob, ScreenTab,
    SelectOption,
};
use waymark_browser::{Element, Held, Window};
use waymark_route::timing::BROWSER_LIMIT;

use super::frame_cache::FrameCache;
use super::recording::Recorder;
use crate::Shared;
use crate::jobs::Job;

const LEAVE: &str = "Leave this page? What you have entered may be lost.";

/// A screen that a person has opened, and no job has a claim on.
pub enum Own {
    Editing { inputs: Inputs },
    Recording(Recorder),
}

/// A drop-down whose options the studio is showing.
#[derive(Clone)]
pub struct OpenMenu {
    pub select: Element,
    pub options: Vec<SelectOption>,
}

#[derive(Default)]
pub struct State {
    pub is_taken: bool,
    /// Taking over paused the run, so handing back resumes it.
    pub paused_run: bool,
    /// The step at which its run was broken when a person last pressed something in the page.
    worked_at: Option<String>,
    pub menu: Option<OpenMenu>,
    /// A task follows the screen for its viewers.
    pub is_attended: bool,
    /// As viewers were last told it.
    pub told: Option<Screen>,
    /// The ids of its tabs, in the order in which they were first seen.
    tab_order: Vec<String>,
}

pub struct LiveScreen {
    pub id: i64,
    pub shared: Arc<Shared>,
    pub window: Window,
    pub own: Option<Own>,
    pub state: Mutex<State>,
    pub frames: tokio::sync::Mutex<FrameCache>,
    job: Weak<Job>,
}

pub fn closed(screen: i64) -> ApiError {
    ApiError::not_found(format!("Screen {screen} has been closed."))
}

impl LiveScreen {
    pub fn new(job: &Arc<Job>, own: Option<Own>) -> Option<Arc<Self>> {
        let status = job.status.lock();
        let (id, window, shared) = (status.screen, status.window.clone()?, job.shared.clone());
        let (state, frames) = Default::default();
        Some(Arc::new(Self {
            id,
            shared,
            window,
            own,
            state,
            frames,
            job: Arc::downgrade(job),
        }))
    }

    /// Its job, for as long as that has not begun anew or given its window up.
    pub fn job(&self) -> Result<Arc<Job>> {
        let is_here = |job: &Arc<Job>| {
            let status = job.status.lock();
            status.screen == self.id && status.window.is_some()
        };
        self.job
            .upgrade()
            .filter(is_here)
            .ok_or_else(|| closed(self.id))
    }

    pub fn is_open(&self) -> bool {
        let Ok(job) = self.job() else { return false };
        let status = job.status.lock().clone();
        let is_of_use =
            status.run.is_some() || !status.is_reusable && (status.is_busy || status.is_unfinished);
        // A recording can still be saved when its browser has died.
        self.recorder().is_some() || is_of_use && self.window.is_alive()
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        if let Some(Own::Recording(recorder)) = &self.own {
            Some(recorder)
        } else {
            None
        }
    }

    pub fn run(&self) -> Option<waymark_api::RunSummary> {
        let run = self.job().ok()?.status.lock().run?;
        self.shared.store.run(run).ok().map(|detail| detail.summary)
    }

    pub fn inputs(&self) -> Inputs {
        let run = self.job().ok().and_then(|job| job.status.lock().run);
        match &self.own {
            Some(Own::Editing { inputs }) => inputs.clone(),
            _ => run
                .and_then(|run| self.shared.store.run(run).ok())
                .map(|run| run.inputs)
                .unwrap_or_default(),
        }
    }

    /// Whether the job is doing a step, or is about to.
    pub fn is_at_work(&self) -> bool {
        match self.run() {
            Some(run) => run.state == RunState::Running,
            None => self.own.is_none() && self.job().is_ok_and(|job| job.status.lock().is_busy),
        }
    }

    pub fn driver(&self) -> Driver {
        if self.own.is_some()
            || self.run().is_some_and(|run| {
                matches!(
                    run.state,
                    RunState::Done | RunState::Rehearsed | RunState::Stopped
                )
            })
        {
            return Driver::Person;
        }
        // A job that is told to go on takes its page back.
        if self.state.lock().is_taken && self.is_at_work() {
            self.release();
        }
        if self.state.lock().is_taken {
            Driver::Person
        } else {
            Driver::Job
        }
    }

    /// With its row, if it is in a loop.
    fn broken_step(&self) -> Option<String> {
        self.run()
            .filter(|run| run.state == RunState::Broken)?
            .setback?
            .step
    }

    pub fn note_handwork(&self) {
        if let Ok(job) = self.job()
            && self.run().is_some_and(|run| run.state.stands_still())
        {
            job.status
                .lock()
                .handwork_since
                .get_or_insert_with(waymark_browser::now);
        }
        let step = self.broken_step();
        if std::mem::replace(&mut self.state.lock().worked_at, step.clone()) != step {
            self.announce();
        }
    }

    pub fn is_worked_by_hand(&self) -> bool {
        self.broken_step()
            .is_some_and(|step| self.state.lock().worked_at == Some(step))
    }

    pub fn release(&self) {
        let mut state = self.state.lock();
        (state.is_taken, state.paused_run, state.menu) = (false, false, None);
        self.window.stop_holding();
    }

    pub fn question(&self) -> Option<Question> {
        let menu = || {
            self.state.lock().menu.clone().map(|menu| Question::Select {
                options: menu.options,
            })
        };
        let held = self.window.held().map(|held| match held {
            Held::Alert { message } => Question::Alert { message },
            Held::Confirm { message } => Question::Confirm { message },
            Held::Leave => Question::Confirm {
                message: LEAVE.into(),
            },
            Held::Prompt {
                message,
                suggestion,
            } => Question::Prompt {
                message,
                suggestion,
            },
            // A step uploads one file.
            Held::Files { multiple, .. } => Question::Files {
                multiple: multiple && self.recorder().is_none(),
            },
        });
        held.or_else(menu)
    }

    async fn tabs(&self) -> Vec<ScreenTab> {
        let mut tabs = tokio::time::timeout(BROWSER_LIMIT, self.window.tabs())
            .await
            .ok()
            .and_then(|tabs| tabs.ok());
        let order = &mut self.state.lock().tab_order;
        for tab in tabs.iter().flatten() {
            if !order.contains(&tab.id) {
                order.push(tab.id.clone());
            }
        }
        tabs.iter_mut()
            .for_each(|tabs| tabs.sort_by_key(|tab| order.iter().position(|id| *id == tab.id)));
        let shown = |tab: waymark_browser::TabInfo| ScreenTab {
            id: tab.id,
            title: tab.title,
            url: tab.url,
            current: tab.is_current,
        };
        tabs.into_iter().flatten().map(shown).collect()
    }

    pub async fn describe(&self) -> Result<Screen> {
        let (tabs, history) = tokio::join!(
            self.tabs(),
            tokio::time::timeout(BROWSER_LIMIT, self.window.neighbours())
        );
        let [back, forward] = history
            .ok()
            .and_then(|history| history.ok())
            .unwrap_or_default();
        let job = self.job()?;
        let status = job.status.lock().clone();
        Ok(Screen {
            id: self.id,
            job: match (&self.own, status.run) {
                (Some(Own::Editing { .. }), _) => ScreenJob::Editing,
                (Some(Own::Recording(_)), _) => ScreenJob::Recording,
                (None, Some(_)) => ScreenJob::Run,
                (None, None) if self.job()?.key.is_a_sign_in() => ScreenJob::SignIn,
                (None, None) => ScreenJob::Learning,
            },
            run: status.run,
            route: status.route,
            task: status.task,
            profile: job.key.profile.clone(),
            driver: self.driver(),
            tabs,
            can_go_back: back.is_some(),
            can_go_forward: forward.is_some(),
            question: self.question(),
            worked_by_hand: self.is_worked_by_hand(),
        })
    }

    pub fn announce(&self) {
        self.shared.emit(Event::Screens);
    }
}
