//! Cells that are edited in place.

use waymark_browser::{AimFor, Element, Press, Readiness, now};
use waymark_route::{Cause, timing};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::failure::{Failure, Outcome};

impl Setter<'_, '_> {
    /// One click opens its field, or only selects it.
    pub(super) async fn edit_cell(&mut self, cell: &Element, text: &str) -> Outcome<ReadBack> {
        self.click(cell).await?;
        if cell.opened_field().await?.is_none() {
            let (point, _) = self
                .driver
                .ready(cell, AimFor::Press, self.progress)
                .await?;
            self.input.press(cell, point, Press::Double).await?;
        }
        let began = now();
        let field = loop {
            if let Some(field) = cell.opened_field().await? {
                break field;
            }
            if !self
                .may_yet("the cell can be edited", began, timing::SWITCH_MS)
                .await?
            {
                return Err(Failure::unmet(Cause::NotAField));
            }
        };
        match field.ready_to_type(text).await? {
            Readiness::Ready { .. } | Readiness::Editor if text.is_empty() => {
                self.input.press_key("Backspace").await?
            }
            Readiness::Ready { .. } | Readiness::Editor => self.input.type_text(text, None).await?,
            Readiness::Picker { .. } => self.input.set_value(&field, text).await?,
            _ => return Err(Failure::unmet(Cause::NotAField)),
        }
        // Enter would send the form too.
        if field.has_form().await? {
            field.blur().await?
        } else {
            self.input.press_key("Enter").await?
        }
        cell.drawn().await?;
        // A grid keeps the field open on a value that it turns down. A field that is always there takes no Escape.
        let began = now();
        while cell.opened_field().await?.is_some() {
            if !self
                .may_yet("the cell takes the text", began, timing::SWITCH_MS)
                .await?
            {
                self.input.press_key("Escape").await?;
                cell.drawn().await?;
                break;
            }
        }
        self.read_back_text(cell, text).await
    }
}
