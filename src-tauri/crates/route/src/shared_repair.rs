//! The repair of one control, for another route that uses that control.

use crate::check::pattern::address_pattern;
use crate::matching::{Grade, Purpose, judge};
use crate::template::Inputs;
use crate::{Action, Change, Effect, Fingerprint, RepairKind, Route, Step};

impl Change {
    /// The like changes to the route `to`, where this one is to `from`. Each step gets the new control, and keeps all else.
    pub fn shared(&self, from: &Route, to: &Route) -> Vec<Change> {
        // The saved step, as `before` may be that of an earlier repair.
        let at = from.steps.iter().position(|step| step.id == self.before.id);
        let (Some(at), Some(after), RepairKind::Replace) = (at, &self.after, self.kind) else {
            return Vec::new();
        };
        let (old, page) = (&from.steps[at], from.page_at(at));
        // With another action or higher stakes, it is a control of another kind, which the others' steps do not fit.
        let is_of_the_control = after.fingerprint().is_some()
            && after.target != old.target
            && after.stakes() <= old.stakes()
            && std::mem::discriminant(&after.action) == std::mem::discriminant(&old.action);
        let steps = to.steps.iter().enumerate();
        steps
            .filter(|(at, step)| {
                is_of_the_control
                    && has_the_control_of(step, old)
                    && page.is_some()
                    && to.page_at(*at) == page
            })
            .map(|(_, step)| {
                (
                    step,
                    Step {
                        target: after.target.clone(),
                        ..step.clone()
                    },
                )
            })
            .filter(|(step, repaired)| follows_the_same_inputs(step, repaired))
            .map(|(step, repaired)| Change {
                kind: RepairKind::Replace,
                before: step.clone(),
                after: Some(repaired),
            })
            .collect()
    }
}

impl Route {
    /// The pattern of the address at which the step at this place was learned, if its steps tell.
    fn page_at(&self, at: usize) -> Option<String> {
        let of_url = |url: &str| {
            let url = url::Url::parse(&self.url).ok()?.join(url).ok()?;
            Some(address_pattern(url.as_str(), &self.url, &Inputs::new()))
        };
        for step in self.steps[..at].iter().rev() {
            let led_to = step.check.iter().find_map(|effect| match effect {
                Effect::Address { pattern } | Effect::Tab { pattern } => Some(pattern.clone()),
                _ => None,
            });
            match &step.action {
                _ if led_to.is_some() => return led_to,
                Action::Go { url } => return of_url(url),
                Action::Back | Action::Tab { .. } | Action::Call { .. } => return None,
                _ => {}
            }
        }
        of_url(&self.url)
    }
}

fn has_the_control_of(step: &Step, other: &Step) -> bool {
    let (Some(own), Some(theirs)) = (step.fingerprint(), other.fingerprint()) else {
        return false;
    };
    // No page is at hand to show a rival, so a control is judged as strictly as a risky step's.
    let purpose = Purpose::of(&step.action, true, own);
    let is_same = |a, b| judge(a, b, purpose).grade == Grade::Same;
    // One address may show several pages.
    let headings = |print: &Fingerprint| {
        print
            .sections
            .iter()
            .map(|heading| heading.text.clone())
            .collect::<Vec<_>>()
    };
    purpose == Purpose::of(&other.action, true, theirs)
        && step.action.listing().or(other.action.listing()).is_none()
        && (&own.name, &own.dialog, headings(own))
            == (&theirs.name, &theirs.dialog, headings(theirs))
        && is_same(own, theirs)
        && is_same(theirs, own)
}

/// A control that names one row must not stand in for one that follows an input, nor bring an input of its own.
fn follows_the_same_inputs(step: &Step, repaired: &Step) -> bool {
    step.deciding_inputs() == repaired.deciding_inputs()
}
