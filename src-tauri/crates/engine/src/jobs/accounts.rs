//! Remembers whom a profile is signed in as, so that a route never works in another's account.

use waymark_route::template::with_inputs;
use waymark_route::{Cause, SignInSteps, Step, Trouble, account_of};
use waymark_store::Store;

use crate::driver::Driver;
use crate::failure::{Failure, Outcome};

/// One profile's login on one site.
pub struct Account<'a> {
    pub store: &'a Store,
    pub site: &'a str,
    pub profile: &'a str,
}

fn typed_by(sign_in: &[Step], driver: &Driver) -> String {
    account_of(sign_in, |text| {
        with_inputs(&driver.vault.reveal(text), &driver.inputs)
    })
}

impl Account<'_> {
    /// `None` is nobody that Waymark knows of.
    pub fn set(&self, account: Option<&str>) {
        if let Err(error) = self.store.set_account(self.site, self.profile, account) {
            tracing::error!(%error, "the account could not be noted");
        }
    }

    /// After the last of `done`, which are a route's steps so far. Any password may have signed someone else in.
    pub fn note_step(&self, done: &[Step], sign_in: SignInSteps, driver: &Driver) {
        match done.last() {
            Some(_) if done.len() == sign_in.length => self.set(Some(&typed_by(done, driver))),
            Some(step) if step.types_password() => self.set(None),
            _ => {}
        }
    }

    /// Whether these steps may be skipped on a site that is past its sign-in. Returns what the run's reader has to know.
    pub fn check(&self, sign_in: &[Step], driver: &Driver) -> Outcome<Option<&'static str>> {
        let other = |is_known| {
            Err(Failure::new(
                Trouble::Site,
                Cause::OtherAccount { is_known },
            ))
        };
        let has_input = |step: &Step| step.input_names().next().is_some();
        // Whoever passes a password in wants it tried.
        if sign_in
            .iter()
            .any(|step| step.types_password() && has_input(step))
        {
            return other(false);
        }
        match self.store.account(self.site, self.profile)? {
            Some(account) if account == typed_by(sign_in, driver) => Ok(None),
            Some(_) => other(true),
            None if sign_in.iter().any(has_input) || self.knows_another(sign_in)? => other(false),
            None => Ok(Some(
                "the profile was signed in already, and Waymark did not see as whom",
            )),
        }
    }

    /// Some route of the site signs in as someone else.
    fn knows_another(&self, sign_in: &[Step]) -> Outcome<bool> {
        let own = account_of(sign_in, str::to_owned);
        for summary in self
            .store
            .list_routes()?
            .iter()
            .filter(|route| route.site == self.site)
        {
            let route = self.store.route(summary.id)?.route;
            let length = SignInSteps::of(&route, false).length;
            if length > 0 && account_of(&route.steps[..length], str::to_owned) != own {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
