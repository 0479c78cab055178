//! `{{input}}`, `{{secret:name}}` and `{{totp:name}}` in a step's texts.

use std::collections::BTreeMap;

use crate::{Action, Effect, Fingerprint, Step, Target};

pub type Inputs = BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slot<'a> {
    Input(&'a str),
    Secret(&'a str),
    /// The one-time code that the secret of this name is the seed of.
    Totp(&'a str),
}

impl<'a> Slot<'a> {
    pub fn input(self) -> Option<&'a str> {
        if let Self::Input(name) = self {
            Some(name)
        } else {
            None
        }
    }

    pub fn secret(self) -> Option<&'a str> {
        if let Self::Secret(name) | Self::Totp(name) = self {
            Some(name)
        } else {
            None
        }
    }
}

pub fn is_name(name: &str) -> bool {
    !name.is_empty() && name.len() <= 80 && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Stands for two braces that open no slot.
const LITERAL: &str = "{{literal:";

/// The template that makes exactly this text.
pub fn literally(text: &str) -> String {
    text.replace("{{", LITERAL)
}

/// Replaces each slot for which `value` has a text. What is put in is not searched again.
pub fn expand<'a>(text: &'a str, mut value: impl FnMut(Slot<'a>) -> Option<String>) -> String {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some(start) = rest.find("{{") {
        if let Some(after) = rest[start..].strip_prefix(LITERAL) {
            expanded.push_str(&rest[..start + 2]);
            rest = after;
            continue;
        }
        let inner = rest[start + 2..].split_once("}}");
        let slot = inner.and_then(|(inner, after)| {
            let slot = match inner
                .split_once(':')
                .map(|(kind, name)| (kind.trim(), name.trim()))
            {
                Some((_, name)) if !is_name(&name.replace(['-', '.'], "_")) => None,
                Some(("secret", name)) => Some(Slot::Secret(name)),
                Some(("totp", name)) => Some(Slot::Totp(name)),
                Some(_) => None,
                None => is_name(inner.trim()).then_some(Slot::Input(inner.trim())),
            };
            Some((value(slot?)?, after))
        });
        let (kept, put, after) = match slot {
            Some((put, after)) => (&rest[..start], put, after),
            None => (&rest[..=start], String::new(), &rest[start + 1..]),
        };
        expanded.extend([kept, &put]);
        rest = after;
    }
    expanded + rest
}

pub fn slots(text: &str) -> Vec<Slot<'_>> {
    let mut slots = Vec::new();
    expand(text, |slot| {
        slots.push(slot);
        Some(String::new())
    });
    slots
}

pub fn with_inputs(text: &str, inputs: &Inputs) -> String {
    expand(text, |slot| {
        if let Slot::Input(name) = slot {
            inputs.get(name).cloned()
        } else {
            None
        }
    })
}

/// An address with its inputs, each escaped unless it starts the address.
pub fn url_with_inputs(url: &str, inputs: &Inputs) -> String {
    const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.');
    let mut starts = url.starts_with("{{");
    expand(url, |slot| {
        let Slot::Input(name) = slot else { return None };
        let value = inputs.get(name)?;
        Some(if std::mem::take(&mut starts) {
            value.clone()
        } else {
            percent_encoding::utf8_percent_encode(value, UNSAFE).to_string()
        })
    })
}

/// Puts `{{name}}` wherever the text holds an input's value as a whole: `Lund`, but not `Lundby` or `1.50` for `1`.
pub fn generalize(text: &str, inputs: &Inputs) -> String {
    let mut longest_first: Vec<_> = inputs
        .iter()
        .filter(|(_, value)| !value.trim().is_empty())
        .collect();
    longest_first.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    let mut general = String::new();
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        let whole = |value: &str| {
            rest.get(..value.len())
                .is_some_and(|here| here.to_lowercase() == value.to_lowercase())
                && is_edge(text[..at].chars().rev())
                && is_edge(rest[value.len()..].chars())
                && !is_a_count_of_none(value, &rest[value.len()..])
        };
        let slot = rest.strip_prefix("{{").and_then(|inner| inner.find("}}"));
        at += if let Some(end) = slot {
            general.push_str(&rest[..end + 4]);
            end + 4
        } else if let Some((name, value)) = longest_first.iter().find(|(_, value)| whole(value)) {
            general.push_str(&format!("{{{{{name}}}}}"));
            value.len()
        } else {
            general.push(next);
            next.len_utf8()
        };
    }
    general
}

/// Pages are full of "0 items" and "(0)", whatever was typed.
fn is_a_count_of_none(value: &str, after: &str) -> bool {
    value == "0"
        && after
            .trim_start()
            .starts_with(|c: char| c.is_alphabetic() || ")]".contains(c))
}

fn is_edge(mut outward: impl Iterator<Item = char>) -> bool {
    match outward.next() {
        Some('.' | ',') => !outward.next().is_some_and(|c| c.is_ascii_digit()),
        next => !next.is_some_and(char::is_alphanumeric),
    }
}

impl Fingerprint {
    fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let cells = self
            .records
            .iter_mut()
            .flat_map(|record| &mut record.cells)
            .map(|cell| &mut cell.text);
        [
            &mut self.name,
            &mut self.text,
            &mut self.label,
            &mut self.href,
            &mut self.title,
            &mut self.dialog,
        ]
        .into_iter()
        .chain([&mut self.nearby, &mut self.column])
        .chain(cells)
        .chain(&mut self.lone_row)
        .chain(&mut self.peers)
        .chain(self.sections.iter_mut().map(|heading| &mut heading.text))
    }
}

impl Target {
    fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let locators = self
            .locators
            .iter_mut()
            .filter(|l| l.kind != crate::LocatorKind::Css)
            .map(|l| &mut l.value);
        locators.chain(self.fingerprint.iter_mut().flat_map(Fingerprint::texts_mut))
    }
}

impl Step {
    /// Changes every text that came from the page: those of the targets and of the check.
    pub fn map_seen(&mut self, change: &impl Fn(&str) -> String) {
        for target in self.target.iter_mut().chain(&mut self.destination) {
            target.texts_mut().for_each(|text| *text = change(text));
            if let Ok(query) = crate::syntax::parse_query(&target.query) {
                target.query = query.map_text(change).to_string();
            }
        }
        for effect in &mut self.check {
            use Effect::*;
            if let Address { pattern: text }
            | Request { pattern: text, .. }
            | Tab { pattern: text }
            | FedBy { pattern: text, .. }
            | Heading { text }
            | Message { text }
            | Confirmation { text }
            | Replaces { placeholder: text } = effect
            {
                *text = change(text);
            }
        }
        if let Some(crate::Contract { writes, presets }) = &mut self.contract {
            let of_presets = presets
                .iter_mut()
                .flat_map(|preset| [&mut preset.label, &mut preset.chosen, &mut preset.value]);
            writes
                .iter_mut()
                .map(|write| &mut write.pattern)
                .chain(of_presets)
                .for_each(|text| *text = change(text));
        }
        let shape = self
            .action
            .listing_mut()
            .and_then(|listing| listing.shape.as_mut());
        self.tolerated
            .iter_mut()
            .chain(shape.map(|shape| &mut shape.heading))
            .for_each(|text| *text = change(text));
    }

    /// Lets the inputs stand wherever the page showed their values.
    pub fn follow_inputs(&mut self, inputs: &Inputs) {
        self.map_seen(&|text| generalize(text, inputs));
        for print in self
            .target
            .iter_mut()
            .chain(&mut self.destination)
            .filter_map(|target| target.fingerprint.as_mut())
        {
            // With another input it is another row, and the rest of that row is other too, unless the row has its own.
            let own = [slots(&print.name), slots(&print.label)].concat();
            let mut cells = print
                .records
                .iter()
                .take(1)
                .flat_map(|record| &record.cells);
            let has_a_key = cells.any(|cell| matches!(slots(&cell.text)[..], [key @ Slot::Input(name)] if !own.contains(&key) && cell.text == format!("{{{{{name}}}}}")));
            if (print.name.contains("{{") || print.label.contains("{{")) && !has_a_key {
                print.records.clear();
                print.lone_row.clear();
                print.href.clear();
            }
            // A text with a figure of its own, as "{{count}} for 40 EUR" has, changes without the input.
            let follows = |text: &&String| {
                text.contains("{{")
                    && !expand(text, |_| Some(String::new())).contains(|c: char| c.is_ascii_digit())
            };
            if let Some(key) = print
                .lone_row
                .iter()
                .filter(follows)
                .min_by_key(|text| text.len())
            {
                (print.lone_row, print.lone_row_exact) = (vec![key.clone()], true);
            }
            for record in print
                .records
                .iter_mut()
                .filter(|record| record.cells.iter().any(|cell| cell.text.contains("{{")))
            {
                record.cells.retain(|cell| cell.text.contains("{{"));
                let shortest = record
                    .cells
                    .iter()
                    .min_by_key(|cell| cell.text.len())
                    .cloned();
                record.cells = Vec::from_iter(shortest.map(|cell| crate::Cell {
                    shared: 0,
                    prominent: true,
                    action: false,
                    ..cell
                }));
            }
        }
        self.bind_to_input_row();
        self.forget_slug();
    }

    /// The step with this run's inputs in it. Secrets stay as they are until the moment they are typed.
    pub fn with_inputs(&self, inputs: &Inputs) -> Self {
        let mut step = self.clone();
        if inputs.is_empty() {
            return step;
        }
        for print in step
            .target
            .iter_mut()
            .chain(&mut step.destination)
            .filter_map(|target| target.fingerprint.as_mut())
        {
            print.exact |= print.name.contains("{{") || print.label.contains("{{");
        }
        step.map_seen(&|text| with_inputs(text, inputs));
        step.intent = with_inputs(&step.intent, inputs);
        step.answer = step.answer.map(|answer| with_inputs(&answer, inputs));
        step.save_as = step
            .save_as
            .map(|path| crate::path_with_inputs(&path, inputs));
        match &mut step.action {
            Action::Go { url } => *url = url_with_inputs(url, inputs),
            Action::Print { path } => *path = crate::path_with_inputs(path, inputs),
            // An input must not be able to name a secret, so both are put in at once, when the text is typed.
            Action::Fill { .. } => {}
            action => action
                .texts_mut()
                .into_iter()
                .for_each(|text| *text = with_inputs(text, inputs)),
        }
        step
    }

    /// Whether this input decides what it types or chooses, or which element it means.
    pub fn depends_on(&self, input: &str) -> bool {
        self.deciding_inputs().contains(input)
    }

    pub(crate) fn deciding_inputs(&self) -> std::collections::BTreeSet<&str> {
        let prints = self
            .target
            .iter()
            .chain(&self.destination)
            .filter_map(|target| target.fingerprint.as_ref());
        let identity = prints.flat_map(|print| {
            let cells = print
                .records
                .iter()
                .filter(|_| print.is_bound_to_record())
                .flat_map(|record| &record.cells);
            let lone_row = print
                .lone_row
                .iter()
                .filter(|_| print.lone_row_exact && print.is_bound_to_record());
            [&print.name, &print.label]
                .into_iter()
                .chain(lone_row)
                .chain(cells.map(|cell| &cell.text))
        });
        self.slots()
            .into_iter()
            .chain(identity.flat_map(|text| slots(text)))
            .filter_map(Slot::input)
            .collect()
    }

    /// The slots that its author wrote.
    pub fn slots(&self) -> Vec<Slot<'_>> {
        let queries = self
            .target
            .iter()
            .chain(&self.destination)
            .map(|target| target.query.as_str());
        queries
            .chain(self.action.texts())
            .chain(self.answer.as_deref())
            .chain(self.save_as.as_deref())
            .flat_map(slots)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs(pairs: &[(&str, &str)]) -> Inputs {
        pairs
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_string()))
            .collect()
    }

    #[test]
    fn a_value_is_followed_only_where_it_stands_whole() {
        let inputs = inputs(&[("city", "Lund"), ("n", "1")]);
        assert_eq!(
            generalize("LUND, Lundby, 1.50, 11, no 1.", &inputs),
            "{{city}}, Lundby, 1.50, 11, no {{n}}."
        );
        assert_eq!(generalize("{{city}} é", &inputs), "{{city}} é");
        let zero = Inputs::from([("n".into(), "0".into())]);
        assert_eq!(
            generalize("Floor 0, 0 items (0)", &zero),
            "Floor {{n}}, 0 items (0)"
        );
    }

    #[test]
    fn a_literal_text_has_no_slot() {
        for text in ["{{a}}", "{{{a}}} {{secret:a}}", "{{literal:a}}", "{{"] {
            let template = literally(text);
            assert_eq!(slots(&template), []);
            assert_eq!(with_inputs(&template, &inputs(&[("a", "no")])), text);
        }
    }

    #[test]
    fn what_is_put_in_is_not_expanded_again() {
        let inputs = inputs(&[("a", "{{b}} &"), ("b", "no")]);
        assert_eq!(
            with_inputs("{{{ a }}} {{c}} {{secret:a}}", &inputs),
            "{{{b}} &} {{c}} {{secret:a}}"
        );
        assert_eq!(
            url_with_inputs("http://x/?q={{a}}", &inputs),
            "http://x/?q=%7B%7Bb%7D%7D%20%26"
        );
    }
}
