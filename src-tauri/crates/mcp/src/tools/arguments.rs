//! Declares and reads arguments. What a model can only have meant one way is accepted; the rest is explained.

use rmcp::model::JsonObject;
use serde_json::{Value, json};
use waymark_api::Inputs;

const LONGEST_QUOTE: usize = 40;

pub struct Arguments(JsonObject);

type Read<T> = Result<Option<T>, String>;

impl Arguments {
    /// Refuses any that is not among the `known`.
    pub fn new(mut given: JsonObject, known: &[&str]) -> Result<Self, String> {
        given.retain(|_, value| !value.is_null());
        match given.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(format!(
                "There is no argument {}, only {}.",
                quote(name),
                known.join(", ")
            )),
            None => Ok(Self(given)),
        }
    }

    /// A blank one counts as absent.
    pub fn text(&mut self, name: &str) -> Read<String> {
        Ok(self
            .take(name, "a string", |value| value.as_str().map(str::to_owned))?
            .filter(is_filled))
    }

    pub fn lines(&mut self, name: &str) -> Read<String> {
        Ok(self
            .take(name, "a string with one step on each line", lines)?
            .filter(is_filled))
    }

    /// A file's path, or the rows themselves as JSON.
    pub fn rows(&mut self, name: &str) -> Read<String> {
        let read = |value: Value| {
            if value.is_array() {
                Some(value.to_string())
            } else {
                value.as_str().map(Into::into)
            }
        };
        Ok(self
            .take(name, "a file's path or an array of inputs", read)?
            .filter(is_filled))
    }

    pub fn flag(&mut self, name: &str) -> Read<bool> {
        self.take(name, "true or false", |value| unquoted(value).as_bool())
    }

    pub fn run_number(&mut self, name: &str) -> Read<i64> {
        self.take(name, "the number that `waiting` gave", |value| {
            unquoted(value).as_i64()
        })
    }

    pub fn input(&mut self, name: &str) -> Read<String> {
        self.take(name, "a string or a number", input)
    }

    pub fn inputs(&mut self, name: &str) -> Read<Inputs> {
        self.take(
            name,
            "an object of strings or numbers",
            |value| match unquoted(value) {
                Value::Object(inputs) => inputs
                    .into_iter()
                    .map(|(name, value)| Some((name, input(value)?)))
                    .collect(),
                _ => None,
            },
        )
    }

    fn take<T>(
        &mut self,
        name: &str,
        kind: &str,
        read: impl FnOnce(Value) -> Option<T>,
    ) -> Read<T> {
        self.0
            .remove(name)
            .map(|value| read(value).ok_or_else(|| format!("`{name}` has to be {kind}.")))
            .transpose()
    }
}

/// A caller's word, as an error repeats it.
pub fn quote(word: &str) -> String {
    format!("{:?}", word.chars().take(LONGEST_QUOTE).collect::<String>())
}

pub fn schema(properties: Value, required: &[impl AsRef<str>]) -> JsonObject {
    let mut schema = JsonObject::from_iter([
        ("type".into(), json!("object")),
        ("properties".into(), properties),
    ]);
    if !required.is_empty() {
        schema.insert(
            "required".into(),
            required.iter().map(AsRef::as_ref).collect(),
        );
    }
    schema
}

pub fn missing(name: &str) -> String {
    format!("`{name}` is missing.")
}

/// Puts a right call beside a wrong one's problem.
pub fn with_example<T>(
    example: &str,
    read: impl FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    read().map_err(|problem| format!("{problem} Nothing was done. A call looks like {example}"))
}

fn is_filled(text: &impl AsRef<str>) -> bool {
    !text.as_ref().trim().is_empty()
}

/// Some clients send every argument as a string of JSON.
fn unquoted(value: Value) -> Value {
    value
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok())
        .unwrap_or(value)
}

fn lines(value: Value) -> Option<String> {
    match value {
        Value::Array(lines) => Some(
            lines
                .iter()
                .map(Value::as_str)
                .collect::<Option<Vec<_>>>()?
                .join("\n"),
        ),
        _ => value.as_str().map(str::to_owned),
    }
}

fn input(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
