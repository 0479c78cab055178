//! A password that a written step types becomes a secret. Attempts do not meet, so its name is settled here.

use waymark_api::{Result, SetSecret, SiteSummary};
use waymark_route::{Action, Route};
use waymark_store::Store;

use super::browser::TestBrowser;

impl TestBrowser {
    /// `before` are the sites of `store` as they were before the attempt.
    pub(super) fn name_passwords(
        &self,
        store: &Store,
        before: &[SiteSummary],
        routes: &mut [Route],
    ) -> Result<Vec<SetSecret>> {
        let (mut settled, mut own, mut renamed) = (self.passwords.lock(), Vec::new(), Vec::new());
        for SiteSummary { site, secrets, .. } in store.list_sites()? {
            let is_old = |name: &String| {
                before
                    .iter()
                    .any(|old| old.site == site && old.secrets.contains(name))
            };
            for drafted in secrets.iter().filter(|name| !is_old(name)) {
                let value = store.secret(&site, drafted)?.unwrap_or_default();
                let holder = |name: &String| {
                    settled
                        .iter()
                        .find(|other| other.site == site && other.name == *name)
                };
                let mut names = std::iter::once("password".to_owned())
                    .chain((2..).map(|number| format!("password_{number}")));
                let name = names.find(|name| {
                    !is_old(name) && holder(name).is_none_or(|other| other.value == value)
                });
                let secret = SetSecret {
                    site: site.clone(),
                    name: name.unwrap_or_default(),
                    value,
                    totp: None,
                    from_command: None,
                };
                renamed.push([drafted, &secret.name].map(|name| format!("{{{{secret:{name}}}}}")));
                settled.push(secret.clone());
                own.push(secret);
            }
        }
        for step in routes.iter_mut().flat_map(|route| &mut route.steps) {
            if let Action::Fill { text } = &mut step.action
                && let Some([_, slot]) = renamed.iter().find(|[drafted, _]| drafted == text)
            {
                text.clone_from(slot);
            }
        }
        Ok(own)
    }
}
