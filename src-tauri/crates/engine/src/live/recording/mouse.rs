//! Which step a press and a release of the mouse make.

use waymark_api::InputEvent;
use waymark_browser::{Element, Part, Point};
use waymark_route::Action;

use super::gesture::{Worth, toggled};
use super::keys::chord;
use super::session::RecordingSession;
use crate::driver::Driver;
use crate::failure::Outcome;
use crate::live::relay::pass;

const LEFT: u8 = 0;
const RIGHT: u8 = 2;
/// A hand that moves less than this between press and release has clicked.
const SHORTEST_DRAG: f64 = 12.0;

/// A step has no middle button, and what is recorded must be what the page was sent.
fn plain_button(
    Point { x, y }: Point,
    down: bool,
    button: u8,
    clicks: u8,
    modifiers: u8,
) -> InputEvent {
    InputEvent::Button {
        x,
        y,
        down,
        button: if button == RIGHT { RIGHT } else { LEFT },
        clicks,
        modifiers,
    }
}

impl RecordingSession {
    pub async fn press(&mut self, at: Point, button: u8, clicks: u8, modifiers: u8) -> Outcome<()> {
        self.pressed_at = at;
        let is_new = match self.window().meant_at(at, false).await? {
            Some(element) => self.begin_press(&element, button, clicks).await?,
            None => self.finish().await.map(|()| false)?,
        };
        let click = self
            .gesture
            .as_mut()
            .map(|gesture| &mut gesture.learned.step)
            .filter(|step| is_new && step.action == Action::Click);
        // Only a click can be saved with its keys.
        self.held_keys = if click.is_some() { modifiers } else { 0 };
        if let Some(step) = click.filter(|_| modifiers != 0) {
            step.held_keys = Some(chord("", modifiers).trim_end_matches('+').into());
        }
        pass(
            self.window(),
            &plain_button(at, true, button, clicks, self.held_keys),
        )
        .await?;
        if is_new {
            self.study().await;
        }
        Ok(())
    }

    /// Whether the press begins a step of its own.
    async fn begin_press(&mut self, element: &Element, button: u8, clicks: u8) -> Outcome<bool> {
        let part = element.part().await?;
        if let Some(last) = self
            .gesture
            .as_mut()
            .filter(|last| last.is_on(element) && button != RIGHT)
        {
            match (&part, last.action().clone()) {
                // It moves the caret, or selects.
                (Part::Field { .. }, _) => return Ok(false),
                (Part::Button | Part::Plain, Action::Click) if clicks == 2 => {
                    (*last.action(), last.seen, last.is_pressed) =
                        (Action::DoubleClick, None, true);
                    return Ok(false);
                }
                _ => {}
            }
        }
        let (action, worth) = match part {
            Part::Inert => return self.finish().await.map(|()| false),
            _ if button == RIGHT => (Action::RightClick, Worth::IfItActs),
            Part::Field { .. } | Part::Menu | Part::List { pointed: None } => {
                (Action::Click, Worth::IfItReveals)
            }
            Part::List {
                pointed: Some(label),
            } => (Action::Select { label }, Worth::Always),
            Part::Slider => (
                Action::Fill {
                    text: element.contents().await?.text,
                },
                Worth::Always,
            ),
            Part::Toggle { on, radio } => (toggled(on, radio), Worth::Always),
            Part::Button => (Action::Click, Worth::Always),
            Part::Plain => (Action::Click, Worth::IfItActs),
        };
        self.begin(action, Some(element), worth).await?;
        self.gesture
            .iter_mut()
            .for_each(|gesture| gesture.is_pressed = true);
        Ok(true)
    }

    pub async fn release(&mut self, at: Point, button: u8, clicks: u8) -> Outcome<()> {
        let was_pressed = self
            .gesture
            .as_mut()
            .is_some_and(|gesture| std::mem::take(&mut gesture.is_pressed));
        if was_pressed
            && (at.x - self.pressed_at.x).hypot(at.y - self.pressed_at.y) >= SHORTEST_DRAG
        {
            // The button has to come up whatever becomes of the step.
            let _ = self.end_drag(at).await;
        }
        pass(
            self.window(),
            &plain_button(at, false, button, clicks, self.held_keys),
        )
        .await?;
        if was_pressed {
            self.read_field().await;
        }
        Ok(())
    }

    async fn end_drag(&mut self, at: Point) -> Outcome<()> {
        let window = self.window().clone();
        let Some(gesture) = self
            .gesture
            .as_mut()
            .filter(|gesture| gesture.worth != Worth::IfItReveals)
        else {
            return Ok(());
        };
        let place = window.meant_at(at, false).await?;
        if place.as_ref().is_some_and(|place| gesture.is_on(place))
            || matches!(gesture.action(), Action::Fill { .. })
        {
            return Ok(());
        }
        // Let go elsewhere, it is no click.
        gesture.worth = Worth::Nothing;
        if let Some(place) = place {
            gesture.learned.step.destination = Some(Driver::target_of(
                &window.describe(&place, false).await?,
                None,
                false,
            ));
            (*gesture.action(), gesture.worth, gesture.learned.step.risky) =
                (Action::Drag, Worth::IfItActs, false);
        }
        Ok(())
    }
}
