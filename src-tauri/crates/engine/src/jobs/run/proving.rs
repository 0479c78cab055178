//! What a step that stands in for a broken one has to do as that did.

use waymark_api::Inputs;
use waymark_route::syntax::quote;
use waymark_route::words::{compare, is_risky};
use waymark_route::{
    Action, Cause, Change, Contract, Effect, LearnedWrite, RepairKind, SOCKET, Step,
};

use super::runner::Runner;
use crate::driver::Proof;
use crate::failure::{Failure, Outcome};

impl Runner {
    /// `None` for a step that has sent nothing and could be taken back.
    pub(super) fn proof_for(&self, broken: &Step) -> Outcome<Option<Proof>> {
        let step = self.driver.make_concrete(broken);
        let (writes, frame) = (step.learned_writes(), self.machine.frame());
        if writes.iter().any(|write| write.method == SOCKET) {
            return Err(Failure::unmet(Cause::Unprovable));
        }
        let shows_a_record = step.contract.is_none() || frame.route.picks_a_record(frame.at());
        let contract = Contract {
            writes,
            ..step.contract.unwrap_or_default()
        };
        Ok((!contract.writes.is_empty()).then_some(Proof {
            contract,
            shows_a_record,
        }))
    }
}

/// Many buttons may post to one address. Where no value tells their writes apart, their words can still stop one.
pub fn check_deed(before: &Step, after: &Step) -> Outcome<()> {
    let has_values = before
        .learned_writes()
        .iter()
        .any(|write| !write.carries.is_empty());
    match before.fingerprint().zip(after.fingerprint()) {
        Some((old, new))
            if !has_values
                && is_risky(new.words(), false)
                && !compare(old.words(), new.words(), false).means_the_same() =>
        {
            Err(Failure::unmet(Cause::OtherDeed(new.words().into())))
        }
        _ => Ok(()),
    }
}

/// For whoever approves the repair. `tried` is the step as it was done.
pub fn proof_in_words(change: &Change, tried: &Step) -> Option<String> {
    let (was, is) = (change.before.learned_writes(), tried.learned_writes());
    let in_words = |writes: &[LearnedWrite]| {
        if writes.is_empty() {
            "nothing".into()
        } else {
            writes
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join("; ")
        }
    };
    let is_met = |old: &LearnedWrite| {
        let carries = |new: &LearnedWrite| {
            old.carries
                .iter()
                .all(|old| new.carries.iter().any(|new| new.value == old.value))
        };
        is.iter()
            .any(|new| new.in_words() == old.in_words() && carries(new))
    };
    (change.kind != RepairKind::Insert && !was.is_empty()).then(|| match was.iter().all(is_met) {
        true => format!("Proved: it sent {}, as the old step did.", in_words(&is)),
        false => format!(
            "The write has changed: it was {}, and is {}.",
            in_words(&was),
            in_words(&is)
        ),
    })
}

/// A stand-in that names one row where the old step followed an input would serve that row to every later run.
pub fn lacks_input(before: &Step, after: &Step, inputs: &Inputs) -> Outcome<()> {
    let mut after = after.clone();
    after.follow_inputs(inputs);
    let lost = inputs
        .iter()
        .find(|(name, _)| before.depends_on(name) && !after.depends_on(name));
    lost.map_or(Ok(()), |(name, value)| {
        let cause = format!("the step follows the input {name}, which is {}, and this line does not. Write {{{{{name}}}}} in it; if the input is wrong, call again with the right one and no steps", quote(value));
        Err(Failure::misuse(cause))
    })
}

/// A stand-in may work in another way than the old step did, but it has to work.
pub fn lacks_effect(before: &Step, after: &Step, is_confirmed: bool) -> Outcome<()> {
    let downloads = |step: &Step| {
        step.check
            .iter()
            .any(|effect| matches!(effect, Effect::Download { .. }))
    };
    let cause = match () {
        () if after.action.observes()
            || before.check.iter().all(|effect| *effect == Effect::Holds) =>
        {
            return Ok(());
        }
        () if after.check.is_empty() && after.action != Action::Hover => Cause::NothingHappened,
        () if downloads(before) && !downloads(after) => Cause::LacksEffect("no file came down"),
        () if before.writes()
            && !after.writes()
            && !before.action.sets_state()
            && !is_confirmed =>
        {
            Cause::LacksEffect("it sent nothing to the site, and the old step did")
        }
        () => return Ok(()),
    };
    Err(Failure::unmet(cause))
}
