//! Fields that take text.

use waymark_browser::{AimFor, Armed, Contents, Element, Readiness};
use waymark_route::check::holds;
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Cause, timing};

use super::read_back::ReadBack;
use crate::driver::gate::Input;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Typing {
    element: Element,
    text: String,
    readiness: Readiness,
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
            None => element.ready_to_type(&text, false).await?,
        };
        Ok((
            Self {
                element: element.clone(),
                text,
                readiness,
                is_slow,
            },
            armed,
        ))
    }

    pub(in crate::driver) async fn set(
        self,
        driver: &Driver,
        input: &mut Input<'_>,
        progress: &Progress,
    ) -> Outcome<ReadBack> {
        let Self {
            element,
            text,
            mut readiness,
            is_slow,
        } = self;
        let mut field = element.clone();
        if matches!(readiness, Readiness::NotAField | Readiness::ReadOnly) {
            // Editors and drop-downs give the focus to a field of their own when they are clicked.
            driver.click_with(input, &element, progress).await?;
            let focused = driver.window.focused().await?;
            field = focused
                .filter(|focused| focused.document.id() == element.document.id())
                .unwrap_or(field);
            readiness = field.ready_to_type(&text, true).await?;
        }
        match readiness {
            Readiness::NotAField => return Err(Failure::unmet(Cause::NotAField)),
            Readiness::ReadOnly => return Err(Failure::unmet(Cause::ReadOnly)),
            Readiness::Picker { keys: Some(keys) } if !is_slow => {
                input.type_text(&keys, None).await?
            }
            Readiness::Picker { .. } => input.set_value(&field, &text).await?,
            Readiness::Ready { empty } => {
                if !empty && (text.is_empty() || is_slow) {
                    input.press_key("Backspace").await?;
                }
                input
                    .type_text(&text, is_slow.then_some(timing::KEY_PAUSE))
                    .await?;
            }
        }
        let shows_it = field.handle == element.handle
            || field
                .contents()
                .await
                .is_ok_and(|inner| !inner.text.is_empty());
        let differs = |contents: &Contents| {
            (!holds(&text, &contents.text)).then(|| {
                let shown = (!driver.vault.holds_secret(&text)).then(|| contents.text.clone());
                let expected = format!(
                    "the field holds {}",
                    quote(&clip(&driver.vault.mask(&text), 80))
                );
                Failure::unmet(Cause::Holds(shown)).expecting(expected)
            })
        };
        driver
            .read_back(if shows_it { &field } else { &element }, differs, progress)
            .await
    }
}
