//! What it costs to send a step, and when one may be sent again.

use crate::{Action, Effect, LearnedWrite, Step};

/// Dry runs, batches, repairs, calls, sign-ins and doubt all go by this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stakes {
    /// It changes nothing on the site.
    Reads,
    /// It changes data, or has never been tried and so may.
    Writes,
    /// It cannot be taken back.
    Risky,
}

impl Step {
    pub fn stakes(&self) -> Stakes {
        let is_unseen = self.target.is_some() || self.check.is_empty();
        let is_untried = self.sketch.is_some() || self.fingerprint().is_none() && is_unseen;
        if self.risky {
            Stakes::Risky
        } else if self.writes() || is_untried && self.action.works_a_control() {
            Stakes::Writes
        } else {
            Stakes::Reads
        }
    }

    /// It was seen to send something that changes data.
    pub fn writes(&self) -> bool {
        self.contract.as_ref().is_some_and(|contract| !contract.writes.is_empty()) || self.check
            .iter()
            .any(|effect| matches!(effect, Effect::Request { method, .. } if crate::is_write(method)))
    }
}

impl Step {
    /// It was saved before frames, beacons and workers were watched, so it may write by one of those.
    pub fn may_write_unseen(&self) -> bool {
        let is_a_link = self.opens_a_page()
            && self
                .fingerprint()
                .is_some_and(|print| print.is_plain_link());
        self.contract.is_none()
            && self.action.works_a_control()
            && !self.action.sets_state()
            && !is_a_link
            && !self.closes_a_banner()
    }

    /// Its writes. One without a contract is known by its check's requests alone.
    pub fn learned_writes(&self) -> Vec<LearnedWrite> {
        let of_effect = |effect: &Effect| match effect {
            Effect::Request {
                method, pattern, ..
            } if crate::is_write(method) => Some(LearnedWrite {
                method: method.clone(),
                pattern: pattern.clone(),
                ..LearnedWrite::default()
            }),
            _ => None,
        };
        match &self.contract {
            Some(contract) => contract.writes.clone(),
            None => self.check.iter().filter_map(of_effect).collect(),
        }
    }

    /// The browser can hold its write back. A frame it cannot, nor a link that acts.
    pub fn can_be_rehearsed(&self) -> bool {
        let writes = self.learned_writes();
        let is_a_link = self
            .fingerprint()
            .is_some_and(|print| print.is_plain_link());
        self.action.works_a_control()
            && (!writes.is_empty() || self.awaits_a_lesson() && !is_a_link)
            && writes.iter().all(|write| write.method != crate::SOCKET)
    }
}

impl Action {
    pub fn works_a_control(&self) -> bool {
        use Action::*;
        self.sets_state()
            || matches!(
                self,
                Click | DoubleClick | RightClick | Drag | Press { .. } | Upload { .. }
            )
    }
}

/// What is known to have followed an action that did not do its job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aftermath {
    /// The control was redrawn before the release, so there was no click. No request left.
    NoClick { press_was_heard: bool },
    /// No request left, and the page did not change.
    Nothing { was_heard: bool },
    /// The field does not hold its value, and no write left.
    NotHeld { page_changed: bool },
    /// The field held its value, and the page has emptied or reset it since.
    Undone,
}

const MOST_SENDS: usize = 3;

/// Whether that proves that the action had no effect, so that it may be sent again. It has been sent `sends` times.
pub fn proves_no_effect(
    aftermath: Aftermath,
    action: &Action,
    stakes: Stakes,
    sends: usize,
) -> bool {
    let is_free_retry = stakes == Stakes::Reads && sends == 1;
    sends < MOST_SENDS
        && match aftermath {
            Aftermath::NoClick { press_was_heard } => !press_was_heard || is_free_retry,
            _ if stakes == Stakes::Risky => false,
            Aftermath::Nothing { was_heard } => !was_heard || is_free_retry,
            // Typing replaces the whole text, whereas a second choice may be a second order.
            Aftermath::NotHeld { .. } if matches!(action, Action::Fill { .. }) => sends == 1,
            Aftermath::NotHeld { page_changed } => {
                matches!(action, Action::Select { .. }) && !page_changed && is_free_retry
            }
            Aftermath::Undone => action.sets_state() && stakes == Stakes::Reads,
        }
}

#[cfg(test)]
mod tests {
    use super::Aftermath::*;
    use super::Stakes::*;
    use super::*;
    use crate::Route;

    #[test]
    fn an_untried_step_counts_as_a_write() {
        let route = Route::written(
            "click \"A\"\nfill \"B\" \"x\"\nclick! \"C\"\nhover \"D\"\ngo /e\nread \"F\" as f",
        );
        let stakes: Vec<_> = route.steps.iter().map(Step::stakes).collect();
        assert_eq!(stakes, [Writes, Writes, Risky, Reads, Reads, Reads]);
        let mut tried = route.steps[0].clone();
        tried.target.as_mut().unwrap().fingerprint = Some(Default::default());
        assert_eq!(tried.stakes(), Reads);
    }

    #[test]
    fn the_higher_the_stakes_the_more_proof_a_second_try_needs() {
        let (fill, select) = (
            Action::Fill { text: "x".into() },
            Action::Select { label: "x".into() },
        );
        for (aftermath, action, allowed) in [
            (
                NoClick {
                    press_was_heard: false,
                },
                &Action::Click,
                [true, true, true],
            ),
            (
                NoClick {
                    press_was_heard: true,
                },
                &Action::Click,
                [true, false, false],
            ),
            (
                Nothing { was_heard: false },
                &Action::Click,
                [true, true, false],
            ),
            (
                Nothing { was_heard: true },
                &Action::Click,
                [true, false, false],
            ),
            (NotHeld { page_changed: true }, &fill, [true, true, false]),
            (
                NotHeld {
                    page_changed: false,
                },
                &select,
                [true, false, false],
            ),
            (NotHeld { page_changed: true }, &select, [false; 3]),
            (
                NotHeld {
                    page_changed: false,
                },
                &Action::Check,
                [false; 3],
            ),
            (Undone, &select, [true, false, false]),
        ] {
            let proves = |sends| {
                [Reads, Writes, Risky]
                    .map(|stakes| proves_no_effect(aftermath, action, stakes, sends))
            };
            assert_eq!(proves(1), allowed, "{aftermath:?} {action:?}");
            assert_eq!(proves(MOST_SENDS), [false; 3]);
        }
    }
}
