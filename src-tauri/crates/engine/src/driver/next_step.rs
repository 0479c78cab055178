//! A page with a new heading is still the right page if what the route does next is on it.

use waymark_route::check::{Observation, Verdict, verify};
use waymark_route::syntax::quote;
use waymark_route::{Effect, Stakes, Step, Trouble};

use super::state::Driver;
use super::wanted::Wanted;
use crate::failure::{Failure, Outcome};

impl Driver {
    /// Turns a failed check into a new one, if the heading alone was wrong and `next` belongs to that page alone.
    pub(super) async fn excuse_by_next(
        &mut self,
        failure: Failure,
        step: &Step,
        next: Option<&Step>,
    ) -> Outcome<(Observation, String)> {
        let next = next
            .filter(|_| failure.trouble == Trouble::Unmet)
            .map(|next| self.make_concrete(next));
        let (Some(seen), Some(next), Some(own)) = (failure.seen.clone(), next, step.fingerprint())
        else {
            return Err(failure);
        };
        let (Some(target), Some(print)) = (&next.target, next.fingerprint()) else {
            return Err(failure);
        };
        let mut without_heading = step.clone();
        without_heading
            .check
            .retain(|effect| !matches!(effect, Effect::Heading { .. }));
        let only_the_heading = without_heading.check.len() < step.check.len()
            && verify(&without_heading, &seen, self.traffic(), false).verdict == Verdict::Holds;
        // A refused form comes back with its own controls, and menus are on every page.
        let was_there_before = print.name == own.name
            || own.peers.contains(&print.name)
            || !["", "main"].contains(&print.landmark.as_str());
        let came_back = own
            .sections
            .iter()
            .any(|heading| heading.text == seen.page.heading);
        let complains = seen
            .notes()
            .iter()
            .any(|note| note.is_error() && note.is_message());
        let needs_its_page = next.stakes() == Stakes::Risky || !print.is_plain_link();
        if !only_the_heading
            || was_there_before
            || came_back
            || complains
            || !needs_its_page
            || self
                .find_at_once(&Wanted::of(&next, print, &target.locators))
                .await?
                .is_none()
        {
            return Err(failure);
        }
        let reason = format!(
            "The page is now headed {}, and has what the next step needs",
            quote(&seen.page.heading)
        );
        Ok((*seen, reason))
    }
}
