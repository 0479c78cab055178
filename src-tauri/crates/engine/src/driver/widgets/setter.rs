//! What the kinds of controls share while one of them is set.

use waymark_browser::{Contents, Element, now};
use waymark_route::Cause;
use waymark_route::syntax::quote;
use waymark_route::words::clip;

use super::read_back::ReadBack;
use crate::driver::gate::Input;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// The mouse, the keyboard and the time for setting one control.
pub(in crate::driver) struct Setter<'a, 'b> {
    pub driver: &'a Driver,
    pub input: &'a mut Input<'b>,
    pub progress: &'a Progress,
}

impl Setter<'_, '_> {
    pub async fn click(&mut self, element: &Element) -> Outcome<()> {
        self.driver
            .click_with(self.input, element, self.progress)
            .await
    }

    /// Waits a moment. False once the page has been quiet for `patience_ms`, counted from `since` at the earliest.
    pub async fn may_yet(&self, until: &str, since: f64, patience_ms: f64) -> Outcome<bool> {
        let quiet_ms = self.driver.quiet().await?.for_ms.min(now() - since);
        if quiet_ms >= patience_ms || self.progress.is_nearly_over() {
            return Ok(false);
        }
        self.progress.wait(&self.driver.window, until).await;
        Ok(true)
    }

    /// The failure of a field that holds `held` in place of `text`.
    pub fn holds_another(&self, text: &str, held: &str) -> Failure {
        let shown = (!self.driver.vault.holds_secret(text)).then(|| held.into());
        Failure::unmet(Cause::Holds(shown)).expecting(self.expectation(text))
    }

    pub fn expectation(&self, text: &str) -> String {
        format!(
            "the field holds {}",
            quote(&clip(&self.driver.vault.mask(text), 80))
        )
    }

    pub async fn read_back_text(&self, field: &Element, text: &str) -> Outcome<ReadBack> {
        let differs = |contents: &Contents| {
            (!contents.holds(text)).then(|| self.holds_another(text, &contents.text))
        };
        self.driver.read_back(field, differs, self.progress).await
    }
}
