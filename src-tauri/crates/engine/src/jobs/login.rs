//! Signing in by hand, in the live view or a real window. A profile has one browser, so its jobs give way to that.

use waymark_route::timing;

use waymark_api::{ApiError, DEFAULT_PROFILE, Event, Login, Result};
use waymark_browser::Window;
use waymark_route::site_of;

use super::job::{Job, Work};
use super::registry::Jobs;
use super::request::with_scheme;
use crate::failure::Failure;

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
        if let Some(is_signed_in) = is_signed_in {
            store.add_site(site)?;
            store.note_sign_in(site, profile, is_signed_in, true)?;
        }
        self.shared.emit(Event::Sites);
        Ok(())
    }

    /// Returns when the person has closed the window.
    pub async fn login(
        &self,
        Login {
            url,
            profile,
            display,
        }: Login,
    ) -> Result<()> {
        let url = self
            .shared
            .settings()
            .check_url(&with_scheme(url.trim()))
            .map_err(ApiError::invalid)?;
        let profile = profile.unwrap_or_else(|| DEFAULT_PROFILE.into());
        self.shared.home.profile(&profile)?;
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
        let site = site_of(url.as_str()).unwrap_or_default();
        // Its turn keeps the engine and the browser from being ended as idle.
        let own = self.persons_job(&profile, &site, "Sign in");
        let _turn = own.take_turn().await;
        let opened = self
            .windows
            .browsers
            .open_on_screen(&profile, display.into_iter().collect())
            .await;
        drop(turns);
        let window = opened.map_err(|failure| {
            ApiError::new(waymark_api::ErrorCode::Browser, failure.sentence())
        })?;
        // A page that has never asked says nothing of whether somebody is signed in.
        let mut is_signed_in = None;
        let used = async {
            #[expect(clippy::disallowed_methods, reason = "the window is the person's own")]
            if let Ok(Some(error)) = window.navigate(url.as_str()).await {
                return Err(ApiError::invalid(format!(
                    "{}.",
                    Failure::unreachable(url.as_str(), &error).cause
                )));
            }
            window.answer_questions(waymark_browser::Questions::AcceptAll);
            while window.is_alive() {
                self.windows.browsers.keep_logins().await;
                match wants_a_sign_in(&window).await {
                    Some(true) => is_signed_in = Some(false),
                    Some(false) => is_signed_in = is_signed_in.and(Some(true)),
                    None => {}
                }
                window.news(timing::REACTION).await;
            }
            Ok(())
        };
        let outcome = own
            .cancellation()
            .run_until_cancelled(tokio::time::timeout(timing::LONGEST_LOGIN, used))
            .await;
        window.close();
        let is_shared = self.all().iter().any(|job| {
            job.key.profile == profile && job.key != own.key && job.status.lock().is_busy
        });
        if !is_shared {
            self.windows.browsers.close_profile(&profile).await;
        }
        self.note_by_hand(&site, &profile, is_signed_in)?;
        outcome.and_then(|outcome| outcome.ok()).unwrap_or(Ok(()))
    }
}
