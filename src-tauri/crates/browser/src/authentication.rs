//! Answers HTTP authentication, for the sites and the proxy that the settings name and for no other.

use std::collections::VecDeque;

use serde_json::{Value, json};
use waymark_route::site_of;

use crate::connection::Session;

const MOST_REMEMBERED: usize = 200;

#[derive(Clone)]
pub struct Login {
    pub site: String,
    pub is_proxy: bool,
    pub user: String,
    pub password: String,
}

impl std::fmt::Debug for Login {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Login")
            .field("site", &self.site)
            .finish_non_exhaustive()
    }
}

#[derive(Default)]
pub struct Authentication {
    logins: Vec<Login>,
    /// A request that asks twice has refused the password, and would go on asking.
    answered: VecDeque<(Value, bool)>,
}

impl Authentication {
    pub fn new(logins: Vec<Login>) -> Self {
        Self {
            logins,
            ..Self::default()
        }
    }

    /// The addresses that may ask.
    pub fn patterns(&self) -> Vec<String> {
        let pattern = |login: &Login| {
            if login.is_proxy {
                "*".into()
            } else {
                format!("*://{}/*", login.site)
            }
        };
        self.logins.iter().map(pattern).collect()
    }

    pub fn answer(&mut self, session: &Session, event: &Value) {
        let (id, challenge) = (&event["requestId"], &event["authChallenge"]);
        let (site, is_proxy) = (
            challenge["origin"].as_str().and_then(site_of),
            challenge["source"] == "Proxy",
        );
        let is_again = self.answered.contains(&(id.clone(), is_proxy));
        self.answered.push_front((id.clone(), is_proxy));
        self.answered.truncate(MOST_REMEMBERED);
        let login = self
            .logins
            .iter()
            .find(|login| Some(&login.site) == site.as_ref() && login.is_proxy == is_proxy);
        let response = match login.filter(|_| !is_again) {
            Some(login) => {
                json!({"response": "ProvideCredentials", "username": login.user, "password": login.password})
            }
            None => json!({"response": "CancelAuth"}),
        };
        session.post(
            "Fetch.continueWithAuth",
            json!({"requestId": id, "authChallengeResponse": response}),
        );
    }
}
