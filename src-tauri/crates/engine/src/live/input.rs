//! A person's input, navigation and answers, on their way to the page.

use std::path::Path;
use std::sync::Arc;

use waymark_api::{
    Answer, AnswerQuestion, ApiError, Driver, InputEvent, Navigate, Navigation, Question, Result,
    SelectOption, SendInput,
};
use waymark_browser::{BrowserError, Part, Point, Questions, Window};

use super::relay::{choose, go, in_time, pass};
use super::screen::{LiveScreen, OpenMenu};
use super::screens::Live;
use crate::failure::Outcome;
use crate::jobs::with_scheme;

const MOST_EVENTS: usize = 10_000;
const ALT: u8 = 1;

impl Live {
    fn driven_screen(&self, screen: i64) -> Result<Arc<LiveScreen>> {
        let live = self.screen(screen)?;
        if live.driver() != Driver::Person {
            return Err(ApiError::conflict(
                "The job has this page. Take over first.",
            ));
        }
        live.window.answer_questions(Questions::Hold);
        Ok(live)
    }

    pub async fn send_input(&self, SendInput { screen, events }: SendInput) -> Result<()> {
        if events.len() > MOST_EVENTS {
            return Err(ApiError::invalid(format!(
                "Send at most {MOST_EVENTS} events at a time."
            )));
        }
        // Whoever points has to bring the control into sight, and that takes nothing from a job that rests.
        let only_scrolls = events
            .iter()
            .all(|event| matches!(event, InputEvent::Wheel { .. }));
        let live = match self.screen(screen)? {
            live if only_scrolls && live.driver() == Driver::Job && !live.is_at_work() => live,
            _ => self.driven_screen(screen)?,
        };
        if events
            .iter()
            .any(|event| matches!(event, InputEvent::Button { .. } | InputEvent::Key { .. }))
        {
            live.note_handwork();
        }
        for event in events {
            // What was meant for the page before it asked must not be taken for the answer.
            if live.question().is_some() {
                break;
            }
            if let Some(menu) = in_time(menu_opened_by(&live.window, &event)).await? {
                live.state.lock().menu = Some(menu);
            } else if let Some(recorder) = live.recorder().filter(|_| may_be_a_step(&event)) {
                recorder.input(event).await?;
            } else {
                in_time(pass(&live.window, &event)).await?;
            }
        }
        if live.question().is_some() {
            live.announce();
        }
        Ok(())
    }

    pub async fn navigate(&self, Navigate { screen, mut to }: Navigate) -> Result<()> {
        let live = self.driven_screen(screen)?;
        if let Navigation::Go { url } = &mut to {
            *url = live
                .shared
                .settings()
                .check_url(&with_scheme(url.trim()))
                .map_err(ApiError::invalid)?
                .into();
        }
        live.state.lock().menu = None;
        live.window.answer_held(None);
        let moved = match live.recorder() {
            Some(recorder) => recorder.navigate(to).await,
            None => in_time(go(&live.window, &to)).await,
        };
        live.announce();
        moved
    }

    pub async fn answer_question(
        &self,
        AnswerQuestion { screen, answer }: AnswerQuestion,
    ) -> Result<()> {
        let live = self.driven_screen(screen)?;
        let question = live
            .question()
            .ok_or_else(|| ApiError::conflict("The page is not asking anything now."))?;
        let answered = answer_on(&live, question, answer).await;
        live.announce();
        answered
    }
}

async fn answer_on(live: &LiveScreen, question: Question, answer: Answer) -> Result<()> {
    let (window, recorder) = (&live.window, live.recorder());
    match (question, answer) {
        (Question::Select { .. }, Answer::Dismiss) => live.state.lock().menu = None,
        (Question::Select { options }, Answer::Choose { index }) => {
            let index = index as usize;
            if options.get(index).is_none_or(|option| option.disabled) {
                return Err(ApiError::invalid(
                    "That option cannot be chosen. Choose another.",
                ));
            }
            let Some(OpenMenu { select, .. }) = live.state.lock().menu.take() else {
                return Ok(());
            };
            return match recorder {
                Some(recorder) => {
                    recorder
                        .choose(select, index, options[index].label.clone())
                        .await
                }
                None => in_time(choose(window, &select, index)).await,
            };
        }
        (Question::Files { multiple }, Answer::Files { paths }) => {
            if paths.is_empty() || paths.len() > 1 && !multiple {
                return Err(ApiError::invalid("Choose one file."));
            }
            if let Some(path) = paths
                .iter()
                .find(|path| !Path::new(path).is_absolute() || !Path::new(path).is_file())
            {
                return Err(ApiError::invalid(format!(
                    "There is no file {path}. Give a file's whole path."
                )));
            }
            return match recorder {
                Some(recorder) => recorder.upload(paths[0].clone()).await,
                None => in_time(async { Ok(window.give_files(&paths).await?) }).await,
            };
        }
        (Question::Prompt { message, .. }, Answer::Accept { .. })
            if recorder.is_some() && waymark_route::words::holds_words(&message, "password") =>
        {
            return Err(ApiError::invalid(
                "A route cannot keep a password that is typed into a prompt. Cancel it.",
            ));
        }
        (question, Answer::Dismiss) => {
            window.answer_held(None);
            recorder
                .inspect(|recorder| recorder.answered(matches!(question, Question::Alert { .. })));
        }
        (
            Question::Alert { .. } | Question::Confirm { .. } | Question::Prompt { .. },
            Answer::Accept { text },
        ) => {
            window.answer_held(Some(&text));
            recorder.inspect(|recorder| recorder.answered(true));
        }
        _ => {
            return Err(ApiError::invalid(
                "That answer does not fit what the page is asking.",
            ));
        }
    }
    Ok(())
}

fn may_be_a_step(event: &InputEvent) -> bool {
    !matches!(
        event,
        InputEvent::Move { .. } | InputEvent::Wheel { .. } | InputEvent::Key { down: false, .. }
    )
}

/// The browser draws a drop-down's menu outside the page, so the event that would open one is kept from it.
async fn menu_opened_by(window: &Window, event: &InputEvent) -> Outcome<Option<OpenMenu>> {
    let opened = async {
        let element = match event {
            InputEvent::Button {
                x,
                y,
                down: true,
                button: 0,
                ..
            } => window.element_at(Point { x: *x, y: *y }).await?,
            InputEvent::Key {
                down: true,
                key,
                modifiers,
                ..
            } if [" ", "Enter", "F4"].contains(&key.as_str())
                || key.starts_with("Arrow")
                    && (modifiers & ALT != 0 || cfg!(target_os = "macos")) =>
            {
                window.focused().await?
            }
            _ => None,
        };
        let Some(select) = element else {
            return Ok(None);
        };
        if select.part().await? != Part::Menu {
            return Ok(None);
        }
        select.focus().await?;
        let options = select.menu_options().await?.into_iter();
        let options = options.map(|it| SelectOption {
            label: it.label,
            selected: it.selected,
            disabled: it.disabled,
        });
        Ok(Some(OpenMenu {
            select,
            options: options.collect(),
        }))
    };
    Ok(BrowserError::unless_gone(opened.await)?.flatten())
}
