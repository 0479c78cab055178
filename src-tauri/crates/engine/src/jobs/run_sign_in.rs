//! A run that meets a sign-in, a code or a captcha: the site's own route or a person deals with it, and the run
//! finds its way back without doing anything twice.

use std::time::Instant;

use tokio::sync::OwnedMutexGuard;
use waymark_api::{Event, Inputs, StepState};
use waymark_route::Step;
use waymark_route::check::{Need, blocked};

use super::Desk;
use super::job::Job;
use super::run::Run;
use super::trail::changes_data;
use crate::driver::{Failure, Outcome, Progress, Trouble};

/// One run at a time signs a profile in on a site. The lock holds when that last worked.
pub struct SignIn(pub Option<OwnedMutexGuard<Option<Instant>>>);

impl Run {
    /// The place after the route's own sign-in, while the run is within that.
    fn end_of_own_sign_in(&self) -> Option<usize> {
        self.route
            .sign_in_length()
            .filter(|length| self.at < *length)
    }

    pub(super) fn is_in_own_sign_in(&self) -> bool {
        self.end_of_own_sign_in().is_some()
    }

    pub(super) fn is_signing_in(&self) -> bool {
        self.chain().any(|run| {
            run.caller
                .as_ref()
                .is_some_and(|caller| caller.sign_in.is_some())
        })
    }

    pub(super) fn may_have_signed_in(&self) -> bool {
        self.chain()
            .any(|run| !run.signed_in_at.is_empty() || run.route.sign_in_length().is_some())
    }

    pub(super) fn note_sign_in(&self, desk: &Desk, is_signed_in: bool) {
        let is_news =
            self.is_signing_in() || self.route.sign_in_length().is_some() || !is_signed_in;
        if desk
            .shared
            .store
            .note_sign_in(&self.saved.site, &self.key.profile, is_signed_in, is_news)
            .unwrap_or(false)
        {
            desk.shared.emit(Event::Sites);
        }
    }

    pub(super) async fn skip_sign_in(&mut self, desk: &Desk, job: &Job) -> Outcome<()> {
        let Some(length) = self.end_of_own_sign_in() else {
            return Ok(());
        };
        let (progress, (sign_in, rest)) = (
            job.begin_step(desk.shared.settings.step_timeout()),
            self.route.steps.split_at(length),
        );
        if !progress
            .bound(self.driver.is_past(&sign_in[self.at..], rest, &progress))
            .await?
        {
            return Ok(());
        }
        if sign_in
            .iter()
            .any(|step| step.input_names().next().is_some())
        {
            let cause = "the profile is signed in already, perhaps as someone other than the inputs say. Use one profile for each account, and a route that does not sign in";
            return Err(Failure::new(Trouble::Site, cause));
        }
        progress.log("skipped, as the site is past its sign-in");
        while self.at < length {
            self.report(desk, StepState::Skipped, &progress, None);
            self.at += 1;
        }
        Ok(())
    }

    fn can_go_back(&self, sent: bool) -> bool {
        let may_have_changed_data = sent && self.route.steps.get(self.at).is_some_and(changes_data);
        !may_have_changed_data && (self.is_repeatable || self.way_back.is_some())
    }

    /// Opens the start again, or else the last page since which nothing has changed data.
    async fn go_back(&mut self, desk: &Desk, job: &Job) -> Outcome<()> {
        if let (Some((at, address)), false) = (self.way_back.clone(), self.is_repeatable) {
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            self.at = at;
            return progress
                .bound(self.driver.open_page(&address, &progress))
                .await
                .map(drop);
        }
        self.interrupt_loops();
        (self.at, self.values, self.downloads) = Default::default();
        self.open(desk, job).await
    }

    /// Lets the site's sign-in route deal with a failure that is a sign-in page. Any other is given back.
    pub(super) async fn sign_in_instead(
        &mut self,
        desk: &Desk,
        job: &Job,
        failure: Failure,
        progress: &Progress,
    ) -> Outcome<()> {
        if !failure.wants_a_person() || self.is_in_own_sign_in() || self.is_signing_in() {
            return Err(failure);
        }
        let page = progress
            .bound(async { Ok(self.driver.window.report().await?) })
            .await;
        if failure.trouble != Trouble::Person(Need::SignIn)
            && !page.is_ok_and(|page| page.asks_for_sign_in)
        {
            return Err(failure);
        }
        self.note_sign_in(desk, false);
        let route = desk
            .shared
            .store
            .sign_in_route(&self.saved.site)?
            .filter(|route| route.id != self.saved.id);
        let place = (self.at, self.rows_done());
        // A sign-in that did not help would not help the second time.
        let Some(route) = route.filter(|_| {
            self.can_go_back(progress.was_sent()) && !self.signed_in_at.contains(&place)
        }) else {
            return Err(failure);
        };
        self.signed_in_at.push(place);
        let lock = desk.sign_in_lock(&self.key.profile, &self.saved.site);
        let Some(turn) = job
            .cancellation()
            .run_until_cancelled(lock.lock_owned())
            .await
        else {
            return Err(Failure::new(Trouble::Cancelled, "it was cancelled"));
        };
        if turn.is_some_and(|at| at > self.opened_at) {
            // Another run has done it, and this one may still try for itself.
            self.signed_in_at.pop();
            return self.go_back(desk, job).await;
        }
        self.enter(desk, job, (route, Inputs::new()), Some(SignIn(Some(turn))))
            .await
    }

    pub(super) async fn after_sign_in(
        &mut self,
        desk: &Desk,
        job: &Job,
        SignIn(turn): SignIn,
    ) -> Outcome<()> {
        turn.into_iter()
            .for_each(|mut turn| *turn = Some(Instant::now()));
        self.note_sign_in(desk, true);
        self.go_back(desk, job).await
    }

    /// Whether a person has left the page where the parked run can go on.
    pub async fn is_dealt_with(&self, progress: &Progress) -> Outcome<bool> {
        let (Some(halt), Some(step)) = (
            self.halt
                .as_ref()
                .filter(|halt| halt.failure.wants_a_person()),
            self.route.steps.get(self.at),
        ) else {
            return Ok(false);
        };
        match self.end_of_own_sign_in() {
            Some(length) => {
                self.driver
                    .is_past(
                        &self.route.steps[self.at..length],
                        &self.route.steps[length..],
                        progress,
                    )
                    .await
            }
            None if halt.sent => self.driver.has_arrived(step).await,
            None => self.driver.shows_control_of(Some(step)).await,
        }
    }

    /// Finds its place after a person has had the page. False if it cannot tell whether its step took effect.
    pub(super) async fn after_person(
        &mut self,
        desk: &Desk,
        job: &Job,
        step: &Step,
        sent: bool,
    ) -> Outcome<bool> {
        let progress = job.begin_step(desk.shared.settings.step_timeout());
        if sent
            && (self.is_in_own_sign_in() || progress.bound(self.driver.has_arrived(step)).await?)
        {
            let is_still_asked = progress
                .bound(async { Ok(blocked(&self.driver.window.report().await?).is_some()) })
                .await?;
            if is_still_asked {
                return Ok(false);
            }
            progress.set_sent(true);
            progress.log("a person took it from there");
            self.advance(desk, job, step, None, StepState::Passed, &progress)
                .await;
            return Ok(true);
        }
        let is_here = !sent
            && (self.is_in_own_sign_in()
                || progress
                    .bound(self.driver.shows_control_of(Some(step)))
                    .await?);
        if !is_here && self.can_go_back(sent) {
            return self.go_back(desk, job).await.map(|()| true);
        }
        Ok(!sent)
    }
}
