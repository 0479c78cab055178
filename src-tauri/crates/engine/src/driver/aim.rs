//! Waits until a control can take an action. Nothing of the action is sent here.

use waymark_browser::{Aim, AimFor, Armed, Element, Landing, Listening, Point, Press, now};
use waymark_route::{Action, Cause, Step, Trouble, Wiring, timing};

use super::gate::{Input, Permit, SideAction};
use super::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

const MOST_BANNERS: usize = 3;
pub(super) const PRESS_EVENTS: [&str; 4] = ["mousedown", "mouseup", "pointerdown", "pointerup"];

/// The events that a page has to listen for if an action is to do anything.
pub(super) fn events_of(action: &Action) -> Option<&'static [&'static str]> {
    match action {
        Action::Click | Action::DoubleClick => Some(&[
            "click",
            "dblclick",
            "mousedown",
            "mouseup",
            "pointerdown",
            "pointerup",
            "submit",
        ]),
        Action::Fill { .. }
        | Action::Select { .. }
        | Action::Check
        | Action::Uncheck
        | Action::Upload { .. } => Some(&["input", "change", "keyup", "keydown", "click"]),
        _ => None,
    }
}

impl Driver {
    /// Waits until the element is visible, enabled, still and on top.
    pub(super) async fn ready(
        &self,
        element: &Element,
        purpose: AimFor,
        progress: &Progress,
    ) -> Outcome<(Point, Armed)> {
        let (mut closed, mut has_left_field, mut has_made_way, began) = (0, false, false, now());
        loop {
            let mut patience = timing::READY_MS;
            let (until, cause) = match self.window.aim(element, purpose).await? {
                Aim::Ready { point, armed } => return Ok((point, *armed)),
                Aim::Hidden => ("its control is in sight", Cause::Hidden),
                Aim::Disabled => ("its control is enabled", Cause::Disabled),
                Aim::Moving => ("its control is still", Cause::Moving),
                Aim::Covered { by }
                    if closed < MOST_BANNERS && self.close_banner(&by, progress).await? =>
                {
                    closed += 1;
                    continue;
                }
                // A calendar or a list of hints goes away when its field is left.
                Aim::Covered { .. }
                    if !self.typed.is_empty() && !std::mem::replace(&mut has_left_field, true) =>
                {
                    element.focus().await?;
                    continue;
                }
                Aim::Covered { by } => {
                    let overlay = by.overlay().await.ok();
                    let is_passing = overlay.as_ref().is_some_and(|overlay| overlay.is_passing);
                    if !std::mem::replace(&mut has_made_way, true) {
                        self.make_way_under(is_passing, progress).await?;
                    }
                    patience = if is_passing {
                        timing::TOAST_MS
                    } else {
                        patience
                    };
                    (
                        "its control is on top",
                        Cause::Covered(overlay.map(|overlay| overlay.text).unwrap_or_default()),
                    )
                }
            };
            let quiet = self.quiet().await?;
            if quiet.for_ms.min(now() - began) >= patience || progress.is_nearly_over() {
                return Err(quiet
                    .blocker()
                    .unwrap_or_else(|| Failure::new(Trouble::Unmet, cause).expecting(until)));
            }
            progress.wait(&self.window, until).await;
        }
    }

    /// A toast stays for as long as the pointer is on it, and a list of several choices until it is closed.
    async fn make_way_under(&self, is_passing: bool, progress: &Progress) -> Outcome<()> {
        let input = |action| Permit::for_side_action(action).into_input(&self.window, progress);
        if is_passing {
            return input(SideAction::Reads).point_at(Point::default()).await;
        }
        let chosen = self
            .typed
            .last()
            .filter(|typed| matches!(typed.step.action, Action::Select { .. }));
        if let Some(list) = chosen
            && list.element.is_open().await.unwrap_or(false)
        {
            input(SideAction::ClosesList).press_key("Escape").await?;
        }
        Ok(())
    }

    /// A click within a larger action. A press that the page never saw is aimed anew.
    pub(super) async fn click_with(
        &self,
        input: &mut Input<'_>,
        element: &Element,
        progress: &Progress,
    ) -> Outcome<()> {
        loop {
            let (point, _) = self.ready(element, AimFor::Press, progress).await?;
            if input.press(element, point, Press::Left).await? != Landing::Missed {
                return Ok(());
            }
        }
    }

    pub(super) async fn listening(
        &self,
        step: &Step,
        element: Option<&Element>,
    ) -> Outcome<Listening> {
        match element
            .zip(events_of(&step.action))
            .filter(|_| step.pace.wiring != Wiring::Nowhere)
        {
            Some((element, events)) => Ok(element.listening(events).await?),
            None => Ok(Listening::default()),
        }
    }

    /// A control may be drawn before its script has arrived, and an action on it then goes unheard.
    pub(super) async fn await_wiring(
        &self,
        step: &Step,
        element: Option<&Element>,
        progress: &Progress,
    ) -> Outcome<Listening> {
        loop {
            let listening = self.listening(step, element).await?;
            if listening.wiring >= step.pace.wiring {
                return Ok(listening);
            }
            // A page that listens further up now may simply have been rebuilt.
            let patience = timing::READY_MS
                / if listening.wiring == Wiring::Nowhere {
                    1.0
                } else {
                    4.0
                };
            let page_age = element.map_or(0.0, |element| now() - element.document.created_at());
            if page_age > timing::SCRIPTS_LOADED_MS
                && progress.elapsed().as_millis() as f64 > patience
                || self.quiet().await?.for_ms > patience
                || progress.is_nearly_over()
            {
                return Ok(listening);
            }
            progress
                .wait(&self.window, "the page listens to its control")
                .await;
        }
    }
}
