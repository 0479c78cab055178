//! The draft of a recording, and what is done to it other than by mouse and keys.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use futures::future::join_all;
use tokio::sync::watch;
use waymark_api::{Event, InputEvent, Inputs, Navigation, Recording};
use waymark_browser::{Element, Point, Questions, Window};
use waymark_route::syntax::Instruction;
use waymark_route::template::{is_name, literally};
use waymark_route::timing::REACTION;
use waymark_route::words::clip;
use waymark_route::{Action, Cause, ProposedInput, Step, Trouble};
use waymark_store::SavedRoute;

use super::gesture::{Gesture, Worth};
use super::late::Late;
use crate::catalogue;
use crate::driver::{Gate, Learned, Lesson};
use crate::failure::{Failure, Outcome};
use crate::jobs::{Job, Learning};
use crate::live::relay::{choose, go, pass};
use crate::progress::Progress;

const MOST_STEPS: usize = 1000;
const LONGEST_EXPECTED: usize = 300;

pub struct RecordingSession {
    pub job: Arc<Job>,
    pub learning: Learning,
    pub gesture: Option<Gesture>,
    pub late: Late,
    /// Where the mouse button went down.
    pub pressed_at: Point,
    /// The modifiers of that press.
    pub held_keys: u8,
    /// By step id: why the site turned the step down, and what a read returned.
    pub faults: HashMap<u32, String>,
    values: HashMap<u32, String>,
    last_id: u32,
    caveat: Option<String>,
    /// It has been saved or discarded.
    is_over: bool,
    published: watch::Sender<Recording>,
}

fn misuse<T>(problem: impl Into<String>) -> Outcome<T> {
    Err(Failure::misuse(problem))
}

impl RecordingSession {
    pub fn new(
        job: Arc<Job>,
        learning: Learning,
        faults: HashMap<u32, String>,
        caveat: Option<String>,
    ) -> (Self, watch::Receiver<Recording>) {
        let (published, recording) = watch::channel(Recording::default());
        let (late, pressed_at, values) = Default::default();
        let last_id = learning.draft.last_id;
        (
            Self {
                job,
                learning,
                gesture: None,
                late,
                pressed_at,
                held_keys: 0,
                faults,
                values,
                last_id,
                caveat,
                is_over: false,
                published,
            },
            recording,
        )
    }

    pub fn window(&self) -> &Window {
        &self.learning.driver.window
    }

    pub fn progress(&self) -> Progress {
        Progress::new(
            self.job.shared.settings().step_timeout(),
            self.job.cancellation(),
        )
    }

    pub fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub async fn note_shown(&self) {
        let Ok(top) = self.window().top().await else {
            return;
        };
        let documents: Vec<_> = [top].into_iter().chain(self.window().frames()).collect();
        // A frame that is stuck is left out.
        let _ = tokio::time::timeout(
            REACTION,
            join_all(documents.iter().map(|document| document.note_shown())),
        )
        .await;
    }

    pub fn keep(&mut self, mut learned: Learned) {
        self.learning.driver.make_lasting(&mut learned.step);
        learned.step.intent = learned.step.default_intent();
        self.learning.add(learned);
    }

    /// A field that is filled again before its form has been accepted needs only its last text.
    pub fn drop_overwritten(&mut self, again: &Step) {
        let Learning { draft, driver, .. } = &mut self.learning;
        let query = |step: &Step| step.target.as_ref().map(|target| target.query.clone());
        let is_open = |step: &Step| {
            step.id == again.id
                || step.action.sets_state() && !step.writes()
                || self.faults.contains_key(&step.id)
                || step.check.is_empty()
// Such as the button that shows what is being typed.
|| again.types_password() && step.check == [waymark_route::Effect::Changed]
        };
        let start = draft
            .steps
            .iter()
            .rposition(|step| !is_open(step))
            .map_or(0, |at| at + 1);
        let is_overwritten = |step: &mut Step| {
            matches!(step.action, Action::Fill { .. })
                && step.id != again.id
                && query(step) == query(again)
        };
        draft
            .steps
            .extract_if(start.., is_overwritten)
            .for_each(drop);
        let mut others = draft.steps.clone();
        others.retain(|step| step.id != again.id);
        driver.vault.discard_unused(&others);
    }

    /// A form that was turned down and is now sent again needs sending only once.
    pub fn drop_failed_tries(&mut self, again: &Step) {
        let steps = &mut self.learning.draft.steps;
        let last_try = steps.iter().rposition(|step| {
            self.faults.contains_key(&step.id) || step.writes() || step.opens_a_page()
        });
        // It may have been sent with Enter then, and with its button now.
        let sent = |step: &Step| {
            step.learned_writes()
                .into_iter()
                .map(|write| (write.method, write.pattern))
                .collect::<Vec<_>>()
        };
        let is_repeated = |step: &Step| {
            step.line() == again.line() || !sent(step).is_empty() && sent(step) == sent(again)
        };
        if let Some(at) = last_try
            .filter(|at| self.faults.contains_key(&steps[*at].id) && is_repeated(&steps[*at]))
        {
            steps.remove(at);
        }
    }

    pub fn publish(&self) {
        let watched = self
            .gesture
            .as_ref()
            .filter(|gesture| gesture.seen.is_none())
            .map(|it| it.learned.step.id);
        let detail = |step: &Step| {
            let mut detail = catalogue::describe(step.clone(), &[], &[]);
            let fault = self.faults.get(&step.id).map(|cause| {
                format!(
                    "it did not work: {}",
                    self.learning.driver.vault.mask(cause)
                )
            });
            detail.weakness = fault
                .or(detail.weakness)
                .filter(|_| watched != Some(step.id));
            detail
        };
        let value = |step: &Step| match &step.action {
            Action::Read { name, .. } => {
                Some((name.clone(), self.values.get(&step.id)?.as_str().into()))
            }
            _ => None,
        };
        let steps = &self.learning.draft.steps;
        let recording = Recording {
            steps: steps.iter().map(detail).collect(),
            values: steps.iter().filter_map(value).collect(),
            proposed_inputs: self.learning.draft.route().proposed_inputs(),
            caveat: self.caveat.clone(),
        };
        if self.published.send_replace(recording) != *self.published.borrow() {
            self.job.shared.emit(Event::Screens);
            if !self.is_over {
                // A password is stored only once it is whole, so its step would type nothing.
                let typing = self
                    .gesture
                    .as_ref()
                    .filter(|gesture| gesture.types_password());
                self.learning.remember_recording(
                    &self.job,
                    &self.faults,
                    typing.map(|gesture| gesture.learned.step.id),
                );
            }
        }
    }

    pub async fn input(&mut self, event: InputEvent) -> Outcome<()> {
        if self.learning.draft.steps.len() >= MOST_STEPS {
            return misuse(format!(
                "a route takes at most {MOST_STEPS} steps. Save this one, and record the rest as another"
            ));
        }
        let recorded = match &event {
            InputEvent::Button {
                x,
                y,
                down: true,
                button,
                clicks,
                modifiers,
            } => {
                self.press(Point { x: *x, y: *y }, *button, *clicks, *modifiers)
                    .await
            }
            InputEvent::Button {
                x,
                y,
                button,
                clicks,
                ..
            } => self.release(Point { x: *x, y: *y }, *button, *clicks).await,
            InputEvent::Key {
                key,
                text,
                modifiers,
                ..
            } => self.key(&event, key, text, *modifiers).await,
            InputEvent::Text { text } => self.key(&event, "", text, 0).await,
            _ => pass(self.window(), &event).await,
        };
        recorded.map_err(|failure| match failure.trouble {
            Trouble::Gone => Failure::new(Trouble::Gone, Cause::PageChanged),
            _ => failure,
        })?;
        self.show_unless_held().await
    }

    async fn show_unless_held(&mut self) -> Outcome<()> {
        if self.window().held().is_some()
            || self.gesture.as_ref().is_none_or(|it| it.seen.is_some())
        {
            return Ok(());
        }
        self.show(false).await
    }

    pub async fn navigate(&mut self, to: Navigation) -> Outcome<()> {
        let action = match &to {
            Navigation::Go { url } => Action::Go { url: url.clone() },
            Navigation::Back => Action::Back,
            Navigation::Reload => Action::Reload,
            Navigation::Forward => match self.window().neighbours().await? {
                [_, Some(url)] => Action::Go { url },
                _ => return go(self.window(), &to).await,
            },
            Navigation::Tab { id } => {
                let tabs = self.window().tabs().await?;
                let Some(tab) = tabs.iter().find(|tab| tab.id == *id && !tab.is_current) else {
                    return go(self.window(), &to).await;
                };
                let is_unique = tabs
                    .iter()
                    .filter(|other| other.title.contains(&tab.title))
                    .count()
                    == 1;
                let words = if is_unique {
                    tab.title.clone()
                } else {
                    tab.url.clone()
                };
                // The step is watched in the tab that it leads to.
                self.finish().await?;
                self.window().switch_to(id);
                self.begin(Action::Tab { words }, None, Worth::Always)
                    .await?;
                self.rearm().await?;
                return self.show(false).await;
            }
        };
        self.begin(action, None, Worth::Always).await?;
        let moved = go(self.window(), &to).await;
        if moved.is_err() {
            self.gesture = None;
        }
        moved?;
        self.show_unless_held().await
    }

    pub async fn choose(&mut self, select: Element, index: usize, label: String) -> Outcome<()> {
        self.continue_or_begin(
            Action::Select {
                label: label.clone(),
            },
            &select,
        )
        .await?;
        self.gesture.iter_mut().for_each(|gesture| {
            *gesture.action() = Action::Select {
                label: label.clone(),
            }
        });
        self.study().await;
        choose(self.window(), &select, index).await?;
        self.show_unless_held().await
    }

    /// The click that opened the chooser becomes the upload.
    pub async fn upload(&mut self, path: String) -> Outcome<()> {
        let Some(gesture) = self
            .gesture
            .as_mut()
            .filter(|gesture| gesture.found.is_some())
        else {
            return misuse(
                "no control of the page asked for a file. Cancel, and click the one that does",
            );
        };
        (*gesture.action(), gesture.worth) = (Action::Upload { path: path.clone() }, Worth::Always);
        gesture.is_pressed = false;
        self.rearm().await?;
        self.window().give_files(&[path]).await?;
        self.show_unless_held().await
    }

    /// A step that the person has called off is no step.
    pub async fn answered(&mut self, goes_ahead: bool) -> Outcome<()> {
        let Some(gesture) = self
            .gesture
            .as_mut()
            .filter(|gesture| gesture.seen.is_none())
        else {
            return Ok(());
        };
        (gesture.watch_from, gesture.is_pressed) = (Instant::now() + REACTION, false);
        if !goes_ahead {
            gesture.worth = Worth::Nothing;
        }
        self.show(false).await
    }

    /// Adds a read, or without a name an expect.
    pub async fn observe(&mut self, element: Element, read_as: Option<String>) -> Outcome<()> {
        let name = read_as.map(|name| name.split_whitespace().collect::<Vec<_>>().join("_"));
        let action = match name {
            Some(name) if !is_name(&name) => {
                return misuse("a value's name takes letters, digits and _ only");
            }
            Some(name)
                if self
                    .learning
                    .draft
                    .steps
                    .iter()
                    .any(|step| step.action.binds().contains(&name.as_str())) =>
            {
                return misuse(format!(
                    "a value is already read as {name}. Choose another name"
                ));
            }
            Some(name) => Action::Read { name, form: None },
            None => {
                let text = element.arrival().await?.text;
                if text.chars().count() > LONGEST_EXPECTED
                    || self.learning.driver.vault.mask(&text) != text
                {
                    return misuse(format!(
                        "{:?} is too long or too private to expect. Point at a smaller part",
                        clip(&self.learning.driver.vault.mask(&text), 30)
                    ));
                }
                Action::Expect {
                    text: Some(literally(&text)).filter(|text| !text.is_empty()),
                }
            }
        };
        if self.is_watching() {
            self.await_rest().await;
        }
        self.finish().await?;
        // An error that is expected is what the route is after.
        if let Some(last) = self
            .learning
            .draft
            .steps
            .last()
            .filter(|_| action.asserts())
        {
            self.faults.remove(&last.id);
        }
        let (lesson, progress) = (
            Lesson {
                id: self.next_id(),
                element: Some(element),
                ..Lesson::default()
            },
            self.progress(),
        );
        let driver = &mut self.learning.driver;
        let learned = driver
            .learn(
                &Instruction::new(action, None),
                lesson,
                Gate::closed(),
                &progress,
            )
            .await?;
        driver.window.answer_questions(Questions::Hold);
        self.values.extend(learned.value.as_ref().map(|value| {
            (
                learned.step.id,
                driver.vault.mask(&waymark_route::typed::text_of(value)),
            )
        }));
        self.learning.add(learned);
        self.note_shown().await;
        Ok(())
    }

    pub async fn undo(&mut self) -> Outcome<()> {
        self.gesture = None;
        self.learning.undo().map(drop)
    }

    pub async fn save(&mut self, inputs: Vec<ProposedInput>) -> Outcome<(SavedRoute, Inputs)> {
        let progress = self.progress();
        while self.late.is_waiting(self.window()) && !progress.is_nearly_over() {
            progress.wait(self.window(), "the site answers").await;
        }
        if self.is_watching() {
            self.watch(true).await;
        }
        self.finish().await?;
        self.late
            .claim(&mut Default::default(), &self.learning.driver.window);
        self.late.settle(&mut self.learning);
        if self.learning.draft.steps.is_empty() {
            return misuse("there is no step to save. Do the job in the page first");
        }
        let saved = self.learning.save_recording(&self.job, &inputs).await?;
        self.is_over = true;
        Ok(saved)
    }

    /// It leaves no password behind.
    pub fn discard(&mut self) -> Outcome<()> {
        if std::mem::replace(&mut self.is_over, true) {
            return Ok(());
        }
        self.gesture = None;
        self.learning.draft.steps.clear();
        self.learning.forget_recording(&self.job)
    }
}
