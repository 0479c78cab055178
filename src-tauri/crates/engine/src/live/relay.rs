//! Hands a person's own input to the page. It is no step's action, and so does not pass the driver's gate.
#![allow(clippy::disallowed_methods)]

use waymark_api::{InputEvent, Navigation, Result};
use waymark_browser::{Chord, Element, Mouse, Point, Stroke, Window};
use waymark_route::timing::PAGE_LIMIT;

use crate::failure::{Failure, Outcome};

pub async fn in_time<T>(work: impl Future<Output = Outcome<T>>) -> Result<T> {
    let stuck = |_| {
        Err(Failure::system(
            "the page does not answer. Wait for it, or reload it",
        ))
    };
    Ok(tokio::time::timeout(PAGE_LIMIT, Box::pin(work))
        .await
        .unwrap_or_else(stuck)?)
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
                    .map_or(Ok(()), |error| Err(Failure::unreachable(url, &error)));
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
        Err(Failure::misuse(problem))
    };
    tokio::select! {
        moved = moved => moved,
        () = window.until_held() => Ok(()),
    }
}
