//! The commands about sign-ins, codes and captchas.

use waymark_api::{Inputs, StepState};
use waymark_route::Trouble;
use waymark_route::check::{Need, blocked};
use waymark_route::run::{Event, Place};

use super::runner::{Runner, innermost};
use crate::failure::{Failure, Outcome};
use crate::jobs::accounts::Account;
use crate::progress::Progress;

impl Runner {
    /// A rehearsal only reads it, as what it does is of its copy of the profile.
    fn account(&self) -> Account<'_> {
        Account {
            store: &self.job.shared.store,
            site: &self.route().saved.site,
            profile: &self.job.key.profile,
        }
    }

    /// After the current step has passed.
    pub(super) fn note_account(&self) {
        if self.request.rehearse {
            return;
        }
        let frame = self.machine.frame();
        self.account().note_step(
            &frame.route.steps[..=frame.at()],
            frame.sign_in(),
            &self.driver,
        );
    }

    /// For the list of sites. Unless it is news, it only corrects what is listed.
    pub(super) fn note_sign_in(&self, is_signed_in: bool, is_news: bool) {
        if self.request.rehearse {
            return;
        }
        let Account {
            store,
            site,
            profile,
        } = self.account();
        if store
            .note_sign_in(site, profile, is_signed_in, is_news)
            .unwrap_or(false)
        {
            self.job.shared.emit(waymark_api::Event::Sites);
        }
    }

    async fn is_past_sign_in(&self, progress: &Progress) -> Outcome<bool> {
        let frame = self.machine.frame();
        let (sign_in, rest) = frame.route.steps.split_at(frame.sign_in().length);
        progress
            .bound(self.driver.is_past(&sign_in[frame.at()..], rest, progress))
            .await
    }

    pub(super) async fn check_sign_in(&mut self, progress: &Progress) -> Outcome<Event> {
        if !self.is_past_sign_in(progress).await? {
            if !self.request.rehearse {
                self.account().set(None);
            }
            return Ok(Event::Answer(false));
        }
        let frame = self.machine.frame();
        let remark = self
            .account()
            .check(&frame.route.steps[..frame.sign_in().length], &self.driver)?;
        remark.into_iter().for_each(|remark| self.remark(remark));
        Ok(Event::Answer(true))
    }

    /// Lets the site's own route deal with a sign-in page.
    pub(super) async fn sign_in(&mut self, progress: &Progress) -> Outcome<Event> {
        let wants_it = self
            .machine
            .halt()
            .is_some_and(|halt| halt.trouble == Trouble::Person(Need::SignIn))
            || progress
                .bound(async { Ok(self.driver.window.report().await?) })
                .await
                .is_ok_and(|page| page.asks_for_sign_in);
        if !wants_it {
            return Ok(Event::Answer(false));
        }
        self.note_sign_in(false, true);
        let (job, saved) = (self.job.clone(), &self.route().saved);
        let Some(route) = job
            .shared
            .store
            .sign_in_route(&saved.site)?
            .filter(|route| route.id != saved.id)
        else {
            return Ok(Event::Answer(false));
        };
        let lock = job.sign_in_lock(&saved.site).lock_owned();
        let signed_in_at = job
            .cancellation()
            .run_until_cancelled(lock)
            .await
            .ok_or_else(Failure::cancelled)?;
        if signed_in_at.is_some_and(|at| at > self.route().opened_at) {
            return Ok(Event::Answer(true));
        }
        let entered = self.enter(route, Inputs::new())?;
        innermost(&mut self.routes).sign_in_lock = Some(signed_in_at);
        Ok(entered)
    }

    pub(super) async fn find_place(&self) -> Outcome<Place> {
        let (step, was_sent) = (
            self.step()?,
            self.machine.halt().is_some_and(|halt| halt.sent.is_some()),
        );
        let is_signing_in = self.machine.frame().is_signing_in();
        Ok(match was_sent {
            true if blocked(&self.driver.window.report().await?).is_some() => Place::Blocked,
            true if is_signing_in || self.driver.has_arrived(&step).await? => Place::PastStep,
            false if is_signing_in || self.driver.shows_control_of(Some(&step)).await? => {
                Place::AtStep
            }
            _ => Place::Elsewhere,
        })
    }

    /// Whether a person has left the page where the parked run can go on.
    pub async fn is_dealt_with(&self) -> bool {
        let progress = self.job.begin_step();
        match self.machine.halt().map(|halt| halt.trouble) {
            Some(Trouble::Person(_)) if self.machine.frame().is_signing_in() => {
                self.is_past_sign_in(&progress).await.unwrap_or(false)
            }
            Some(Trouble::Person(_)) => matches!(
                progress.bound(self.find_place()).await,
                Ok(Place::AtStep | Place::PastStep)
            ),
            _ => false,
        }
    }

    pub(super) async fn taken_over(&mut self, progress: &Progress) -> Outcome<Event> {
        progress.set_sent(self.machine.halt().and_then(|halt| halt.sent));
        progress.log("a person took it from there");
        self.claim_handwork(&self.step()?);
        Ok(Event::Passed(
            self.pass(&self.step()?, None, StepState::Passed, progress)
                .await,
        ))
    }
}
