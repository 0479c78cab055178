//! `fill`: tells the kinds of fields apart, and types into the plain one.

use waymark_browser::{AimFor, Armed, Contents, Element, Readiness};
use waymark_route::widgets::in_format_of;
use waymark_route::{Cause, timing};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::driver::state::Driver;
use crate::failure::Outcome;
use crate::progress::Progress;

pub struct Typing {
    element: Element,
    text: String,
    readiness: Readiness,
    /// What the page held against the field before.
    complaint: String,
    /// A second try is slow, for masks that work on a timer.
    is_slow: bool,
}

impl Typing {
    pub async fn aim(
        driver: &mut Driver,
        element: &Element,
        template: &str,
        is_slow: bool,
        progress: &Progress,
    ) -> Outcome<(Self, Armed)> {
        let address = driver.address_of(element);
        let text = driver
            .vault
            .fill_in(template, &driver.inputs, &address, progress)
            .await?;
        driver
            .secret_fields
            .retain(|field| field.id() != element.id());
        driver
            .secret_fields
            .extend(driver.vault.holds_secret(&text).then(|| element.clone()));
        let (_, armed) = driver.ready(element, AimFor::Type, progress).await?;
        let readiness = match armed.ready_field() {
            Some(readiness) => readiness,
            None => element.ready_to_type(&text).await?,
        };
        Ok((
            Self {
                element: element.clone(),
                text,
                readiness,
                complaint: armed.complaint().into(),
                is_slow,
            },
            armed,
        ))
    }

    pub(in crate::driver) async fn set(self, setter: &mut Setter<'_, '_>) -> Outcome<ReadBack> {
        let (element, text) = (&self.element, &self.text);
        let (mut field, mut readiness) = (element.clone(), self.readiness.clone());
        if matches!(
            readiness,
            Readiness::NotAField { is_cell: false } | Readiness::ReadOnly
        ) {
            // Editors and drop-downs give the focus to a field of their own when they are clicked.
            setter.click(element).await?;
            if let Some(opened) = element.opened_field().await? {
                readiness = opened.ready_to_type(text).await?;
                field = opened;
            }
        }
        let read_back = match readiness {
            Readiness::NotAField { is_cell: true } if field.handle == element.handle => {
                setter.edit_cell(element, text).await?
            }
            Readiness::NotAField { .. } => setter.pick_day(element, text, Cause::NotAField).await?,
            Readiness::ReadOnly => setter.pick_day(element, text, Cause::ReadOnly).await?,
            Readiness::Editor => setter.rewrite(&field, text, self.is_slow).await?,
            Readiness::Slider => setter.slide(&field, text).await?,
            Readiness::Segments => setter.fill_segments(&field, text).await?,
            Readiness::Picker { keys } => {
                match keys.filter(|_| !self.is_slow) {
                    Some(keys) => setter.input.type_text(&keys, None).await?,
                    None => setter.input.set_value(&field, text).await?,
                }
                setter.read_back_text(&field, text).await?
            }
            Readiness::Ready { .. }
                if self.is_slow
                    && field.segments().await?.len() == text.chars().count()
                    && text.len() > 1 =>
            {
                setter.fill_segments(&field, text).await?
            }
            Readiness::Ready { empty, placeholder } => {
                self.type_over(setter, &field, empty, &placeholder).await?
            }
        };
        Ok(match read_back {
            // A complaint is the value's only if it has come with it.
            ReadBack::Holds(contents) => ReadBack::Holds(Contents {
                complaint: self.complaint,
                ..contents
            }),
            other => other,
        })
    }

    async fn type_over(
        &self,
        setter: &mut Setter<'_, '_>,
        field: &Element,
        is_empty: bool,
        hint: &str,
    ) -> Outcome<ReadBack> {
        let Self {
            element,
            text,
            is_slow,
            ..
        } = self;
        if !is_empty && (text.is_empty() || *is_slow) {
            setter.input.press_key("Backspace").await?;
        }
        let keys = in_format_of(hint, text).unwrap_or_else(|| text.clone());
        setter
            .input
            .type_text(&keys, is_slow.then_some(timing::KEY_PAUSE))
            .await?;
        let shows_it = field.handle == element.handle
            || field
                .contents()
                .await
                .is_ok_and(|inner| !inner.text.is_empty());
        match setter
            .read_back_text(if shows_it { field } else { element }, text)
            .await?
        {
            ReadBack::Differs(_)
                if *is_slow && text.parse::<f64>().is_ok() && field.range().await?.is_spinner =>
            {
                setter.slide(field, text).await
            }
            read_back => Ok(read_back),
        }
    }
}
