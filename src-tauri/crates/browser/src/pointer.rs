//! Trusted mouse input, aimed through any depth of frames.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchMouseEventParams, DispatchMouseEventType as Kind, MouseButton,
};
use futures::future::try_join_all;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use waymark_route::timing;

use crate::keyboard::HeldKeys;
use crate::observe::ArmedPage;
use crate::{Armed, BrowserError, Element, Result, Window};

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AimFor {
    /// Only brings it into sight.
    Look,
    /// Also focuses it, if it takes text.
    Type,
    Choose,
    Press,
    Hover,
}

pub enum Aim {
    /// It is visible, enabled, still and on top at this point of the tab, and the page is being watched.
    Ready {
        point: Point,
        armed: Box<Armed>,
    },
    Covered {
        by: Element,
    },
    Hidden,
    Disabled,
    Moving,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum Aimed {
    Ready {
        x: f64,
        y: f64,
        armed: Option<ArmedPage>,
    },
    Covered {
        by: u32,
    },
    Gone,
    Hidden,
    Disabled,
    Moving,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Press {
    Left,
    Double,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Landing {
    Delivered,
    /// The page shifted, and the press was swallowed before the page saw it.
    Missed,
    /// The control was redrawn or moved between the press and the release, so there was no click.
    Slipped,
}

fn mouse(
    kind: Kind,
    point: Point,
    button: MouseButton,
    click_count: i64,
) -> DispatchMouseEventParams {
    let is_down = kind != Kind::MouseReleased && button != MouseButton::None;
    let buttons = if !is_down {
        0
    } else if button == MouseButton::Right {
        2
    } else {
        1
    };
    let event = DispatchMouseEventParams::new(kind, point.x, point.y);
    DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(buttons),
        click_count: Some(click_count),
        ..event
    }
}

impl Window {
    pub async fn aim(&self, element: &Element, purpose: AimFor) -> Result<Aim> {
        let word = format!("{purpose:?}").to_lowercase();
        let (mut aimed, mut document) = (
            element.ask::<Aimed>("aim", json!([word])).await?,
            element.document.clone(),
        );
        let mut armed_page = None;
        loop {
            let point = match aimed {
                Aimed::Ready { x, y, armed } => {
                    armed_page = armed_page.or(armed);
                    Point { x, y }
                }
                Aimed::Covered { by } => {
                    return Ok(Aim::Covered {
                        by: document.element(by),
                    });
                }
                Aimed::Gone => return Err(BrowserError::Gone),
                Aimed::Hidden => return Ok(Aim::Hidden),
                Aimed::Disabled => return Ok(Aim::Disabled),
                Aimed::Moving => return Ok(Aim::Moving),
            };
            let Some(holder) = self.holder_of(&document).await? else {
                let armed = match armed_page {
                    Some(page) => self.armed(&element.document, page).await?,
                    None => self.arm_idle()?,
                };
                return Ok(Aim::Ready {
                    point,
                    armed: Box::new(armed),
                });
            };
            aimed = holder
                .ask(
                    "aimThrough",
                    json!([point.x, point.y, purpose == AimFor::Press]),
                )
                .await?;
            document = holder.document;
        }
    }

    /// The events leave together, so that the page has the least time to shift between them.
    async fn dispatch(&self, events: Vec<DispatchMouseEventParams>) -> Result<()> {
        let session = self.session()?;
        let sent = try_join_all(
            events
                .into_iter()
                .map(|event| session.send(event))
                .collect::<Vec<_>>(),
        )
        .await;
        // A press may close its own tab.
        BrowserError::unless_gone(sent).map(drop)
    }

    pub async fn point_at(&self, point: Point) -> Result<()> {
        self.dispatch(vec![mouse(Kind::MouseMoved, point, MouseButton::None, 0)])
            .await
    }

    /// Presses an element that has just been aimed at with `AimFor::Press`.
    pub async fn press(
        &self,
        element: &Element,
        point: Point,
        press: Press,
        held: &HeldKeys,
    ) -> Result<Landing> {
        let button = if press == Press::Right {
            MouseButton::Right
        } else {
            MouseButton::Left
        };
        let mut events = vec![mouse(Kind::MouseMoved, point, MouseButton::None, 0)];
        for count in 1..=if press == Press::Double { 2 } else { 1 } {
            events.extend(
                [Kind::MousePressed, Kind::MouseReleased]
                    .map(|kind| mouse(kind, point, button.clone(), count)),
            );
        }
        events
            .iter_mut()
            .for_each(|event| event.modifiers = Some(held.bits()));
        self.send_keys(held.down()).await?;
        self.dispatch(events).await?;
        BrowserError::unless_gone(self.send_keys(held.up()).await)?;
        self.landing(element).await
    }

    /// Only a document that saw the press miss can say so; without its word, the press counts as delivered.
    async fn landing(&self, element: &Element) -> Result<Landing> {
        let mut landing = Landing::Delivered;
        let mut document = Some(element.document.clone());
        while let Some(asked) = document {
            match BrowserError::unless_gone(asked.ask::<String>("landing", Value::Null).await)?
                .as_deref()
            {
                Some("missed") => landing = Landing::Missed,
                Some("slipped") => landing = Landing::Slipped,
                _ => {}
            }
            document = asked.parent.and_then(|parent| self.document_in(&parent));
        }
        Ok(landing)
    }

    /// Presses at `from` and begins to move, which is when a page starts its drag.
    pub async fn pick_up(&self, from: Point) -> Result<()> {
        self.session()?
            .call::<IgnoredAny, _>("Input.setInterceptDrags", json!({"enabled": true}))
            .await?;
        self.dispatch(vec![
            mouse(Kind::MouseMoved, from, MouseButton::None, 0),
            mouse(Kind::MousePressed, from, MouseButton::Left, 1),
        ])
        .await?;
        for offset in [3.0, 8.0] {
            self.dispatch(vec![mouse(
                Kind::MouseMoved,
                Point {
                    x: from.x + offset,
                    y: from.y + offset,
                },
                MouseButton::Left,
                0,
            )])
            .await?;
        }
        self.news(Duration::from_millis(60)).await;
        Ok(())
    }

    /// Ends a drag, whether the page follows the mouse itself or uses the browser's drag and drop.
    pub async fn put_down(&self, from: Point, to: Point) -> Result<()> {
        let session = self.session()?;
        for step in 1..=6 {
            let share = f64::from(step) / 6.0;
            let point = Point {
                x: from.x + (to.x - from.x) * share,
                y: from.y + (to.y - from.y) * share,
            };
            if self.journal.record.lock().dragged.is_none() {
                self.dispatch(vec![mouse(Kind::MouseMoved, point, MouseButton::Left, 0)])
                    .await?;
            }
        }
        let dragged = self.journal.record.lock().dragged.take();
        if let Some(data) = dragged {
            // A list that sorts itself follows a drag on a timer, and makes room before it takes the drop.
            for kind in ["dragEnter", "dragOver", "dragOver", "drop"] {
                self.drag(kind, to, &data).await?;
                tokio::time::sleep(timing::DRAG_PAUSE).await;
            }
        }
        self.dispatch(vec![mouse(Kind::MouseReleased, to, MouseButton::Left, 1)])
            .await?;
        session.post("Input.setInterceptDrags", json!({"enabled": false}));
        Ok(())
    }

    async fn drag(&self, kind: &str, at: Point, data: &Value) -> Result<()> {
        let event = json!({"type": kind, "x": at.x, "y": at.y, "data": data});
        self.session()?
            .call::<IgnoredAny, _>("Input.dispatchDragEvent", event)
            .await
            .map(drop)
    }

    /// Drops a file on an element, as from the desktop. False if the page takes none there.
    pub async fn drop_file(&self, element: &Element, at: Point, path: &str) -> Result<bool> {
        if self.session()?.is_remote() {
            return Ok(false);
        }
        let data = json!({"items": [], "files": [path], "dragOperationsMask": 1});
        element.ask::<()>("watchDrags", Value::Null).await?;
        self.drag("dragEnter", at, &data).await?;
        element.drawn().await?;
        self.drag("dragOver", at, &data).await?;
        let is_accepted = element.ask("isDropAccepted", Value::Null).await?;
        self.drag(if is_accepted { "drop" } else { "dragCancel" }, at, &data)
            .await?;
        Ok(is_accepted)
    }

    /// Gives a file to the chooser that the last press has opened. False if none is open.
    pub async fn choose_file(&self, path: &str) -> Result<bool> {
        let Some((session, node)) = self.journal.record.lock().file_chooser.take() else {
            return Ok(false);
        };
        crate::remote::files::upload(&session, json!({"backendNodeId": node}), path)
            .await
            .map(|()| true)
    }
}
