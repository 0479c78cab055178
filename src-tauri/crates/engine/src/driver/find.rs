//! Finds a saved step's element: locators nominate, and the matcher decides.

use waymark_route::Fingerprint;
use waymark_route::matching::{Grade, choose};
use waymark_route::timing::{ABSENT_MS, COMPLETE_MS, LONGEST_LULL_MS, OPTIONAL_MS};

use super::state::Driver;
use super::wanted::{Candidates, Match, Wanted};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

impl Driver {
    pub(super) async fn candidates(&self, wanted: &Wanted<'_>, whole: bool) -> Outcome<Candidates> {
        let mut candidates = self.window.search(&wanted.search(whole)).await?;
        let closes = |print: &Fingerprint| print.answers_consent() || print.closes_overlay();
        candidates.retain(|candidate| !wanted.in_banner || closes(&candidate.fingerprint));
        let (shown, hidden): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|candidate| candidate.shown);
        let prints: Vec<_> = shown
            .iter()
            .map(|candidate| candidate.fingerprint.clone())
            .collect();
        Ok(Candidates {
            choice: choose(wanted.print, &prints, wanted.purpose),
            shown,
            hidden,
        })
    }

    /// The whole page is searched only if the locators leave a doubt.
    pub(super) async fn candidates_at_once(&self, wanted: &Wanted<'_>) -> Outcome<Candidates> {
        let nominees = self.candidates(wanted, false).await?;
        match nominees.take(Grade::Same) {
            Some(found) if wanted.is_named_by(&found.candidate) => Ok(nominees),
            _ => self.candidates(wanted, true).await,
        }
    }

    /// The same element as was learned, if it is there now.
    pub(super) async fn find_at_once(&self, wanted: &Wanted<'_>) -> Outcome<Option<Match>> {
        Ok(self.candidates_at_once(wanted).await?.take(Grade::Same))
    }

    /// `None` is an optional step's control that is not there.
    pub(super) async fn find(
        &mut self,
        wanted: &Wanted<'_>,
        progress: &Progress,
    ) -> Outcome<Option<Match>> {
        let least = if wanted.strict {
            Grade::Same
        } else {
            Grade::Similar
        };
        let mut has_searched_behind = false;
        loop {
            if let Some(found) = self
                .candidates(wanted, false)
                .await?
                .take(Grade::Same)
                .filter(|found| wanted.is_named_by(&found.candidate))
                && !found.is_among_strangers(wanted)
            {
                return Ok(Some(found));
            }
            let quiet = self.quiet().await?;
            let candidates = self.candidates(wanted, true).await?;
            let is_complete = quiet.for_ms >= COMPLETE_MS || progress.is_nearly_over();
            // A sign-in page has fields and buttons too, and none of them stands in for another page's.
            let blocker = quiet.blocker().filter(|blocker| {
                !blocker.wants_a_person() || !signs_in(wanted.print, &quiet.page)
            });
            let found = candidates.take(if is_complete && blocker.is_none() {
                least
            } else {
                Grade::Same
            });
            if let Some(found) =
                found.filter(|found| blocker.is_none() || !found.is_among_strangers(wanted))
            {
                return Ok(Some(found));
            }
            let patience = if wanted.optional {
                OPTIONAL_MS
            } else {
                ABSENT_MS
            } + wanted.lull_ms.min(LONGEST_LULL_MS);
            let gives_up = quiet.for_ms >= patience || progress.is_nearly_over();
            if wanted.optional
                && gives_up
                && !candidates.is_ambiguous()
                && blocker.as_ref().is_none_or(Failure::wants_a_person)
            {
                return Ok(None);
            }
            if let Some(blocker) = blocker.clone().filter(|_| gives_up) {
                return Err(blocker);
            }
            if is_complete
                && blocker.is_none()
                && !has_searched_behind
                && !wanted.optional
                && !candidates.is_ambiguous()
            {
                has_searched_behind = true;
                if let Some(found) = self
                    .search_behind(wanted, &candidates, least, progress)
                    .await?
                {
                    return Ok(Some(found));
                }
            } else if gives_up {
                return Err(quiet
                    .failed_request
                    .unwrap_or_else(|| candidates.failure(wanted)));
            }
            progress
                .wait(&self.window, "its control is on the page")
                .await;
        }
    }
}

/// Whether the learned element was itself a part of a sign-in, so that such a page is the right one.
fn signs_in(print: &Fingerprint, page: &waymark_route::check::PageReport) -> bool {
    // "Change password" and "Postal code" stand on pages that are no sign-in.
    let mentions = |text: &String| {
        let holds = |word| waymark_route::words::holds_words(text, word);
        holds("password") && !holds("change") || holds("code") && page.asks_for_code
    };
    !page.shows_captcha
        && (print.input_type == "password" || print.peers.iter().chain([&print.name]).any(mentions))
}
