//! The parts that steps play in a route: signing in, answering a banner, submitting what was typed.

use crate::template::Slot;
use crate::{Action, Effect, Route, Step};

/// A sign-in is not looked for further into a route than this.
const LONGEST_SIGN_IN: usize = 8;

impl Step {
    pub fn types_password(&self) -> bool {
        matches!(self.action, Action::Fill { .. })
            && self
                .fingerprint()
                .is_some_and(|print| print.input_type == "password")
    }

    /// It closed a consent banner or a promotion, which a later visit may not be shown.
    pub fn answers_notice(&self) -> bool {
        let stays = !self
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Address { .. } | Effect::Download { .. }));
        let answers = self
            .fingerprint()
            .is_some_and(|print| print.answers_consent() || print.closes_overlay());
        // A dialog's button that writes may be a real answer, unless it is about cookies.
        let is_a_deed = self.writes()
            && self
                .fingerprint()
                .is_some_and(|print| !print.answers_consent());
        self.action == Action::Click && !self.risky && stays && answers && !is_a_deed
    }

    /// It may send what the steps before it have typed.
    pub fn may_submit(&self) -> bool {
        matches!(
            self.action,
            Action::Click | Action::DoubleClick | Action::Press { .. }
        )
    }

    /// Drops the reads from its check that later turned out to be the page's own.
    pub fn forget_polls(&mut self, background: &[String]) {
        let is_poll = |pattern: &str| {
            background
                .iter()
                .any(|signature| signature.strip_prefix("GET ") == Some(pattern))
        };
        self.check.retain(
            |effect| !matches!(effect, Effect::Request { method, pattern, .. } if method == "GET" && is_poll(pattern)),
        );
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.slots().into_iter().filter_map(Slot::input)
    }

    fn types_code(&self) -> bool {
        self.slots()
            .iter()
            .any(|slot| matches!(slot, Slot::Totp(_)))
    }
}

impl Route {
    /// How many of its first steps only sign in.
    pub fn sign_in_length(&self) -> Option<usize> {
        let password = self
            .steps
            .iter()
            .take(LONGEST_SIGN_IN)
            .position(Step::types_password)?;
        let sends = |step: &Step| {
            step.may_submit()
                && (step.writes()
                    || step
                        .check
                        .iter()
                        .any(|effect| !matches!(effect, Effect::State { .. })))
        };
        let length = password + 1 + self.steps[password..].iter().position(sends)?;
        let steps = &self.steps[..length];
        let fields = |wanted: fn(&Step) -> bool| {
            steps
                .iter()
                .filter(|step| matches!(step.action, Action::Fill { .. }) && wanted(step))
                .count()
        };
        // A form that sets a password has two such fields, or asks for more than who you are.
        let is_sign_in = fields(Step::types_password) == 1
            && fields(|step| !step.types_password() && !step.types_code()) <= 2;
        let does_more = |step: &Step| {
            step.risky || step.action.steers() || matches!(step.action, Action::Read { .. })
        };
        // A code's field may send itself.
        let code = match &self.steps[length..] {
            [code, next, ..] if code.types_code() && !code.writes() && sends(next) => 2,
            [code, ..] if code.types_code() => 1,
            _ => 0,
        };
        (is_sign_in && !steps.iter().any(does_more)).then_some(length + code)
    }

    /// What it shows about its site, which stays true when the site is rebuilt.
    pub fn site_facts(&self) -> Vec<&'static str> {
        let takes_code = |step: &Step| {
            step.fingerprint().is_some_and(|print| {
                print.is_field() && crate::words::holds_words(&print.name, "verification code")
            })
        };
        let facts = [
            (self.sign_in_length().is_some(), "needs a sign-in"),
            (self.steps.iter().any(takes_code), "sends a code"),
        ];
        facts
            .into_iter()
            .filter_map(|(holds, fact)| holds.then_some(fact))
            .collect()
    }
}
