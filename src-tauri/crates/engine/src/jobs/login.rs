//! Signing in by hand, in the live view or an ordinary browser. A profile has one browser, so its jobs give way to that.

use waymark_route::timing;

use waymark_api::{ApiError, DEFAULT_PROFILE, Event, Login, Result};
use waymark_browser::Window;
use waymark_route::site_of;

use super::job::{Job, Work};
use super::registry::Jobs;
use super::request::with_scheme;

/// Nothing if the page does not answer.
async fn wants_a_sign_in(window: &Window) -> Option<bool> {
    let page = tokio::time::timeout(timing::BROWSER_LIMIT, window.report())
        .await
        .ok()?
        .ok()?;
    page.parsed
        .then_some(page.asks_for_sign_in || page.asks_for_code)
}

impl Jobs {
    /// A person has said that they have signed in on this job's page. Only a page that still asks is believed more.
    pub async fn finish_sign_in(&self, job: &Job, window: &Window) -> Result<()> {
        if !job.key.is_a_sign_in() {
            return Err(ApiError::invalid("That page was not opened for a sign-in."));
        }
        tokio::time::sleep(timing::STORAGE_WRITTEN).await;
        let is_signed_in = wants_a_sign_in(window).await != Some(true);
        self.windows.browsers.keep_logins().await;
        job.dismiss().await;
        self.note_by_hand(&job.key.site, &job.key.profile, Some(is_signed_in))
    }

    fn note_by_hand(&self, site: &str, profile: &str, is_signed_in: Option<bool>) -> Result<()> {
        let store = &self.shared.store;
        // Whoever has signed in, it was no route.
        store.set_account(site, profile, None)?;
        store.add_site(site)?;
        if let Some(is_signed_in) = is_signed_in {
            store.note_sign_in(site, profile, is_signed_in, true)?;
        }
        self.shared.emit(Event::Sites);
        Ok(())
    }

    /// Returns when the person has closed the window.
    pub async fn login(&self, mut login: Login) -> Result<()> {
        let url = self
            .shared
            .settings()
            .check_url(&with_scheme(login.url.trim()))
            .map_err(ApiError::invalid)?;
        login.url = url.into();
        let profile = login
            .profile
            .take()
            .unwrap_or_else(|| DEFAULT_PROFILE.into());
        self.shared.home.profile(&profile)?;
        if !login.has_a_screen() {
            return Err(ApiError::invalid(
                "There is no screen for a window. Run this on a desktop, or teach a route that signs in and name it with `waymark sign-in-route`.",
            ));
        }
        let in_use = || {
            ApiError::conflict(format!(
                "The profile {profile} is in use. Wait for its run, or sign in through that run's live view in the studio."
            ))
        };
        let jobs: Vec<_> = self
            .all()
            .into_iter()
            .filter(|job| job.key.profile == profile)
            .collect();
        let turns = jobs
            .iter()
            .map(|job| job.take_turn_now().ok_or_else(in_use))
            .collect::<Result<Vec<_>>>()?;
        let is_half_way =
            |work: &Work| matches!(work, Work::Run(run) if run.is_parked() && run.has_written());
        if turns.iter().any(|turn| is_half_way(turn)) {
            return Err(in_use());
        }
        let site = site_of(&login.url).unwrap_or_default();
        // Its turn keeps the engine and the browser from being ended as idle.
        let own = self.persons_job(&profile, &site, "Sign in");
        let _turn = own.take_turn().await;
        let cancellation = own.cancellation();
        let until = async {
            drop(tokio::time::timeout(timing::LONGEST_LOGIN, cancellation.cancelled()).await)
        };
        self.windows
            .browsers
            .lend(&profile, &login, turns, until)
            .await?;
        // Nothing has looked at the page, so the next run says whether it has worked.
        self.note_by_hand(&site, &profile, None)
    }
}
