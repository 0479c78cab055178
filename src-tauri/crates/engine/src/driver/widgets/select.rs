//! `select`: tells the browser's own list from one that the page draws, and sets the first.

use waymark_browser::{AimFor, Armed, Contents, Element, Point};

use waymark_route::widgets::option_named;
use waymark_route::words::same_key;
use waymark_route::{Cause, timing};

use super::drawn_list::{lacks, not_chosen};
use super::read_back::ReadBack;
use super::setter::Setter;
use crate::driver::state::Driver;
use crate::failure::Outcome;
use crate::progress::Progress;

pub struct Choice {
    element: Element,
    label: String,
    way: Way,
}

enum Way {
    /// By an arrow key, which makes a trusted change. A second try sets the option directly.
    Native { index: usize, by_key: bool },
    /// `opener` is where it is pressed, unless it is open. `shown` is what it showed before.
    Drawn {
        opener: Option<Point>,
        shown: Vec<String>,
    },
}

impl Choice {
    /// `None` if a drawn list has that choice already. `seen` are its options, if they have just been seen.
    pub async fn aim(
        driver: &Driver,
        element: &Element,
        label: &str,
        mut seen: Option<Vec<String>>,
        by_key: bool,
        progress: &Progress,
    ) -> Outcome<(Option<Self>, Armed)> {
        let choice = |label, way| {
            Some(Self {
                element: element.clone(),
                label,
                way,
            })
        };
        loop {
            let options = match seen.take() {
                None => element.options().await?,
                seen => seen,
            };
            let Some(mut options) = options else { break };
            if let Some(index) = option_named(&options, label) {
                let (_, armed) = driver.ready(element, AimFor::Choose, progress).await?;
                return Ok((
                    choice(options.swap_remove(index), Way::Native { index, by_key }),
                    armed,
                ));
            }
            if driver.quiet().await?.for_ms > timing::OPTION_MS || progress.is_nearly_over() {
                return Err(lacks(label, options));
            }
            progress.wait(&driver.window, "the option is there").await;
        }
        let Contents { shown, choices, .. } = element.contents().await?;
        let shown = choices.unwrap_or(shown);
        if shown.iter().any(|text| same_key(text, label)) {
            progress.log("it is chosen already");
            return Ok((None, driver.window.arm(Some(element)).await?));
        }
        let (opener, armed) = if element.is_open().await? {
            (None, driver.window.arm(Some(element)).await?)
        } else {
            let (point, armed) = driver.ready(element, AimFor::Press, progress).await?;
            (Some(point), armed)
        };
        element.begin_choice().await?;
        Ok((choice(label.into(), Way::Drawn { opener, shown }), armed))
    }

    pub(in crate::driver) async fn set(self, setter: &mut Setter<'_, '_>) -> Outcome<ReadBack> {
        let Self {
            element,
            label,
            way,
        } = &self;
        match way {
            Way::Drawn { opener, shown } => {
                setter.choose_drawn(element, label, *opener, shown).await
            }
            Way::Native { index, by_key } => {
                setter.input.choose(element, *index, *by_key).await?;
                let differs = |contents: &Contents| {
                    let is_chosen = contents
                        .choices
                        .iter()
                        .flatten()
                        .any(|choice| choice == label);
                    (!is_chosen).then(|| not_chosen(label, Cause::Chosen(contents.text.clone())))
                };
                setter
                    .driver
                    .read_back(element, differs, setter.progress)
                    .await
            }
        }
    }
}
