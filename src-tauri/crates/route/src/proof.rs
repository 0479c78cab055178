//! A proof is a read-only route that ends `done` only if one write of another route has taken effect.

use jiff::civil::Date;

use crate::flow::open_blocks;
use crate::template::Inputs;
use crate::typed::date;
use crate::{Action, InputKind, Route, Step};

/// What a proof said of a write.
#[derive(Debug, Clone, PartialEq)]
pub enum ProofResult {
    Found,
    NotFound,
    /// It failed for a reason of its own.
    Unclear(String),
}

/// Why a route cannot be a proof. It is shown behind "… cannot be the proof, as".
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("it may change data. A proof only reads, and may sign in first")]
    Writes,
    #[error("it needs the input {name}, and the write has only these to give: {}", if .given.is_empty() { "none".into() } else { .given.join(", ") })]
    Needs { name: String, given: Vec<String> },
    #[error(
        "it ends done whatever the site holds. Give it an expect that fails without the change"
    )]
    CannotFail,
    #[error("it cannot tell one change from another. Let it use one of these: {}", .0.join(", "))]
    NamesNothing(Vec<String>),
    #[error("the value of its input {0} was not kept")]
    NotKept(String),
}

impl Route {
    /// The names that have a value at the step at this place, each with the count of loops around it.
    fn names_at(&self, at: usize) -> Vec<(String, usize)> {
        let mut names: Vec<_> = self.inputs().into_iter().map(|name| (name, 0)).collect();
        let mut loops = Vec::new();
        for step in &self.steps[..at] {
            let depth = |loops: &[bool]| loops.iter().filter(|is_loop| **is_loop).count();
            match step.action {
                Action::Each { .. } => loops.push(true),
                Action::If { .. } => loops.push(false),
                Action::End => {
                    loops.pop();
                    names.retain(|(_, bound_at)| *bound_at <= depth(&loops));
                }
                _ => {}
            }
            let bound = step.action.binds().into_iter();
            names.extend(bound.map(|name| (name.to_owned(), depth(&loops))));
        }
        names
    }

    /// Whether `proof` can speak of the write at this place. That it only reads is for the caller to check.
    pub fn check_proof(&self, at: usize, proof: &Route) -> Result<(), Unfit> {
        let (names, takes) = (self.names_at(at), proof.typed_inputs());
        let is_given = |name: &str| names.iter().any(|(given, _)| given == name);
        if let Some(input) = takes
            .iter()
            .find(|input| input.default.is_none() && !is_given(&input.name))
        {
            return Err(Unfit::Needs {
                name: input.name.clone(),
                given: names.into_iter().map(|(name, _)| name).collect(),
            });
        }
        if !(0..proof.steps.len()).any(|at| proof.looks_for_the_change(at)) {
            return Err(Unfit::CannotFail);
        }
        // In a loop, only what belongs to the row tells its write from that of the row before.
        let deepest = names.iter().map(|(_, depth)| *depth).max();
        let is_password = |name: &str| {
            let types_it = |step: &Step| step.types_password() && step.depends_on(name);
            self.steps.iter().any(types_it)
        };
        let telling: Vec<_> = names
            .iter()
            .filter(|(name, depth)| Some(*depth) == deepest && !is_password(name))
            .map(|(name, _)| name.clone())
            .collect();
        if telling.is_empty() || takes.iter().any(|input| telling.contains(&input.name)) {
            Ok(())
        } else {
            Err(Unfit::NamesNothing(telling))
        }
    }

    /// The step at this place of a proof always runs, and fails where the change is not there.
    pub fn looks_for_the_change(&self, at: usize) -> bool {
        let Some(step) = self.steps.get(at) else {
            return false;
        };
        let seeks_an_input = step.target.is_some()
            && !step.action.sets_state()
            && !step.action.steers()
            && step.action.listing().is_none()
            && self.inputs().iter().any(|name| step.depends_on(name));
        (step.action.asserts() || step.action == Action::Wait || seeks_an_input)
            && !step.optional
            && open_blocks(&self.steps[..at]).is_empty()
    }

    /// What `proof` is run with, out of the values that the write at this place had.
    pub fn inputs_for_proof(
        &self,
        at: usize,
        proof: &Route,
        had: &Inputs,
        today: Date,
    ) -> Result<Inputs, Unfit> {
        let (names, own) = (self.names_at(at), self.typed_inputs());
        let mut inputs = Inputs::new();
        for input in proof.typed_inputs() {
            if names.iter().all(|(name, _)| *name != input.name) {
                continue;
            }
            // Its default would ask about another change.
            let not_kept = || Unfit::NotKept(input.name.clone());
            let value = had.get(&input.name).ok_or_else(not_kept)?;
            let kind = own.iter().find(|own| own.name == input.name);
            let value = match (kind.map(|own| &own.kind), &input.kind) {
                // Two formats may take one text for two days.
                (Some(InputKind::Date { format }), InputKind::Date { format: wanted }) => {
                    date::write(
                        date::given(value, format, today).ok_or_else(not_kept)?,
                        wanted,
                    )
                }
                _ => value.clone(),
            };
            inputs.insert(input.name, value);
        }
        Ok(inputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORDER: &str =
        "fill \"Ref\" \"{{order}}\"\nread \"Sum\" as sum\nclick! \"Pay\"\nread \"Id\" as id";
    const BILLS: &str = "go /{{year}}\neach row in table as old\nread \"{{old}}\" as gone\nend\n\
        each row in table as bill\nclick! \"Pay {{bill}}\"\nend";

    #[test]
    fn a_proof_takes_what_the_write_has_and_can_fail() {
        let word = |route: &str, proof: &str| {
            let route = Route::written(route);
            let at = route.steps.iter().position(|step| step.risky).unwrap();
            match route.check_proof(at, &Route::written(proof)) {
                Ok(()) => "fit",
                Err(Unfit::Needs { .. }) => "needs",
                Err(Unfit::CannotFail) => "cannot fail",
                Err(_) => "names nothing",
            }
        };
        for (route, proof, expected) in [
            (ORDER, "expect \"{{order}}\"", "fit"),
            (ORDER, "read \"{{order}} {{sum}}\" as row", "fit"),
            (
                ORDER,
                "input n text default \"1\"\nexpect \"{{order}} {{n}}\"",
                "fit",
            ),
            (ORDER, "expect \"{{id}}\"", "needs"),
            (
                ORDER,
                "fill \"Find\" \"{{order}}\"\nread \"Hits\" as hits",
                "cannot fail",
            ),
            (ORDER, "maybe click \"{{order}}\"", "cannot fail"),
            (ORDER, "if \"x\"\nexpect \"{{order}}\"\nend", "cannot fail"),
            (ORDER, "expect \"Paid\"", "names nothing"),
            ("click! \"Close the month\"", "expect \"Closed\"", "fit"),
            (BILLS, "expect \"{{bill}} {{year}}\"", "fit"),
            (BILLS, "expect \"{{year}}\"", "names nothing"),
            (BILLS, "expect \"{{bill}} {{gone}}\"", "needs"),
        ] {
            assert_eq!(word(route, proof), expected, "{proof}");
        }
    }

    #[test]
    fn a_proof_gets_the_same_day_and_never_a_default_in_its_place() {
        let route = Route::written("input day date \"DD/MM/YYYY\"\nclick! \"{{day}}\"");
        let proof =
            Route::written("input day date \"MM/DD/YYYY\" default \"today\"\nexpect \"{{day}}\"");
        let given = |had| route.inputs_for_proof(0, &proof, &had, Date::constant(2027, 1, 5));
        let day = |text: &str| Inputs::from([("day".into(), text.into())]);
        assert_eq!(given(day("03/04/2026")), Ok(day("04/03/2026")));
        assert_eq!(given(Inputs::new()), Err(Unfit::NotKept("day".into())));
    }
}
