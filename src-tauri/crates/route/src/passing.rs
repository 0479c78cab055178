//! The pages that a route only passes through, and so can do without their pictures.

use crate::{Action, Route, Stakes, Step};

impl Step {
    /// It is on the way somewhere: it reads nothing, saves nothing and changes nothing.
    pub fn only_passes(&self) -> bool {
        let moves_on = matches!(
            self.action,
            Action::Click
                | Action::Fill { .. }
                | Action::Select { .. }
                | Action::Press { .. }
                | Action::Go { .. }
        );
        let is_a_picture = self
            .fingerprint()
            .is_some_and(|print| print.tag == "img" || !print.icon.is_empty());
        moves_on
            && self.stakes() == Stakes::Reads
            && !self.may_write_unseen()
            && !self.optional
            && !self.types_password()
            && !is_a_picture
    }
}

impl Route {
    /// Whether the steps from this place on lead to another page, and do nothing else before.
    pub fn passes_through(&self, from: usize) -> bool {
        let mut passing = self
            .steps
            .iter()
            .skip(from)
            .take_while(|step| step.only_passes());
        passing.any(Step::opens_a_page)
    }
}

#[test]
fn a_page_is_passed_through_unless_it_is_read_or_written_to() {
    let mut route = Route::written(
        "click \"A\"\nfill e1 \"x\"\nclick \"B\"\nread e2 as b\nclick \"C\"\nclick! \"D\"",
    );
    for step in route
        .steps
        .iter_mut()
        .filter(|step| !step.action.observes())
    {
        step.target
            .iter_mut()
            .for_each(|target| target.fingerprint = Some(Default::default()));
        step.contract = Some(Default::default());
        step.check.extend(
            (step.action == Action::Click).then(|| crate::Effect::Address {
                pattern: "/".into(),
            }),
        );
    }
    assert_eq!(
        [0, 1, 3, 4, 5, 6].map(|from| route.passes_through(from)),
        [true, true, false, true, false, false]
    );
}
