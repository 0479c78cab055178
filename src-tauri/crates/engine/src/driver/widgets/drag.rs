//! Drags, and whether what was dragged has arrived.

use waymark_browser::{AimFor, Armed, Contents, Element, Point};
use waymark_route::words::holds_words;
use waymark_route::{Cause, Effect, Step};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Drag {
    from: Point,
    to: Element,
    /// What the dragged element says, and how often its destination said so before.
    words: String,
    count: usize,
    /// It was seen to arrive there while learning. A handle, or what is dropped on a bin, does not.
    must_arrive: bool,
}

fn count_in(contents: &Contents, words: &str) -> usize {
    contents.text.matches(words).count() * usize::from(holds_words(&contents.text, words))
}

impl Drag {
    /// `None` if it is there already.
    pub async fn aim(
        driver: &Driver,
        step: &Step,
        element: &Element,
        to: &Element,
        progress: &Progress,
    ) -> Outcome<(Option<Self>, Armed)> {
        let must_arrive = step.check.contains(&Effect::Holds);
        if must_arrive && to.holds(element).await? {
            progress.log("it is there already");
            return Ok((None, driver.window.arm(Some(element)).await?));
        }
        let words = element.contents().await?.text.trim().to_owned();
        let count = count_in(&to.contents().await?, &words);
        driver.ready(to, AimFor::Look, progress).await?;
        let (from, armed) = driver.ready(element, AimFor::Hover, progress).await?;
        Ok((
            Some(Self {
                from,
                to: to.clone(),
                words,
                count,
                must_arrive,
            }),
            armed,
        ))
    }

    pub(in crate::driver) async fn set(self, setter: &mut Setter<'_, '_>) -> Outcome<ReadBack> {
        let window = &setter.driver.window;
        setter.input.pick_up(self.from).await?;
        // What is dragged may lie over the place to drop it, so that place is not asked to be on top.
        window.aim(&self.to, AimFor::Look).await?;
        let place = window.bounds_of(&self.to).await?;
        setter
            .input
            .put_down(
                self.from,
                Point {
                    x: place.x + place.width / 2.0,
                    y: place.y + place.height / 2.0,
                },
            )
            .await?;
        let differs = |contents: &Contents| {
            (count_in(contents, &self.words) <= self.count).then(|| {
                Failure::unmet(Cause::NotDropped).expecting("what was dragged is in its new place")
            })
        };
        Ok(
            match setter
                .driver
                .read_back(&self.to, differs, setter.progress)
                .await?
            {
                ReadBack::Differs(_) if !self.must_arrive => ReadBack::Nothing,
                read_back => read_back,
            },
        )
    }
}
