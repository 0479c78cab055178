//! The parts that steps play in a route: closing a banner, submitting what was typed, opening a page.

use crate::template::Slot;
use crate::{Action, Effect, Stakes, Step};

impl crate::Route {
    /// Whether an input or a loop has picked what the page shows, by the time of the step at this place.
    pub fn picks_a_record(&self, at: usize) -> bool {
        let inputs = self.inputs();
        let picks = |step: &Step| {
            let follows = inputs.iter().any(|input| step.depends_on(input))
                || step.input_names().next().is_some();
            let has_answer = step
                .check
                .iter()
                .any(|effect| matches!(effect, Effect::Request { .. }));
            let shows_it = step.check.iter().any(
                |effect| matches!(effect, Effect::Address { pattern } if pattern.contains("{{")),
            );
            shows_it
                || matches!(step.action, Action::Each { .. })
                || follows && (!step.action.sets_state() || has_answer)
        };
        self.url.contains("{{") || self.steps.iter().take(at).any(picks)
    }
}

impl Step {
    /// It put away something that a later visit may not be shown. The control's words only nominate it: a
    /// step that was answered, or that wrote anything but a choice of cookies, is a part of the job.
    pub fn closes_a_banner(&self) -> bool {
        let Some(print) = self.fingerprint().filter(|_| self.action == Action::Click) else {
            return false;
        };
        let has = |is: fn(&Effect) -> bool| self.check.iter().any(is);
        let stays = !has(|effect| {
            matches!(
                effect,
                Effect::Address { .. } | Effect::Tab { .. } | Effect::Download { .. }
            )
        });
        let was_answered = has(|effect| matches!(effect, Effect::Message { .. }));
        stays
            && match self.stakes() {
                Stakes::Reads => print.answers_consent() || print.closes_overlay() && !was_answered,
                Stakes::Writes => print.answers_consent(),
                Stakes::Risky => false,
            }
    }

    /// It may send what the steps before it have typed.
    pub fn may_submit(&self) -> bool {
        matches!(
            self.action,
            Action::Click | Action::DoubleClick | Action::Press { .. }
        )
    }

    pub fn opens_a_page(&self) -> bool {
        self.check
            .iter()
            .any(|effect| matches!(effect, Effect::Address { .. } | Effect::Tab { .. }))
            || matches!(self.action, Action::Tab { .. } | Action::Call { .. })
    }

    /// Its control acted and went back to how it was, as a list of things to add does.
    pub fn resets_itself(&self) -> bool {
        self.action.sets_state() && !self.check.is_empty() && !self.check.contains(&Effect::Holds)
    }

    /// Drops the reads from its check that later turned out to be the page's own.
    pub fn forget_polls(&mut self, background: &[String]) {
        self.check.retain(|effect| {
            !matches!(effect, Effect::Request { method, pattern, .. }
                if !crate::is_write(method) && background.contains(&format!("{method} {pattern}")))
        });
    }

    /// Takes the values that have turned out to be secrets out of its contract.
    pub fn forget_carried(&mut self, is_secret: impl Fn(&str) -> bool) {
        for write in self
            .contract
            .iter_mut()
            .flat_map(|contract| &mut contract.writes)
        {
            write.carries.retain(|carried| !is_secret(&carried.value));
        }
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.slots().into_iter().filter_map(Slot::input)
    }
}
