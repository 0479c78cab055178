//! The newest step of a recording, from just before its input is sent until the next step begins.

use std::time::Instant;

use waymark_browser::{Armed, Element, Found};
use waymark_route::Action;
use waymark_route::check::Observation;

use crate::driver::Learned;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Worth {
    Always,
    /// It is a step only if the page reacts: a key, or a click on what does not look like a control.
    IfItActs,
    /// A click into a field is a step only if it brings the next control into sight.
    IfItReveals,
    Nothing,
}

pub struct Gesture {
    pub learned: Learned,
    pub found: Option<Found>,
    pub armed: Armed,
    pub timers: Option<waymark_browser::Timers>,
    pub worth: Worth,
    pub is_pressed: bool,
    pub watch_from: Instant,
    /// What followed, once the page has come to rest.
    pub seen: Option<Observation>,
}

impl Gesture {
    pub fn element(&self) -> Option<&Element> {
        self.found.as_ref().map(|found| &found.element)
    }

    pub fn is_on(&self, element: &Element) -> bool {
        self.element().is_some_and(|own| own.id() == element.id())
    }

    pub fn action(&mut self) -> &mut Action {
        &mut self.learned.step.action
    }

    pub fn types_password(&self) -> bool {
        let is_typed =
            matches!(&self.learned.step.action, Action::Fill { text } if !text.is_empty());
        is_typed
            && self
                .found
                .as_ref()
                .is_some_and(|found| found.takes_password)
    }
}

pub fn toggled(on: bool, radio: bool) -> Action {
    if on && !radio {
        Action::Uncheck
    } else {
        Action::Check
    }
}
