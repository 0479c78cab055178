//! What was typed, chosen or uploaded in a recording may be another thing on each run.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::input::is_number;
use crate::template::{Inputs, slots, with_inputs};
use crate::typed::date;
use crate::{Action, Input, InputKind, Route, SignInSteps, Step};

/// Those that cannot be read in two ways.
const DATE_FORMATS: [&str; 3] = [date::ISO, "DD.MM.YYYY", "YYYY-MM"];
const MOST_WORDS: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ProposedInput {
    pub step_id: u32,
    /// The text that it would stand for.
    pub text: String,
    pub input: Input,
}

fn kind_of(action: &Action, text: &str) -> InputKind {
    let is_in = |format: &&str| {
        date::read(text, Some(format), "").is_ok_and(|day| date::write(day, format) == text)
    };
    // A code such as 007 is no number.
    let has_leading_zero = text.starts_with('0') && !text.starts_with("0.") && text.len() > 1;
    match (action, DATE_FORMATS.into_iter().find(is_in)) {
        (Action::Upload { .. }, _) => InputKind::File,
        (Action::Fill { .. }, Some(format)) => InputKind::Date {
            format: format.into(),
        },
        (Action::Fill { .. }, None) if is_number(text) && !has_leading_zero => InputKind::Number,
        _ => InputKind::Text,
    }
}

/// After the words of its control.
fn name_of(step: &Step) -> String {
    let words = step
        .fingerprint()
        .map_or("", |print| print.words())
        .to_lowercase();
    let words = words
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| (1..20).contains(&word.len()));
    Some(words.take(MOST_WORDS).collect::<Vec<_>>().join("_"))
        .filter(|name| !name.is_empty())
        .unwrap_or("text".into())
}

impl Route {
    /// A sign-in stays as it is.
    pub fn proposed_inputs(&self) -> Vec<ProposedInput> {
        let mut taken: Vec<_> = self.returns().into_iter().map(String::from).collect();
        let propose = |step: &Step| {
            let (Action::Fill { text }
            | Action::Select { label: text }
            | Action::Upload { path: text }) = &step.action
            else {
                return None;
            };
            if text.trim().is_empty() || !slots(text).is_empty() {
                return None;
            }
            let (text, plain) = (with_inputs(text, &Inputs::new()), name_of(step));
            let numbered = (2..).map(|number| format!("{plain}_{number}"));
            let name = std::iter::once(plain.clone())
                .chain(numbered)
                .find(|name| !taken.contains(name))?;
            taken.push(name.clone());
            let input = Input {
                name,
                kind: kind_of(&step.action, &text),
                default: None,
            };
            Some(ProposedInput {
                step_id: step.id,
                text,
                input,
            })
        };
        self.steps[SignInSteps::of(self, false).length..]
            .iter()
            .filter_map(propose)
            .collect()
    }

    /// Its steps stay learned, as they were done with these very values. Returns those.
    pub fn take_inputs(&mut self, chosen: &[ProposedInput]) -> Result<Inputs, String> {
        let mut values = Inputs::new();
        for ProposedInput { step_id, input, .. } in chosen {
            let name = &input.name;
            input
                .validate()
                .map_err(|problem| format!("{name}: {problem}"))?;
            let at = self.steps.iter().position(|step| step.id == *step_id);
            let (at, old) = at
                .and_then(|at| Some((at, self.steps[at].action.text()?.to_owned())))
                .ok_or_else(|| format!("the step of {name} is gone"))?;
            let text = with_inputs(&old, &Inputs::new());
            input.value(Some(&text), jiff::civil::Date::ZERO)?;
            if self.returns().contains(&name.as_str())
                || *values.entry(name.clone()).or_insert(text.clone()) != text
            {
                return Err(format!(
                    "{name} would stand for two things. Choose another name"
                ));
            }
            let new = format!("{{{{{name}}}}}");
            self.steps[at..]
                .iter_mut()
                .for_each(|step| step.follow_text(&old, &new));
            self.steps[at]
                .action
                .texts_mut()
                .into_iter()
                .for_each(|text| text.clone_from(&new));
            self.declared.retain(|known| known.name != *name);
            self.declared.extend(
                (input.kind != InputKind::Text || input.default.is_some()).then(|| input.clone()),
            );
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sign_in::tests::form;

    #[test]
    fn what_was_entered_after_the_sign_in_is_proposed_and_then_followed() {
        let mut route = form("Sign in", "ada", "Sign in", "/login");
        for (name, text) in [
            ("Search people:", "Ann Lee"),
            ("Sum", "12.50"),
            ("Sum", "007"),
            ("Due", "30.11.2026"),
        ] {
            let mut step = Step {
                id: route.steps.len() as u32 + 1,
                action: Action::Fill { text: text.into() },
                ..route.steps[0].clone()
            };
            step.target
                .as_mut()
                .unwrap()
                .fingerprint
                .as_mut()
                .unwrap()
                .name = name.into();
            route.steps.push(step);
        }
        route
            .steps
            .extend(Route::written("click \"Ann Lee\"").steps);
        let mut proposed = route.proposed_inputs();
        let due = InputKind::Date {
            format: "DD.MM.YYYY".into(),
        };
        assert_eq!(
            proposed
                .iter()
                .map(|it| (it.input.name.as_str(), it.input.kind.clone()))
                .collect::<Vec<_>>(),
            [
                ("search_people", InputKind::Text),
                ("sum", InputKind::Number),
                ("sum_2", InputKind::Text),
                ("due", due)
            ]
        );

        let mut taken = route.clone();
        assert_eq!(taken.take_inputs(&proposed[..2]).unwrap()["sum"], "12.50");
        assert_eq!(taken.inputs(), ["search_people", "sum"]);
        assert_eq!(taken.steps[7].line(), "click \"{{search_people}}\"");

        proposed[2].input.name = "sum".into();
        assert!(
            route
                .take_inputs(&proposed)
                .unwrap_err()
                .contains("two things")
        );
    }
}
