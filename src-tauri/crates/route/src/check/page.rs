//! What kind of page it is and what it is doing, from the facts that the page script reports.

use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use super::note::Note;
use crate::words::{
    demands_sign_in, is_risky, says_captcha, says_code, says_loading, says_sign_in,
};

/// A longer heading is an article's, and may mention anything.
const LONGEST_SIGN_IN_HEADING: usize = 40;

/// What a document says of itself since an action was armed in it, or since it was loaded.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(from = "PageFacts")]
pub struct PageReport {
    pub address: String,
    pub title: String,
    pub heading: String,
    /// Its markup has been read to the end.
    pub parsed: bool,
    /// When it last changed, leaving out clocks and the like. 0 if it has not.
    pub changed_at: f64,
    pub notes: Vec<Note>,
    /// It shows a spinner, or says that it is loading or at work.
    pub busy: bool,
    pub asks_for_sign_in: bool,
    pub asks_for_code: bool,
    pub shows_captcha: bool,
    /// The states of the control that was acted on: `expanded`, `checked`, `pressed`, `selected`.
    pub states: BTreeMap<String, bool>,
    /// The browser's own complaint about a field of the form that was to be sent.
    pub invalid_field: String,
    /// It has a field to fill in.
    pub has_form: bool,
    /// One of its fields is marked as invalid.
    pub has_marked_field: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PageFacts {
    address: String,
    title: String,
    heading: String,
    parsed: bool,
    changed_at: f64,
    notes: Vec<Note>,
    states: BTreeMap<String, bool>,
    invalid_field: String,
    /// The visible inputs.
    fields: Vec<Field>,
    /// The names of the buttons that follow the first password field in its form.
    password_buttons: Vec<String>,
    /// The short lines of a small page.
    lines: Vec<String>,
    spinner: bool,
    captcha_widget: bool,
    marked_field: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Field {
    input_type: String,
    autocomplete: String,
    /// Given only where the page has few fields.
    name: String,
    /// It is outside the form of the first password field.
    apart: bool,
}

impl PageFacts {
    /// A password field alone says nothing: a payment takes a PIN in one.
    fn asks_for_sign_in(&self) -> bool {
        let of_type = |types: &[&str]| -> Vec<&Field> {
            self.fields
                .iter()
                .filter(|field| types.contains(&field.input_type.as_str()))
                .collect()
        };
        let typed = of_type(&["text", "email", "tel"])
            .iter()
            .filter(|field| !field.apart)
            .count();
        match (&of_type(&["password"])[..], typed) {
            ([], 0) => demands_sign_in(&self.heading),
            ([], 1) => self.heading.len() < LONGEST_SIGN_IN_HEADING && says_sign_in(&self.heading),
            ([password], 0..=2) => {
                password.autocomplete != "new-password" && self.calls_itself_a_sign_in()
            }
            _ => false,
        }
    }

    fn calls_itself_a_sign_in(&self) -> bool {
        let path = Url::parse(&self.address)
            .map(|url| url.path().to_owned())
            .unwrap_or_default();
        let buttons = &self.password_buttons;
        // "Sign in for a faster checkout" may stand beside "Pay".
        let by_its_button = buttons.iter().any(|name| says_sign_in(name))
            && !buttons.first().is_some_and(|name| is_risky(name, false));
        by_its_button
            || [&self.heading, &self.title, &path]
                .iter()
                .any(|text| says_sign_in(text))
    }

    fn asks_for_code(&self) -> bool {
        let takes_code =
            |field: &Field| field.autocomplete == "one-time-code" || says_code(&field.name);
        self.fields.len() <= 2 && self.fields.iter().any(takes_code)
    }

    fn is_busy(&self) -> bool {
        self.spinner
            || self
                .notes
                .iter()
                .any(|note| note.current && note.tells_of_progress())
            || self.lines.iter().any(|line| says_loading(line))
    }
}

impl From<PageFacts> for PageReport {
    fn from(facts: PageFacts) -> Self {
        Self {
            busy: facts.is_busy(),
            asks_for_sign_in: facts.asks_for_sign_in(),
            asks_for_code: facts.asks_for_code(),
            shows_captcha: facts.captcha_widget
                || says_captcha(&facts.heading)
                || says_captcha(&facts.title),
            has_form: !facts.fields.is_empty(),
            has_marked_field: facts.marked_field,
            address: facts.address,
            title: facts.title,
            heading: facts.heading,
            parsed: facts.parsed,
            changed_at: facts.changed_at,
            notes: facts.notes,
            states: facts.states,
            invalid_field: facts.invalid_field,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_page_is_a_sign_in_by_what_it_says_of_itself() {
        for (path, heading, types, buttons, expected) in [
            (
                "/",
                "Acme",
                &["email", "password"][..],
                &["Show", "Log in"][..],
                true,
            ),
            ("/", "Anmelden", &["password"], &["Weiter"], true),
            (
                "/login",
                "Welcome back",
                &["text", "password"],
                &["Go"],
                true,
            ),
            ("/", "Sign in", &["email"], &[], true),
            ("/", "Please sign in to Acme", &[], &[], true),
            ("/", "Login help", &[], &[], false),
            (
                "/wallet",
                "Top up",
                &["text", "password"],
                &["Top up"],
                false,
            ),
            (
                "/",
                "Checkout",
                &["text", "password"],
                &["Pay", "Sign in to save the card"],
                false,
            ),
            (
                "/",
                "Change your login PIN",
                &["password"],
                &["Save"],
                false,
            ),
            (
                "/login",
                "New account",
                &["password", "password"],
                &["Save"],
                false,
            ),
        ] {
            let fields: Vec<_> = types
                .iter()
                .map(|kind| json!({"input_type": kind}))
                .collect();
            let facts = json!({"address": format!("http://a.test{path}"), "heading": heading, "fields": fields, "password_buttons": buttons});
            let page: PageReport = serde_json::from_value(facts).unwrap();
            assert_eq!(page.asks_for_sign_in, expected, "{heading}");
        }
    }

    #[test]
    fn a_page_is_busy_while_its_new_status_tells_of_work() {
        for (text, style, current, expected) in [
            ("Working on it", "plain", true, true),
            ("Saving…", "message", true, true),
            ("Saving…", "message", false, false),
            ("Saved", "message", true, false),
            ("Processing fee", "plain", true, false),
        ] {
            let facts = json!({"notes": [{"text": text, "style": style, "current": current}]});
            let page: PageReport = serde_json::from_value(facts).unwrap();
            assert_eq!(page.busy, expected, "{text}");
        }
    }
}
