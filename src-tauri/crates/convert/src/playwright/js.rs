//! Texts and patterns as JavaScript. Whatever they hold stays inside its quotes.

use waymark_route::syntax::quote;
use waymark_route::template::{Slot, expand, slots};

/// A text between its slots, each of which has become an expression.
fn pieces(text: &str) -> (Vec<String>, Vec<String>) {
    let (text, mut expressions) = (text.replace('\0', ""), Vec::new());
    let marked = expand(&text, |slot| {
        expressions.push(match slot {
            Slot::Input(name) => value(name),
            Slot::Secret(name) => format!("fromEnv({})", quote(&variable("SECRET", name))),
            Slot::Totp(_) => return None,
        });
        Some("\0".into())
    });
    (marked.split('\0').map(String::from).collect(), expressions)
}

pub fn variable(kind: &str, name: &str) -> String {
    format!(
        "WAYMARK_{kind}_{}",
        name.to_uppercase()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    )
}

/// An input, or what an earlier step has read.
pub fn value(name: &str) -> String {
    let is_plain = name.is_ascii() && !name.starts_with(|c: char| c.is_ascii_digit());
    if is_plain {
        format!("values.{name}")
    } else {
        format!("values[{}]", quote(name))
    }
}

fn joined(texts: Vec<String>, expressions: Vec<String>) -> String {
    let mut expressions = expressions.into_iter();
    let parts = texts.iter().flat_map(|text| {
        (!text.is_empty())
            .then(|| quote(text))
            .into_iter()
            .chain(expressions.next())
    });
    Some(parts.collect::<Vec<_>>().join(" + "))
        .filter(|joined| !joined.is_empty())
        .unwrap_or(quote(""))
}

pub fn text(text: &str) -> String {
    let (texts, expressions) = pieces(text);
    joined(texts, expressions)
}

/// An input in an address is escaped, unless it starts it.
pub fn address(url: &str) -> String {
    let (texts, expressions) = pieces(url);
    let escaped = |(at, value): (usize, String)| {
        if at == 0 && url.starts_with("{{") {
            value
        } else {
            format!("encodeURIComponent({value})")
        }
    };
    joined(
        texts,
        expressions.into_iter().enumerate().map(escaped).collect(),
    )
}

fn literally(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if r"\^$.*+?()[]{}|/".contains(c) => format!("\\{c}"),
        _ if c.is_control() || c.is_whitespace() && c != ' ' => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

/// `shape` turns the escaped text between the slots into what it matches.
fn expression(
    before: &str,
    pattern: &str,
    after: &str,
    shape: impl Fn(String) -> String,
) -> String {
    let (texts, expressions) = pieces(pattern);
    let mut texts: Vec<_> = texts.iter().map(|text| shape(literally(text))).collect();
    texts
        .first_mut()
        .into_iter()
        .for_each(|first| first.insert_str(0, before));
    texts
        .last_mut()
        .into_iter()
        .for_each(|last| last.push_str(after));
    match texts.as_slice() {
        [whole] if !whole.is_empty() => format!("/{whole}/i"),
        _ => {
            let expressions = expressions
                .iter()
                .map(|value| format!("literally({value})"))
                .collect();
            format!("new RegExp({}, \"i\")", joined(texts, expressions))
        }
    }
}

/// For a learned message or heading, in which `#` is a number and a last `…` is whatever follows.
pub fn wording(pattern: &str) -> String {
    let words = |text: String| {
        text.split(' ')
            .map(|word| {
                if word.starts_with('#') && !word.contains(char::is_alphanumeric) {
                    r"\S+"
                } else {
                    word
                }
            })
            .collect::<Vec<_>>()
            .join(r"\s+")
    };
    expression("", pattern.trim_end_matches('…'), "", words)
}

/// For an author's own words, which have to stand whole: `5 items` is not in `15 items`.
pub fn whole_words(text: &str) -> String {
    let is_word =
        |c: char| c.is_ascii_alphanumeric() || !slots(text).is_empty() && "{}".contains(c);
    let edge = |is_word: bool| if is_word { r"\b" } else { "" };
    expression(
        edge(text.starts_with(is_word)),
        text,
        edge(text.ends_with(is_word)),
        |text| text.replace(' ', r"\s+"),
    )
}

/// For the path of a learned address, in which `*` is a part that varies.
pub fn path(pattern: &str) -> String {
    let path = &pattern[pattern.find('/').unwrap_or(pattern.len())..];
    expression("^", path.trim_end_matches('/'), r"\/?$", |text| {
        text.replace(r"\*", "[^/]*")
    })
}
