//! Follows an attempt, and writes its trace.

use std::collections::BTreeSet;

use waymark_api::{
    ConsoleLine, Event, StepOutcome, StepState, TRACE_FORMAT, Trace, TraceRequest, TraceStep,
};
use waymark_browser::{Window, now};
use waymark_route::words::clip;
use waymark_route::{Action, Route, Step};
use waymark_store::Store;

use super::browser::Test;
use super::redact::Redactor;
use crate::driver::Driver;

const LONGEST_LOGGED: usize = 2000;
const LONGEST_ADDRESS: usize = 500;

struct Begun {
    at: f64,
    /// That of the test, or of a route that it calls.
    task: String,
    outcome: StepOutcome,
}

pub struct TraceWriter {
    began: f64,
    /// A loop's steps are here once for each round.
    steps: Vec<Begun>,

    pub window: Option<Window>,
}

impl TraceWriter {
    pub fn new() -> Self {
        Self {
            began: now(),
            steps: Vec::new(),
            window: None,
        }
    }

    pub fn hear(&mut self, event: Event) {
        let Event::Step { task, outcome, .. } = event else {
            return;
        };
        let (begins, newest) = (
            outcome.state == StepState::Running,
            self.steps.len().saturating_sub(1),
        );
        // A call ends after the steps that it has led to.
        let is_it = |(place, known): &(usize, &mut Begun)| {
            let is_open = known.outcome.state == StepState::Running || *place == newest && !begins;
            is_open && known.task == task && known.outcome.step_id == outcome.step_id
        };
        match self.steps.iter_mut().enumerate().rfind(is_it) {
            Some((_, known)) => known.outcome = outcome,
            None => self.steps.push(Begun {
                at: now(),
                task,
                outcome,
            }),
        }
    }

    pub async fn page_view(driver: &mut Driver) -> Option<String> {
        let outline = tokio::time::timeout(
            waymark_route::timing::VIEW_LIMIT,
            driver.window.outline(&[]),
        )
        .await
        .ok()?
        .ok()?;
        Some(driver.viewer.page(&outline))
    }

    pub fn trace(
        self,
        store: &Store,
        test: &Test,
        routes: &[Route],
        cause: Option<String>,
        page: Option<String>,
        redactor: &Redactor,
    ) -> (Trace, Vec<(String, Vec<u8>)>) {
        let since = |at: f64| (at - self.began).max(0.0) as u64;
        let (mut images, mut steps, mut shown) = (Vec::new(), Vec::new(), BTreeSet::new());
        let own = test.files.first().cloned().unwrap_or_default();
        for (
            place,
            Begun {
                at,
                task,
                mut outcome,
            },
        ) in (1..).zip(self.steps)
        {
            if outcome.state == StepState::Running {
                outcome.state = StepState::Failed;
            }
            let jpeg = outcome
                .picture
                .take()
                .filter(|id| shown.insert(*id))
                .and_then(|id| store.picture(id).ok());
            let image = jpeg.is_some().then(|| match outcome.state {
                StepState::Failed => "failure.jpg".to_owned(),
                _ => format!("step-{place}.jpg"),
            });
            images.extend(image.clone().zip(jpeg));
            let texts = outcome
                .log
                .iter_mut()
                .chain(&mut outcome.expected)
                .chain(&mut outcome.seen);
            texts.for_each(|text| *text = redactor.text(text));
            let route = test
                .files
                .iter()
                .zip(routes)
                .find(|(file, _)| file.task == task)
                .map(|(_, route)| route);
            let step =
                route.and_then(|route| route.steps.iter().find(|step| step.id == outcome.step_id));
            let (line, within) = (
                step.map(line_of).unwrap_or_default(),
                (task != own.task).then_some(task),
            );
            steps.push(TraceStep {
                outcome,
                line: redactor.text(&line),
                within,
                at_ms: since(at),
                image,
            });
        }
        let window = self.window.filter(|_| test.traces);
        let console = window
            .iter()
            .flat_map(Window::console)
            .map(|logged| ConsoleLine {
                at_ms: since(logged.at),
                level: logged.level,
                text: clip(&redactor.text(&logged.text), LONGEST_LOGGED),
            });
        let requests = window
            .iter()
            .flat_map(|window| window.exchanges_since(0.0))
            .map(|exchange| TraceRequest {
                at_ms: since(exchange.started_at),
                url: clip(&redactor.text(&exchange.url), LONGEST_ADDRESS),
                took_ms: exchange
                    .ended_at
                    .map(|end| (end - exchange.started_at) as u64),
                method: exchange.method,
                status: exchange.status,
                failure: exchange.failure,
            });

        let trace = Trace {
            waymark_trace: TRACE_FORMAT,
            task: own.task,
            url: redactor.text(&own.route.url),
            started_at: self.began as i64,
            took_ms: since(now()),
            cause: cause.map(|cause| redactor.text(&cause)),
            steps,
            console: console.collect(),
            requests: requests.collect(),
            page: page.map(|view| redactor.text(&view)),
        };
        (trace, images)
    }
}

/// Until a field has been seen, nobody knows whether what is typed into it is a password.
fn line_of(step: &Step) -> String {
    match &step.action {
        Action::Fill { text } if step.sketch.is_some() && !text.contains("{{") => Step {
            action: Action::Fill { text: "…".into() },
            ..step.clone()
        }
        .line(),
        _ => step.line(),
    }
}
