//! Which step a key makes. All that is typed into one field is one step.

use waymark_api::InputEvent;
use waymark_browser::{BrowserError, Chord, Element, Part};
use waymark_route::Action;

use super::gesture::Worth;
use super::gesture::toggled;
use super::session::RecordingSession;
use crate::failure::Outcome;
use crate::live::relay::pass;

const SHIFT: u8 = 8;
const MODIFIERS: [(u8, &str); 4] = [(2, "Control"), (1, "Alt"), (4, "Meta"), (SHIFT, "Shift")];
const SILENT: [&str; 7] = [
    "Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "NumLock",
];

#[derive(Debug, PartialEq)]
enum Meaning {
    /// It moves the caret, or does nothing.
    Nothing,
    /// It moves the focus, which the next step does by itself.
    Leave,
    /// It may change what the field holds.
    Edit,
    /// It moves on to another radio button.
    NextRadio,
    Step(Action, Worth),
}

pub fn chord(key: &str, modifiers: u8) -> String {
    let held = MODIFIERS
        .iter()
        .filter(|(bit, _)| modifiers & bit != 0)
        .map(|(_, name)| *name);
    held.chain([if key == " " { "Space" } else { key }])
        .collect::<Vec<_>>()
        .join("+")
}

fn meaning(part: &Part, key: &str, text: &str, modifiers: u8) -> Meaning {
    let (is_shortcut, is_vertical) = (
        modifiers & !SHIFT != 0,
        matches!(key, "ArrowUp" | "ArrowDown"),
    );
    let press = |worth| match Chord::parse(&chord(key, modifiers)) {
        Ok(_) => Meaning::Step(
            Action::Press {
                key: chord(key, modifiers),
            },
            worth,
        ),
        Err(_) => Meaning::Nothing,
    };
    match (part, key) {
        _ if SILENT.contains(&key) => Meaning::Nothing,
        (_, "Tab") => Meaning::Leave,
        (_, "Escape") => press(Worth::IfItActs),
        (Part::Field { multiline, .. }, "Enter") if !multiline || is_shortcut => {
            press(Worth::Always)
        }
        (
            Part::Field {
                multiline: false,
                stepped: false,
            },
            _,
        ) if is_vertical => press(Worth::IfItActs),
        (Part::Field { stepped, .. }, _) => {
            let edits = matches!(key, "Backspace" | "Delete")
                || is_shortcut && matches!(key, "x" | "y" | "z" | "Z");
            if edits || !text.is_empty() || *stepped && is_vertical {
                Meaning::Edit
            } else {
                Meaning::Nothing
            }
        }
        (Part::Slider | Part::Menu | Part::List { .. }, _) if !is_shortcut && key != "Enter" => {
            Meaning::Edit
        }
        (Part::Toggle { on, radio }, " ") => Meaning::Step(toggled(*on, *radio), Worth::Always),
        (Part::Toggle { radio: true, .. }, _) if key.starts_with("Arrow") => Meaning::NextRadio,
        (Part::Toggle { .. }, "Enter") => press(Worth::IfItActs),
        // A click can be healed by what its control says, and reads better.
        (Part::Button, "Enter") if modifiers == 0 => Meaning::Step(Action::Click, Worth::Always),
        (Part::Button, " ") if modifiers == 0 => Meaning::Step(Action::Click, Worth::IfItActs),
        (Part::Inert, " " | "PageUp" | "PageDown" | "Home" | "End" | "ArrowUp" | "ArrowDown") => {
            Meaning::Nothing
        }
        _ => press(Worth::IfItActs),
    }
}

impl RecordingSession {
    pub async fn key(
        &mut self,
        event: &InputEvent,
        key: &str,
        text: &str,
        modifiers: u8,
    ) -> Outcome<()> {
        let focused = self.window().focused().await?;
        let part = match &focused {
            Some(element) => element.part().await?,
            None => Part::Inert,
        };
        match (meaning(&part, key, text, modifiers), focused) {
            (Meaning::Edit, Some(field)) => return self.edit(event, &field, &part).await,
            (Meaning::NextRadio, _) => return self.next_radio(event).await,
            (Meaning::Step(action, worth), focused) => {
                self.begin(action, focused.as_ref(), worth).await?;
                self.study().await;
            }
            // What leaving a field sets off is not an effect of filling it.
            (Meaning::Leave, _)
                if self
                    .gesture
                    .as_mut()
                    .is_some_and(|last| last.action().sets_state()) =>
            {
                self.finish().await?;
            }
            _ => {}
        }
        pass(self.window(), event).await
    }

    /// Goes on with the step that is setting this field, or begins one. True if it is new.
    pub async fn continue_or_begin(&mut self, action: Action, field: &Element) -> Outcome<bool> {
        if self
            .gesture
            .as_mut()
            .is_some_and(|last| last.is_on(field) && last.action().sets_state())
        {
            return self.rearm().await.map(|()| false);
        }
        self.begin(action, Some(field), Worth::Always)
            .await
            .map(|()| true)
    }

    async fn edit(&mut self, event: &InputEvent, field: &Element, part: &Part) -> Outcome<()> {
        let action = match part {
            Part::Menu | Part::List { .. } => Action::Select {
                label: String::new(),
            },
            _ => Action::Fill {
                text: String::new(),
            },
        };
        let is_new = self.continue_or_begin(action, field).await?;
        pass(self.window(), event).await?;
        if is_new {
            self.study().await;
        }
        self.read_field().await;
        Ok(())
    }

    /// It is read after every key, as the last one may take the field away.
    pub async fn read_field(&mut self) {
        let window = self.window().clone();
        let Some(gesture) = &mut self.gesture else {
            return;
        };
        let Some(field) = gesture.element().cloned() else {
            return;
        };
        let read = async {
            match gesture.action() {
                Action::Fill { text } => *text = field.contents().await?.text,
                Action::Select { label } => {
                    let choices = field.contents().await?.choices.unwrap_or_default();
                    if !choices.contains(label) {
                        *label = choices.into_iter().next().unwrap_or_default();
                    }
                }
                _ => {}
            }
            Ok::<_, BrowserError>(())
        };
        let _ = window.unless_held(read).await;
    }

    /// Which button the key goes to is known only afterwards. Those that it passes over leave no step.
    async fn next_radio(&mut self, event: &InputEvent) -> Outcome<()> {
        let from = self.window().focused().await?;
        if let Some(passed) = self
            .gesture
            .as_mut()
            .filter(|last| from.as_ref().is_some_and(|from| last.is_on(from)))
        {
            passed.worth = Worth::Nothing;
        }
        self.finish().await?;
        let armed = self.window().arm(None).await?;
        pass(self.window(), event).await?;
        if self.window().held().is_none()
            && let Some(radio) = self.window().focused().await?
        {
            self.begin(Action::Check, Some(&radio), Worth::Always)
                .await?;
            if let Some(gesture) = &mut self.gesture {
                gesture.armed = armed;
            }
        }
        Ok(())
    }
}

#[test]
fn a_key_means_what_its_control_makes_of_it() {
    let (line, area) = (
        Part::Field {
            multiline: false,
            stepped: false,
        },
        Part::Field {
            multiline: true,
            stepped: false,
        },
    );
    let press = |key: &str| Meaning::Step(Action::Press { key: key.into() }, Worth::Always);
    assert_eq!(meaning(&line, "ж", "ж", 0), Meaning::Edit);
    assert_eq!(meaning(&line, "a", "", 2), Meaning::Nothing);
    assert_eq!(meaning(&line, "Enter", "\r", 0), press("Enter"));
    assert_eq!(meaning(&area, "Enter", "\r", 0), Meaning::Edit);
    assert_eq!(meaning(&area, "Enter", "", 2), press("Control+Enter"));
    assert_eq!(
        meaning(&Part::Button, "Enter", "\r", 0),
        Meaning::Step(Action::Click, Worth::Always)
    );
    assert_eq!(meaning(&Part::Inert, "", "pasted", 0), Meaning::Nothing);
}
