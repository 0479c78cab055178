//! A person's input, navigation and answers, on their way to the page.

use std::path::Path;
use std::sync::Arc;

use waymark_api::{
    Answer, AnswerQuestion, ApiError, Driver, InputEvent, Navigate, Navigation, Question, Result,
    SelectOption, SendInput,
};
use waymark_browser::{
    BrowserError, Chord, Element, Mouse, Part, Point, Questions, Stroke, Window,
};

use super::seat::{OpenMenu, Seat};
use super::{Live, in_time};
use crate::driver::{Failure, Outcome, Trouble, unreachable};
use crate::jobs::with_scheme;

const MOST_EVENTS: usize = 10_000;
const ALT: u8 = 1;

impl Live {
    fn driven_seat(&self, screen: i64) -> Result<Arc<Seat>> {
        let seat = self.seat(screen)?;
        if seat.driver() != Driver::Person {
            return Err(ApiError::conflict(
                "The job has this page. Take over first.",
            ));
        }
        seat.window.answer_questions(Questions::Hold);
        Ok(seat)
    }

    pub async fn send_input(&self, SendInput { screen, events }: SendInput) -> Result<()> {
        if events.len() > MOST_EVENTS {
            return Err(ApiError::invalid(format!(
                "Send at most {MOST_EVENTS} events at a time."
            )));
        }
        let seat = self.driven_seat(screen)?;
        for event in events {
            // What was meant for the page before it asked must not be taken for the answer.
            if seat.question().is_some() {
                break;
            }
            if let Some(menu) = in_time(menu_opened_by(&seat.window, &event)).await? {
                seat.state.lock().menu = Some(menu);
            } else if let Some(recorder) = seat.recorder().filter(|_| may_be_a_step(&event)) {
                recorder.input(event).await?;
            } else {
                in_time(pass(&seat.window, &event)).await?;
            }
        }
        if seat.question().is_some() {
            seat.announce();
        }
        Ok(())
    }

    pub async fn navigate(&self, Navigate { screen, mut to }: Navigate) -> Result<()> {
        let seat = self.driven_seat(screen)?;
        if let Navigation::Go { url } = &mut to {
            *url = seat
                .shared
                .settings
                .check_url(&with_scheme(url.trim()))
                .map_err(ApiError::invalid)?
                .into();
        }
        seat.state.lock().menu = None;
        seat.window.answer_held(None);
        let moved = match seat.recorder() {
            Some(recorder) => recorder.navigate(to).await,
            None => in_time(go(&seat.window, &to)).await,
        };
        seat.announce();
        moved
    }

    pub async fn answer_question(
        &self,
        AnswerQuestion { screen, answer }: AnswerQuestion,
    ) -> Result<()> {
        let seat = self.driven_seat(screen)?;
        let question = seat
            .question()
            .ok_or_else(|| ApiError::conflict("The page is not asking anything now."))?;
        let answered = answer_on(&seat, question, answer).await;
        seat.announce();
        answered
    }
}

async fn answer_on(seat: &Seat, question: Question, answer: Answer) -> Result<()> {
    let (window, recorder) = (&seat.window, seat.recorder());
    match (question, answer) {
        (Question::Select { .. }, Answer::Dismiss) => seat.state.lock().menu = None,
        (Question::Select { options }, Answer::Choose { index }) => {
            let index = index as usize;
            if options.get(index).is_none_or(|option| option.disabled) {
                return Err(ApiError::invalid(
                    "That option cannot be chosen. Choose another.",
                ));
            }
            let Some(OpenMenu { select, .. }) = seat.state.lock().menu.take() else {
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
        (Question::Prompt { suggestion, .. }, Answer::Accept { text })
            if recorder.is_some() && text != suggestion =>
        {
            return Err(ApiError::invalid(
                "A route can only accept what a prompt suggests. Leave it as it is, or cancel.",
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

pub async fn pass(window: &Window, event: &InputEvent) -> Outcome<()> {
    let (mouse, x, y, modifiers) = match *event {
        InputEvent::Move {
            x,
            y,
            buttons,
            modifiers,
        } => (Mouse::Move { buttons }, x, y, modifiers),
        InputEvent::Button {
            x,
            y,
            down,
            button,
            clicks,
            modifiers,
        } => (
            Mouse::Button {
                down,
                button,
                clicks,
            },
            x,
            y,
            modifiers,
        ),
        InputEvent::Wheel {
            x,
            y,
            delta_x,
            delta_y,
            modifiers,
        } => (
            Mouse::Wheel {
                by: Point {
                    x: delta_x,
                    y: delta_y,
                },
            },
            x,
            y,
            modifiers,
        ),
        InputEvent::Key {
            down,
            ref key,
            ref code,
            key_code,
            ref text,
            modifiers,
        } => {
            return Ok(window
                .pass_key(Stroke {
                    down,
                    key,
                    code,
                    key_code,
                    text,
                    modifiers,
                })
                .await?);
        }
        InputEvent::Text { ref text } => return Ok(window.pass_text(text).await?),
    };
    Ok(window.pass_mouse(mouse, Point { x, y }, modifiers).await?)
}

pub async fn choose(window: &Window, select: &Element, index: usize) -> Outcome<()> {
    let chosen = async {
        match select
            .ready_to_choose(index, true)
            .await?
            .and_then(|key| Chord::parse(&key).ok())
        {
            Some(arrow) => window.press_key(&arrow).await,
            None => Ok(()),
        }
    };
    Ok(window.unless_held(chosen).await?)
}

pub async fn go(window: &Window, to: &Navigation) -> Outcome<()> {
    let moved = async {
        let problem = match to {
            Navigation::Go { url } => {
                return window
                    .navigate(url)
                    .await?
                    .map_or(Ok(()), |error| Err(unreachable(url, &error)));
            }
            Navigation::Reload => return Ok(window.reload().await?),
            Navigation::Back if !window.go_by(-1).await? => "there is no page to go back to",
            Navigation::Forward if !window.go_by(1).await? => "there is no page to go forward to",
            Navigation::Tab { id } if window.tabs().await?.iter().all(|tab| tab.id != *id) => {
                "that tab has been closed"
            }
            Navigation::Tab { id } => {
                window.switch_to(id);
                return Ok(());
            }
            Navigation::Back | Navigation::Forward => return Ok(()),
        };
        Err(Failure::new(Trouble::Usage, problem))
    };
    tokio::select! {
        moved = moved => moved,
        () = window.until_held() => Ok(()),
    }
}
