//! Profiles keep their logins, so a route may find the site already past its sign-in.

use waymark_route::check::pattern::{fits, text_fits};
use waymark_route::{Effect, Step};

use super::find::Wanted;
use super::{Driver, Outcome, Progress};

/// Quiet after which a page has shown whether it wants a sign-in.
const SHOWN_MS: f64 = 400.0;
const UNDECIDED_MS: f64 = 1500.0;

impl Driver {
    async fn shows_control_of(&self, step: Option<&Step>) -> Outcome<bool> {
        let Some(step) = step.map(|step| self.make_concrete(step)) else { return Ok(false) };
        let (Some(target), Some(print)) = (&step.target, step.fingerprint()) else { return Ok(false) };
        Ok(self.find_at_once(&Wanted::of(&step, print, &target.locators)).await?.is_some())
    }

    /// True only on evidence: the page that the sign-in led to, or the control that came after it.
    pub async fn is_past(&self, sign_in: &[Step], rest: &[Step], progress: &Progress) -> Outcome<bool> {
        let is_needed = |step: &&Step| !step.optional && !step.answers_notice() && step.target.is_some();
        let arrival = sign_in.last().map(|step| self.make_concrete(step).check).unwrap_or_default();
        loop {
            if self.shows_control_of(sign_in.iter().find(is_needed)).await? {
                return Ok(false);
            }
            let calm = self.calm().await?;
            let arrived = |effect: &Effect| match effect {
                Effect::Address { pattern } => Some(fits(pattern, &calm.page.address)),
                Effect::Heading { text } => Some(text_fits(text, &calm.page.heading)),
                _ => None,
            };
            let signs: Vec<_> = arrival.iter().filter_map(arrived).collect();
            let is_where_it_led = !signs.is_empty() && signs.iter().all(|fits| *fits);
            if calm.page.parsed && calm.blocker().is_none() {
                let is_shown = calm.for_ms >= SHOWN_MS;
                let goes_on =
                    (is_where_it_led || is_shown) && self.shows_control_of(rest.iter().find(is_needed)).await?;
                if goes_on || is_where_it_led && is_shown {
                    return Ok(true);
                }
            }
            if calm.page.asks_for_sign_in || calm.for_ms >= UNDECIDED_MS || progress.is_nearly_over() {
                return Ok(false);
            }
            progress.wait(&self.window, "the page shows whether it wants a sign-in").await;
        }
    }
}
