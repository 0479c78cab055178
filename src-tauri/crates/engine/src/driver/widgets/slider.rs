//! Sliders, and number fields that follow only the arrow keys.

use waymark_browser::Element;
use waymark_route::Cause;
use waymark_route::widgets::Range;

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::failure::{Failure, Outcome};

/// More presses of an arrow than this are worth a try of the key for large steps.
const FEW_STEPS: f64 = 30.0;
const MOST_STEPS: f64 = 3000.0;
/// Of a slider whose values are words.
const MOST_NAMED_STEPS: usize = 100;

impl Setter<'_, '_> {
    pub(super) async fn slide(&mut self, slider: &Element, text: &str) -> Outcome<ReadBack> {
        let mut range = slider.range().await?;
        let wanted = text.trim().parse::<f64>();
        if let Some(why) = wanted
            .as_ref()
            .ok()
            .and_then(|wanted| range.objection(*wanted))
        {
            return Err(Failure::unmet(Cause::Objects(why)).expecting(self.expectation(text)));
        }
        match wanted {
            Ok(_) if range.is_native => {
                self.input.set_value(slider, text.trim()).await?;
                slider.drawn().await?;
                range = slider.range().await?;
            }
            Ok(wanted) => range = self.slide_to(slider, range, wanted).await?,
            Err(_) => {
                for key in ["Home"].into_iter().chain(["ArrowUp"; MOST_NAMED_STEPS]) {
                    if range.is_at(text) || key != "Home" && range.now >= range.most {
                        break;
                    }
                    range = self.nudge(slider, key, 1).await?;
                }
            }
        }
        Ok(match range.is_at(text) {
            true => ReadBack::Holds(slider.contents().await?),
            false => ReadBack::Differs(self.holds_another(text, &range.in_words())),
        })
    }

    /// How far a key moves it is learned from the first press.
    async fn slide_to(
        &mut self,
        slider: &Element,
        mut range: Range,
        wanted: f64,
    ) -> Outcome<Range> {
        let left = |range: &Range| wanted - range.now.unwrap_or(wanted);
        let (small, large) = (["ArrowDown", "ArrowUp"], ["PageDown", "PageUp"]);
        for (keys, most) in [(small, FEW_STEPS), (large, MOST_STEPS), (small, MOST_STEPS)] {
            let key = |left: f64| keys[usize::from(left > 0.0)];
            let before = left(&range);
            if before.abs() < 1e-9 {
                break;
            }
            range = self.nudge(slider, key(before), 1).await?;
            let count = (left(&range) / (before - left(&range))).abs().round();
            if count <= most {
                range = self
                    .nudge(slider, key(left(&range)), count as usize)
                    .await?;
            }
        }
        Ok(range)
    }

    async fn nudge(&mut self, slider: &Element, key: &str, times: usize) -> Outcome<Range> {
        for _ in 0..times {
            self.input.press_key(key).await?;
        }
        slider.drawn().await?;
        Ok(slider.range().await?)
    }
}
