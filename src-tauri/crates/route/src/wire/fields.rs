//! A body as a flat list of named texts, whatever its format.

use serde_json::Value;

/// A larger body is no evidence.
pub const LARGEST_BODY: usize = 1 << 20;
const LONGEST_CODE: usize = 20;
const MOST_FIELDS: usize = 5000;

#[derive(Clone, PartialEq)]
pub struct Field {
    /// Its path, with full stops between the parts and no place in a list. Empty for a bare text.
    pub name: String,
    pub text: String,
}

impl Field {
    pub fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
        }
    }

    pub fn last_name(&self) -> &str {
        last_part(&self.name)
    }

    /// The checksum of its text, if that is a word as programs write them: `draft`, `SAVE_COPY`, `true`.
    pub fn code(&self) -> Option<u16> {
        let is_all = |is_letter: fn(&u8) -> bool| {
            self.text
                .bytes()
                .all(|c| is_letter(&c) || b"_-".contains(&c))
        };
        let is_code = !self.name.is_empty()
            && (2..=LONGEST_CODE).contains(&self.text.len())
            && (is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase));
        let add = |sum: u16, c: u8| sum.wrapping_mul(31).wrapping_add(c.into());
        is_code.then(|| self.text.bytes().fold(0, add))
    }

    pub(super) fn depth(&self) -> usize {
        self.name.split('.').count()
    }
}

pub(super) fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

/// The JSON of a text. Socket.IO puts digits in front, and some sites a guard against its use as a script.
pub(super) fn json_of(text: &str) -> Option<Value> {
    let start = text.find(['{', '['])?;
    let is_bare = text[..start].len() <= 8
        && !text[..start].contains(|c: char| c.is_alphabetic() || c == '=');
    serde_json::from_str(text[start..].trim_end_matches('\u{1e}'))
        .ok()
        .filter(|_| is_bare)
}

pub(super) fn add_json(fields: &mut Vec<Field>, name: &str, value: &Value) {
    match value {
        _ if fields.len() >= MOST_FIELDS => {}
        Value::Null => {}
        Value::Object(parts) => parts.iter().for_each(|(part, value)| {
            add_json(
                fields,
                format!("{name}.{part}").trim_start_matches('.'),
                value,
            );
        }),
        Value::Array(items) => items.iter().for_each(|item| add_json(fields, name, item)),
        Value::String(text) => add_text(fields, name, text),
        other => fields.push(Field::new(name, &other.to_string())),
    }
}

/// A field may hold JSON of its own.
pub(super) fn add_text(fields: &mut Vec<Field>, name: &str, text: &str) {
    if fields.len() < MOST_FIELDS {
        fields.push(Field::new(name, text));
        json_of(text).inspect(|inner| add_json(fields, name, inner));
    }
}

/// Whether there was no room for all of them.
pub(super) fn are_cut_short(fields: &[Field]) -> bool {
    fields.len() >= MOST_FIELDS
}
