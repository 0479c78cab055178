//! A route's inputs: their names, types and defaults.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Route;
use crate::syntax::quote;
use crate::template::{Inputs, Slot, is_name, slots};
use crate::typed::date;
use crate::words::{clip, same_key};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RouteInput")]
pub struct Input {
    pub name: String,
    pub kind: InputKind,
    /// It may be a relative date.
    pub default: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum InputKind {
    Text,
    Number,
    /// `format` is how the site writes it, such as `DD.MM.YYYY`.
    Date {
        format: String,
    },
    Choice {
        options: Vec<String>,
    },
    File,
}

impl Input {
    /// The text that steps use for what was given, or else for the default.
    pub fn value(&self, given: Option<&str>, today: Date) -> Result<String, String> {
        let is_empty = |text: &&str| text.trim().is_empty() && self.kind != InputKind::Text;
        let text = given
            .filter(|text| !is_empty(text))
            .or(self.default.as_deref());
        let text = text.ok_or_else(|| format!("the input {} has no value", self.name))?;
        let (value, wanted) = match &self.kind {
            InputKind::Text | InputKind::File => return Ok(text.into()),
            InputKind::Number => (
                is_number(text.trim()).then(|| text.trim().into()),
                "a number such as 12 or 1234.50".into(),
            ),
            InputKind::Date { format } => (
                date::given(text, format, today).map(|day| date::write(day, format)),
                "a date such as 2026-11-30, yesterday or last month".into(),
            ),
            InputKind::Choice { options } => (
                options
                    .iter()
                    .find(|option| *option == text)
                    .or(options.iter().find(|option| same_key(option, text)))
                    .cloned(),
                format!(
                    "one of {}",
                    options
                        .iter()
                        .map(|option| quote(option))
                        .collect::<Vec<_>>()
                        .join(", ")
                ),
            ),
        };
        value.ok_or_else(|| {
            format!(
                "the input {} takes {wanted}, and not {}",
                self.name,
                quote(&clip(text, 60))
            )
        })
    }

    pub fn validate(&self) -> Result<(), String> {
        match &self.kind {
            _ if !is_name(&self.name) => {
                return Err("an input's name takes letters, digits and _ only".into());
            }
            InputKind::Date { format } => date::check_format(format)?,
            InputKind::Choice { options } if options.is_empty() => {
                return Err("a choice needs its options".into());
            }
            _ => {}
        }
        // Any day will do to see that the default can be read.
        self.default.as_ref().map_or(Ok(()), |_| {
            self.value(None, Date::constant(2000, 1, 1)).map(drop)
        })
    }
}

pub(crate) fn is_number(text: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_digit());
    text.strip_prefix('-')
        .unwrap_or(text)
        .splitn(2, '.')
        .all(digits)
}

impl Route {
    /// The names of its inputs, in the order of their first use. What an earlier step has read is none.
    pub fn inputs(&self) -> Vec<String> {
        let in_url = slots(&self.url).into_iter().filter_map(Slot::input);
        let (mut names, mut bound): (Vec<&str>, Vec<&str>) = (in_url.collect(), Vec::new());
        for step in &self.steps {
            names.extend(step.input_names().filter(|name| !bound.contains(name)));
            bound.extend(step.action.binds());
        }
        let mut listed = std::collections::HashSet::new();
        names
            .into_iter()
            .filter(|name| listed.insert(*name))
            .map(String::from)
            .collect()
    }

    /// Every input with its type. One that is not declared is a text.
    pub fn typed_inputs(&self) -> Vec<Input> {
        let typed = |name: String| {
            let declared = self
                .declared
                .iter()
                .find(|input| input.name == name)
                .cloned();
            declared.unwrap_or(Input {
                name,
                kind: InputKind::Text,
                default: None,
            })
        };
        self.inputs().into_iter().map(typed).collect()
    }

    /// The values for one run. One that the route has no use for would be ignored, and the caller would not know.
    /// `name` is what the error calls the route.
    pub fn resolve_inputs(
        &self,
        name: &str,
        given: &Inputs,
        today: Date,
    ) -> Result<Inputs, String> {
        let inputs = self.typed_inputs();
        let takes = || {
            if inputs.is_empty() {
                "none".into()
            } else {
                self.inputs().join(", ")
            }
        };
        if let Some(input) = inputs
            .iter()
            .find(|input| input.default.is_none() && !given.contains_key(&input.name))
        {
            return Err(format!(
                "{name} needs the input {}. It takes: {}",
                input.name,
                takes()
            ));
        }
        if let Some(unknown) = given
            .keys()
            .find(|name| !inputs.iter().any(|input| input.name == **name))
        {
            return Err(format!(
                "{name} has no input {unknown}. It takes: {}",
                takes()
            ));
        }
        let value = |input: &Input| input.value(given.get(&input.name).map(String::as_str), today);
        inputs
            .iter()
            .map(|input| Ok((input.name.clone(), value(input)?)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_typed_and_have_defaults() {
        let route = Route::written(
            "input month date \"MMM YYYY\" default \"last month\"\ninput n number\ninput plan choice \"Pro\" \"Team\"\n\
             read css=#a as seen\nfill textbox \"A\" \"{{month}} {{n}} {{plan}} {{seen}}\"",
        );
        let resolve = |pairs: &[(&str, &str)]| {
            let given = pairs
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect();
            route
                .resolve_inputs("it", &given, Date::constant(2027, 1, 5))
                .map(|inputs| inputs.into_values().collect::<Vec<_>>())
        };
        assert_eq!(route.inputs(), ["month", "n", "plan"]);
        assert_eq!(
            resolve(&[("n", " 007"), ("plan", "pro")]).unwrap(),
            ["Dec 2026", "007", "Pro"]
        );
        assert!(
            resolve(&[("plan", "Pro")])
                .unwrap_err()
                .contains("needs the input n")
        );
        assert!(
            resolve(&[("n", "1,5"), ("plan", "Pro")])
                .unwrap_err()
                .contains("a number")
        );
        assert!(
            resolve(&[("n", "1"), ("plan", "Prof")])
                .unwrap_err()
                .contains(r#"one of "Pro", "Team""#)
        );
        assert!(
            resolve(&[("n", "1"), ("plan", "Pro"), ("seen", "x")])
                .unwrap_err()
                .contains("no input seen")
        );
    }
}
