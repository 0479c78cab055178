//! A real window for a person to sign in by hand. A profile has one browser, so its jobs give way meanwhile.

use waymark_route::timing;

use waymark_api::{ApiError, DEFAULT_PROFILE, Event, Login, Result};
use waymark_route::site_of;

use super::job::Work;
use super::registry::Jobs;
use super::request::with_scheme;
use crate::failure::Failure;

impl Jobs {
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
            .settings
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
        // Whoever has signed in, it was no route.
        self.shared.store.set_account(&site, &profile, None)?;
        self.shared.emit(Event::Sites);
        outcome.and_then(|outcome| outcome.ok()).unwrap_or(Ok(()))
    }
}
