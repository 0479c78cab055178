//! Stores a run's repairs as pending.

use waymark_api::{Author, Event, Repair};
use waymark_route::words::count;
use waymark_route::{Change, RepairKind, Step};
use waymark_store::NewRepair;

use super::runner::{Runner, innermost};
use crate::driver::Proposal;
use crate::failure::Outcome;
use crate::pictures::Cut;
use crate::shared_repairs::share;

impl Runner {
    /// `held` is the step whose check has held with it, if it has been tried. One that Waymark finds again is not stored twice.
    pub(super) async fn propose(
        &mut self,
        proposal: Proposal,
        author: Author,
        held: Option<&Step>,
    ) -> Outcome<Repair> {
        let (shared, route) = (self.job.shared.clone(), self.route());
        let Proposal {
            mut change,
            reason,
            agrees,
            differs,
            picture,
        } = proposal;
        let gist = |change: &Change| {
            (
                change.kind,
                change.before.id,
                change
                    .after
                    .as_ref()
                    .map(|step| (step.line(), step.check.clone())),
            )
        };
        let mut pending = shared.store.pending_repairs(route.saved.id)?.into_iter();
        if let Some(known) = pending
            .find(|pending| author == Author::Waymark && gist(&pending.change) == gist(&change))
        {
            // A copy is tried for the first time here.
            if let Some(step) = held.filter(|_| known.shared_from.is_some()) {
                shared
                    .store
                    .set_check_result(known.id, &check_in_words(step))?;
            }
            return Ok(known);
        }
        if let Some(step) = change.after.as_mut().filter(|step| step.id == 0) {
            step.id = shared.store.next_step_id(route.saved.id)?;
        }
        let after_picture = match picture {
            Some(picture) => picture
                .develop(Cut::AroundControl)
                .await
                .and_then(|jpeg| shared.store.add_picture(&jpeg).ok()),
            None => None,
        };
        let mask = |texts: Vec<String>| {
            texts
                .iter()
                .map(|text| self.driver.vault.mask(text))
                .collect()
        };
        let check_result = held.map(|step| {
            let tried = change
                .after
                .as_ref()
                .filter(|_| change.kind != RepairKind::Insert)
                .unwrap_or(step);
            super::proving::proof_in_words(&change, tried)
                .into_iter()
                .chain([check_in_words(step)])
                .collect::<Vec<_>>()
                .join(" ")
        });
        let repair = shared.store.add_repair(NewRepair {
            route_id: route.saved.id,
            change,
            reason: self.driver.vault.mask(&reason),
            agrees: mask(agrees),
            differs: mask(differs),
            author,
            check_result,
            after_picture,
            run: Some(route.record.id),
            shared_from: None,
        })?;
        let verb = match (author, repair.change.kind) {
            (Author::Waymark, RepairKind::Check) => "got a new check",
            (Author::Waymark, _) => "healed",
            _ => "repaired",
        };
        let standing = match repair.is_usable(route.saved.policy) {
            true => "is pending, and later runs use it".into(),
            false => format!(
                "is pending, and unused until a person runs: waymark approve {}",
                repair.id
            ),
        };
        self.remark(format!(
            "step {} {verb}: repair {} {standing}",
            self.at() + 1,
            repair.id
        ));
        // The step has been done, and its run must not fail for the sake of other routes.
        match share(&shared.store, &repair) {
            Ok(0) => {}
            Ok(copies) => self.remark(format!(
                "{} of other routes got the same repair. A person can approve them together: waymark approve {} --all",
                count(copies, "step"),
                repair.id
            )),
            Err(error) => tracing::error!(%error, "a repair could not be shared"),
        }
        if held.is_none() && author == Author::Waymark || repair.change.drops_a_write() {
            innermost(&mut self.routes).withheld.push(repair.clone());
        }
        [Event::Repairs, Event::Routes]
            .into_iter()
            .for_each(|event| shared.emit(event));
        Ok(repair)
    }
}

fn check_in_words(step: &Step) -> String {
    match step
        .check
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
    {
        effects if effects.is_empty() => "It was done; the step has no check.".into(),
        effects => format!("It held: {}.", effects.join("; ")),
    }
}
