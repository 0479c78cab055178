//! A person's mouse and keys, passed on as they come.

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::editing::{META, mac_command};
use crate::{Point, Result, Window};

/// `button` and `buttons` are as in the DOM's `MouseEvent`.
#[derive(Debug, Clone, Copy)]
pub enum Mouse {
    Move { buttons: u8 },
    Button { down: bool, button: u8, clicks: u8 },
    Wheel { by: Point },
}

/// A key as the person's own keyboard layout reports it.
#[derive(Clone, Copy)]
pub struct Stroke<'a> {
    pub down: bool,
    pub key: &'a str,
    pub code: &'a str,
    pub key_code: u32,
    pub text: &'a str,
    pub modifiers: u8,
}

impl Stroke<'_> {
    /// The studio passes what a person pastes as text.
    fn command(&self) -> Option<String> {
        let is_a_macs = cfg!(target_os = "macos") || i64::from(self.modifiers) & META != 0;
        mac_command(self.key, self.modifiers.into())
            .filter(|command| self.down && is_a_macs && command != "paste")
    }
}

impl Window {
    async fn pass(&self, method: &str, params: Value) -> Result<()> {
        self.unless_held(self.session()?.call::<IgnoredAny, _>(method, params))
            .await
    }

    pub async fn pass_mouse(
        &self,
        mouse: Mouse,
        Point { x, y }: Point,
        modifiers: u8,
    ) -> Result<()> {
        let dragged = self.journal.record.lock().dragged.clone();
        let is_release = matches!(mouse, Mouse::Button { down: false, .. });
        // The browser's own drag and drop needs a real pointer, so it is intercepted and played here.
        for kind in ["dragEnter", "dragOver", "drop"]
            .iter()
            .take(2 + usize::from(is_release))
        {
            let Some(data) = &dragged else { break };
            self.pass(
                "Input.dispatchDragEvent",
                json!({"type": kind, "x": x, "y": y, "data": data}),
            )
            .await?;
        }
        let mut event = match mouse {
            Mouse::Move { .. } if dragged.is_some() => return Ok(()),
            Mouse::Move { buttons } => {
                json!({"type": "mouseMoved", "buttons": buttons, "button": if buttons & 1 == 1 { "left" } else { "none" }})
            }
            Mouse::Wheel { by } => json!({"type": "mouseWheel", "deltaX": by.x, "deltaY": by.y}),
            Mouse::Button {
                down,
                button,
                clicks,
            } => {
                let known = [("left", 1), ("middle", 4), ("right", 2)];
                let Some((name, bit)) = known.get(usize::from(button)) else {
                    return Ok(());
                };
                self.journal.record.lock().dragged = None;
                self.session()?
                    .post("Input.setInterceptDrags", json!({"enabled": down}));
                let (kind, buttons) = if down {
                    ("mousePressed", *bit)
                } else {
                    ("mouseReleased", 0)
                };
                json!({"type": kind, "button": name, "buttons": buttons, "clickCount": clicks})
            }
        };
        (event["x"], event["y"], event["modifiers"]) = (x.into(), y.into(), modifiers.into());
        self.pass("Input.dispatchMouseEvent", event).await
    }

    pub async fn pass_key(&self, stroke: Stroke<'_>) -> Result<()> {
        // The protocol takes at most three UTF-16 units from a key.
        if stroke.text.encode_utf16().count() > 3 {
            return self.pass_text(stroke.text).await;
        }
        let kind = match (stroke.down, stroke.text) {
            (false, _) => "keyUp",
            (true, "") => "rawKeyDown",
            (true, _) => "keyDown",
        };
        let event = json!({
            "type": kind,
            "key": stroke.key,
            "code": stroke.code,
            "windowsVirtualKeyCode": stroke.key_code.min(255),
            "text": stroke.text,
            "modifiers": stroke.modifiers,
            "commands": Vec::from_iter(stroke.command()),
        });
        self.pass("Input.dispatchKeyEvent", event).await
    }

    pub async fn pass_text(&self, text: &str) -> Result<()> {
        self.pass("Input.insertText", json!({"text": text})).await
    }

    /// The addresses that Back and Forward would open.
    pub async fn neighbours(&self) -> Result<[Option<String>; 2]> {
        let history: Value = self
            .session()?
            .call("Page.getNavigationHistory", json!({}))
            .await?;
        Ok([-1, 1].map(|way| {
            let at = usize::try_from(history["currentIndex"].as_i64()? + way).ok()?;
            history["entries"][at]["url"]
                .as_str()
                .filter(|url| *url != "about:blank")
                .map(String::from)
        }))
    }
}
