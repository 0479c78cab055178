//! Results as files. Whatever a page has said stays text in each of them.

mod html;
mod junit;
#[cfg(test)]
mod tests;

pub use crate::json::json;
pub use html::html;
pub use junit::junit;

/// For XML and HTML, in text and in attributes. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' => escaped += &format!("&#{};", character as u32),
            '\n' | '\t' => escaped.push(character),
            '\r' => {}
            '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                escaped.push('\u{fffd}')
            }
            _ => escaped.push(if character.is_control() {
                '\u{fffd}'
            } else {
                character
            }),
        }
    }
    escaped
}

fn seconds(ms: u64) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000)
}
