//! Checkboxes, radio buttons and switches, and options and rows that can be selected.

use waymark_browser::{AimFor, Armed, Contents, Element, Landing, Point, Press};
use waymark_route::{Action, Cause, Step, timing};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Toggle {
    element: Element,
    point: Point,
    on: bool,
    resets_itself: bool,
    /// How many others are selected in its list, and whether they have to stay so.
    beside: (usize, bool),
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
        let (element, state, beside) = match seen {
            Some(_) => (element.clone(), seen, (0, false)),
            None => {
                let tick = element.tick().await?.unwrap_or_else(|| element.clone());
                let (state, beside) = (
                    tick.contents().await?.checked,
                    tick.selected_beside().await?,
                );
                (tick, state, beside)
            }
        };
        match state {
            None => Err(Failure::unmet(Cause::NotAToggle)),
            Some(state) if state == on && resets_itself => Err(Failure::unmet(Cause::NotReset)),
            Some(state) if state == on => {
                progress.log(format!("{} already", in_words(on)));
                Ok((None, driver.window.arm(Some(&element)).await?))
            }
            Some(_) => {
                let (point, armed) = driver.ready(&element, AimFor::Press, progress).await?;
                Ok((
                    Some(Self {
                        element,
                        point,
                        on,
                        resets_itself,
                        beside,
                    }),
                    armed,
                ))
            }
        }
    }

    pub(in crate::driver) async fn set(self, setter: &mut Setter<'_, '_>) -> Outcome<ReadBack> {
        let Self {
            element,
            point,
            on,
            beside: (others, keeps_them),
            ..
        } = self;
        // A plain click on an item of a list takes the selection from the others.
        let keys = if others > 0 || keeps_them && !on {
            "ControlOrMeta"
        } else {
            ""
        };
        if setter
            .input
            .press_with(&element, point, Press::Left, keys)
            .await?
            == Landing::Missed
            || self.resets_itself
        {
            return Ok(ReadBack::Nothing);
        }
        let failure = |cause| Failure::unmet(cause).expecting(in_words(on));
        let differs = |contents: &Contents| {
            (contents.checked != Some(on)).then(|| failure(Cause::NotToggled))
        };
        loop {
            match setter
                .driver
                .read_back(&element, differs, setter.progress)
                .await?
            {
                // A switch may wait for its server before it moves.
                ReadBack::Differs(_)
                    if setter.may_yet(in_words(on), 0.0, timing::SWITCH_MS).await? => {}
                ReadBack::Holds(_) if keeps_them && element.selected_beside().await?.0 < others => {
                    return Err(failure(Cause::OthersUnselected));
                }
                read_back => return Ok(read_back),
            }
        }
    }
}
