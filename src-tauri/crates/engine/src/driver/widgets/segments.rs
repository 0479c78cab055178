//! Dates in segments, and codes with a box for each sign.

use waymark_browser::Element;
use waymark_route::widgets::{segments_hold, spread_over};
use waymark_route::{Cause, timing};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::failure::{Failure, Outcome};

impl Setter<'_, '_> {
    pub(super) async fn fill_segments(&mut self, field: &Element, text: &str) -> Outcome<ReadBack> {
        let segments = field.segments().await?;
        let parts = spread_over(&segments, text).ok_or_else(|| {
            Failure::unmet(Cause::OtherParts(segments.len())).expecting(self.expectation(text))
        })?;
        for (segment, part) in segments.iter().zip(&parts) {
            let segment = field.document.element(segment.handle);
            segment.ready_to_type(part).await?;
            segment.drawn().await?;
            match part.is_empty() {
                true => self.input.press_key("Backspace").await?,
                false => self.input.type_text(part, Some(timing::KEY_PAUSE)).await?,
            }
        }
        field.drawn().await?;
        let contents = field.contents().await?;
        Ok(match segments_hold(&field.segments().await?, &parts) {
            true => ReadBack::Holds(contents),
            false => ReadBack::Differs(self.holds_another(text, &contents.text)),
        })
    }
}
