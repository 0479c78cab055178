//! Which of a route's steps sign in, and as whom. A password field alone proves nothing: a payment has one too.

use crate::template::Slot;
use crate::words::{digest, is_risky, says_sign_in};
use crate::{Action, Effect, Route, Stakes, Step};

/// A sign-in is not looked for further into a route than this.
const LONGEST_SIGN_IN: usize = 8;

/// The first steps of a route, where they only sign in.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct SignInSteps {
    /// How many are skipped when the profile is signed in already.
    pub length: usize,
    /// The user has named the route as its site's sign-in, so all of it is one.
    pub is_named: bool,
}

impl SignInSteps {
    pub fn of(route: &Route, is_named: bool) -> Self {
        let steps = &route.steps;
        let is_proven =
            |length: &usize| is_named || opens_the_way_in(&steps[..*length], &route.url);
        let form = password_form(steps).filter(is_proven);
        Self {
            length: form.map_or(0, |length| length + code_steps(&steps[length..])),
            is_named,
        }
    }

    /// The stakes of a step at this place of the route. To sign in changes no data.
    pub fn stakes(self, at: usize, step: &Step) -> Stakes {
        match step.stakes() {
            Stakes::Writes if self.is_named || at < self.length => Stakes::Reads,
            stakes => stakes,
        }
    }
}

impl Step {
    pub fn types_password(&self) -> bool {
        matches!(self.action, Action::Fill { .. })
            && self
                .fingerprint()
                .is_some_and(|print| print.input_type == "password")
    }

    fn types_code(&self) -> bool {
        self.slots()
            .iter()
            .any(|slot| matches!(slot, Slot::Totp(_)))
    }

    fn types_name(&self) -> bool {
        matches!(self.action, Action::Fill { .. }) && !self.types_password() && !self.types_code()
    }

    fn sends_a_form(&self) -> bool {
        let does_more = |effect: &Effect| !matches!(effect, Effect::State { .. });
        // Passed over, an edited button would leave its part to a later step that may write.
        self.may_submit() && (self.sketch.is_some() || self.check.iter().any(does_more))
    }

    /// What its page said of itself, and where its request went.
    fn was_on_a_sign_in_page(&self, fields: usize) -> bool {
        let Some(print) = self.fingerprint() else {
            return false;
        };
        // Enter presses the form's button, which stands among the nearest controls.
        let buttons = print
            .peers
            .iter()
            .take(if print.is_field() { fields } else { 0 });
        let headings = print.sections.iter().take(1).map(|heading| &heading.text);
        let paths = self.check.iter().filter_map(|effect| match effect {
            Effect::Request {
                method, pattern, ..
            } if crate::is_write(method) => Some(pattern),
            _ => None,
        });
        let mut texts = [&print.name]
            .into_iter()
            .chain(buttons)
            .chain(headings)
            .chain(paths);
        texts.any(|text| says_sign_in(text) && !is_risky(text, false))
    }
}

/// How many of the first steps fill in and send a form with one password.
fn password_form(steps: &[Step]) -> Option<usize> {
    let password = steps
        .iter()
        .take(LONGEST_SIGN_IN)
        .position(Step::types_password)?;
    let length = password + 1 + steps[password..].iter().position(Step::sends_a_form)?;
    let count =
        |wanted: fn(&Step) -> bool| steps[..length].iter().filter(|step| wanted(step)).count();
    let does_more = |step: &Step| {
        step.risky
            || step
                .fingerprint()
                .is_some_and(|print| crate::words::does_more_than_sign_in(&print.name))
            || step.action.steers()
            || matches!(step.action, Action::Read { .. })
    };
    // A form that sets a password has two such fields, or asks for more than who you are.
    (count(Step::types_password) == 1 && count(Step::types_name) <= 2 && count(does_more) == 0)
        .then_some(length)
}

/// Every write of the form was made on a sign-in page, and the last one left that page behind.
fn opens_the_way_in(form: &[Step], start: &str) -> bool {
    let [earlier @ .., last] = form else {
        return false;
    };
    let fields = form
        .iter()
        .filter(|step| matches!(step.action, Action::Fill { .. }))
        .count();
    let starts_there = url::Url::parse(start).is_ok_and(|url| says_sign_in(url.path()))
        && !earlier.iter().any(Step::opens_a_page);
    let signs_in = |step: &Step| starts_there || step.was_on_a_sign_in_page(fields);
    let came_back = last.check.iter().any(|effect| match effect {
        Effect::Heading { text } => says_sign_in(text) && !last.tolerated.is_empty(),
        _ => false,
    });
    signs_in(last)
        && !came_back
        && earlier
            .iter()
            .all(|step| !step.writes() || step.closes_a_banner() || signs_in(step))
}

/// How many of these steps type a one-time code and send it. A code's field may send itself.
fn code_steps(steps: &[Step]) -> usize {
    match steps {
        [code, next, ..]
            if code.types_code() && !code.writes() && next.sends_a_form() && !next.risky =>
        {
            2
        }
        [code, ..] if code.types_code() => 1,
        _ => 0,
    }
}

/// Stands for the account that these steps sign in to, and gives none of it away. `typed` is the text that a
/// step's template makes. A form that asks for no name has only its password's slot to go by.
pub fn account_of(steps: &[Step], typed: impl Fn(&str) -> String) -> String {
    let texts = |wanted: fn(&Step) -> bool| {
        steps
            .iter()
            .filter(move |step| wanted(step))
            .filter_map(|step| step.action.text())
    };
    let mut names: Vec<_> = texts(Step::types_name)
        .map(|text| typed(text).trim().to_lowercase())
        .collect();
    if names.is_empty() {
        names.extend(texts(Step::types_password).map(String::from));
    }
    format!("{:x}", digest(names.join("\n").as_bytes()))
}

impl Route {
    /// What it shows about its site, which stays true when the site is rebuilt.
    pub fn site_facts(&self) -> Vec<&'static str> {
        let takes_code = |step: &Step| {
            step.fingerprint().is_some_and(|print| {
                print.is_field() && crate::words::holds_words(&print.name, "verification code")
            })
        };
        let signs_in = SignInSteps::of(self, false).length > 0;
        let facts = [
            (signs_in, "needs a sign-in"),
            (self.steps.iter().any(takes_code), "sends a code"),
        ];
        facts
            .into_iter()
            .filter_map(|(holds, fact)| holds.then_some(fact))
            .collect()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::{Fingerprint, Heading};

    /// A name, a password and a button that posts, under this heading.
    pub fn form(heading: &str, name: &str, button: &str, path: &str) -> Route {
        let lines = format!(
            "fill \"Name\" \"{name}\"\nfill \"Key\" \"{{{{secret:key}}}}\"\nclick \"{button}\""
        );
        let mut route = Route {
            url: "https://a.test/".into(),
            ..Route::written(&lines)
        };
        for (step, (role, input_type, name)) in route.steps.iter_mut().zip([
            ("textbox", "text", "Name"),
            ("textbox", "password", "Key"),
            ("button", "", button),
        ]) {
            step.target.as_mut().unwrap().fingerprint = Some(Fingerprint {
                role: role.into(),
                input_type: input_type.into(),
                name: name.into(),
                sections: vec![Heading {
                    text: heading.into(),
                    level: 1,
                }],
                ..Fingerprint::default()
            });
        }
        route.steps[2].check = vec![Effect::Request {
            method: "POST".into(),
            pattern: path.into(),
            page: true,
        }];
        route
    }

    #[test]
    fn a_sign_in_is_known_by_its_page_or_by_the_user_and_not_by_its_fields() {
        for (heading, button, path, is_named, stakes) in [
            ("Sign in", "Continue", "/go", false, Stakes::Reads),
            ("Acme", "Log in", "/go", false, Stakes::Reads),
            ("Welcome back", "Continue", "/login", false, Stakes::Reads),
            ("Welcome back", "Continue", "/go", true, Stakes::Reads),
            ("Top up", "Continue", "/go", false, Stakes::Writes),
            ("Log in", "Log in and top up", "/go", false, Stakes::Writes),
            ("Log in", "Log in & continue", "/go", false, Stakes::Reads),
            ("Log in to pay", "Continue", "/go", false, Stakes::Writes),
        ] {
            let route = form(heading, "ada", button, path);
            assert_eq!(
                SignInSteps::of(&route, is_named).stakes(2, &route.steps[2]),
                stakes,
                "{heading}"
            );
        }
    }

    #[test]
    fn a_write_in_front_of_a_sign_in_is_no_part_of_it() {
        let mut route = form("Sign in", "ada", "Sign in", "/login");
        route.steps.insert(
            0,
            form("Shop", "", "Add to basket", "/basket").steps.remove(2),
        );
        assert_eq!(SignInSteps::of(&route, false).length, 0);
    }

    #[test]
    fn an_account_is_the_name_that_is_typed() {
        let account = |name| {
            account_of(&form("", name, "Go", "/").steps, |text| {
                text.replace("{{who}}", "Bob")
            })
        };
        assert_eq!(account("{{who}}"), account("bob"));
        assert_ne!(account("ada"), account("bob"));
    }
}
