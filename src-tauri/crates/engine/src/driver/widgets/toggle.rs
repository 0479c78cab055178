//! Checkboxes, radio buttons and switches.

use waymark_browser::{AimFor, Armed, Contents, Element, Landing, Point, Press};
use waymark_route::{Action, Cause, Step, timing};

use super::read_back::ReadBack;
use crate::driver::gate::Input;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Toggle {
    element: Element,
    point: Point,
    on: bool,
    resets_itself: bool,
}

fn in_words(on: bool) -> &'static str {
    if on {
        "it is ticked"
    } else {
        "it is not ticked"
    }
}

impl Toggle {
    /// `None` if it is in that state already. `seen` is its state, if that has just been seen.
    pub async fn aim(
        driver: &Driver,
        element: &Element,
        step: &Step,
        seen: Option<bool>,
        progress: &Progress,
    ) -> Outcome<(Option<Self>, Armed)> {
        let (on, resets_itself) = (step.action == Action::Check, step.resets_itself());
        let state = match seen {
            None => element.contents().await?.checked,
            seen => seen,
        };
        match state {
            None => Err(Failure::unmet(Cause::NotAToggle)),
            Some(state) if state == on && resets_itself => Err(Failure::unmet(Cause::NotReset)),
            Some(state) if state == on => {
                progress.log(format!("{} already", in_words(on)));
                Ok((None, driver.window.arm(Some(element)).await?))
            }
            Some(_) => {
                let (point, armed) = driver.ready(element, AimFor::Press, progress).await?;
                Ok((
                    Some(Self {
                        element: element.clone(),
                        point,
                        on,
                        resets_itself,
                    }),
                    armed,
                ))
            }
        }
    }

    pub(in crate::driver) async fn set(
        self,
        driver: &Driver,
        input: &mut Input<'_>,
        progress: &Progress,
    ) -> Outcome<ReadBack> {
        if input.press(&self.element, self.point, Press::Left).await? == Landing::Missed
            || self.resets_itself
        {
            return Ok(ReadBack::Nothing);
        }
        let differs = |contents: &Contents| {
            (contents.checked != Some(self.on))
                .then(|| Failure::unmet(Cause::NotToggled).expecting(in_words(self.on)))
        };
        loop {
            match driver.read_back(&self.element, differs, progress).await? {
                // A switch may wait for its server before it moves.
                ReadBack::Differs(_) if driver.quiet().await?.for_ms <= timing::SWITCH_MS => {}
                read_back => return Ok(read_back),
            }
        }
    }
}
