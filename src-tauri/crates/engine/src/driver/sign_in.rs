//! Profiles keep their logins, so a route may find the site already past its sign-in.

use waymark_route::check::PageReport;
use waymark_route::check::pattern::{fits, text_fits};
use waymark_route::timing::{COMPLETE_MS, SIGN_IN_SHOWN_MS, SIGN_IN_UNDECIDED_MS};
use waymark_route::{Effect, Step};

use super::state::Driver;
use super::wanted::Wanted;
use crate::failure::Outcome;
use crate::progress::Progress;

impl Driver {
    /// Whether the page is the one that this step led to. `None` if its check does not say.
    fn is_where_it_led(&self, step: &Step, page: &PageReport) -> Option<bool> {
        let arrived = |effect: &Effect| match effect {
            Effect::Address { pattern } => Some(fits(pattern, &page.address)),
            Effect::Heading { text } => Some(text_fits(text, &page.heading)),
            _ => None,
        };
        self.make_concrete(step)
            .check
            .iter()
            .filter_map(arrived)
            .reduce(|all, fits| all && fits)
    }

    /// Whether a person has brought the page to where a step that was sent should have led.
    pub async fn has_arrived(&self, step: &Step) -> Outcome<bool> {
        let quiet = self.quiet().await?;
        Ok(quiet.blocker().is_none() && self.is_where_it_led(step, &quiet.page) == Some(true))
    }

    /// The same for a page that has just been opened.
    pub async fn arrives(&self, step: &Step, progress: &Progress) -> Outcome<bool> {
        while self.quiet().await?.for_ms < COMPLETE_MS && !progress.is_nearly_over() {
            progress
                .wait(&self.window, "the page has come to rest")
                .await;
        }
        self.has_arrived(step).await
    }

    pub async fn shows_control_of(&self, step: Option<&Step>) -> Outcome<bool> {
        let Some(step) = step.map(|step| self.make_concrete(step)) else {
            return Ok(false);
        };
        if let Some(listing) = step.action.listing()
            && let Some(shape) = &listing.shape
        {
            let shapes: Vec<_> = self
                .window
                .lists(shape)
                .await?
                .into_iter()
                .map(|(_, shape)| shape)
                .collect();
            return Ok(waymark_route::rows::choose_list(shape, listing, &shapes).is_ok());
        }
        let (Some(target), Some(print)) = (&step.target, step.fingerprint()) else {
            return Ok(false);
        };
        Ok(self
            .find_at_once(&Wanted::of(&step, print, &target.locators))
            .await?
            .is_some())
    }

    /// True only on evidence: the page that the sign-in led to, or the control that came after it.
    pub async fn is_past(
        &self,
        sign_in: &[Step],
        rest: &[Step],
        progress: &Progress,
    ) -> Outcome<bool> {
        let is_needed =
            |step: &&Step| !step.optional && !step.closes_a_banner() && step.target.is_some();
        loop {
            if self
                .shows_control_of(sign_in.iter().find(is_needed))
                .await?
            {
                return Ok(false);
            }
            let quiet = self.quiet().await?;
            let is_where_it_led = sign_in
                .last()
                .and_then(|step| self.is_where_it_led(step, &quiet.page))
                == Some(true);
            if quiet.page.parsed && quiet.blocker().is_none() {
                let is_shown = quiet.for_ms >= SIGN_IN_SHOWN_MS;
                let goes_on = (is_where_it_led || is_shown)
                    && self.shows_control_of(rest.iter().find(is_needed)).await?;
                if goes_on || is_where_it_led && is_shown {
                    return Ok(true);
                }
            }
            if quiet.page.asks_for_sign_in
                || quiet.for_ms >= SIGN_IN_UNDECIDED_MS
                || progress.is_nearly_over()
            {
                return Ok(false);
            }
            progress
                .wait(&self.window, "the page shows whether it wants a sign-in")
                .await;
        }
    }
}
