//! Comparing what pages say.

mod compare;
mod lexicon;
mod tone;

pub use compare::{Wording, compare, overlap};
pub use lexicon::{is_action, is_risky, looks_english};
pub use tone::*;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of a text, without case, accents or punctuation. A text of symbols alone is one word.
pub fn words(text: &str) -> Vec<String> {
    let folded: Vec<char> = match text.is_ascii() {
        true => text.chars().map(|c| c.to_ascii_lowercase()).collect(),
        false => {
            text.nfkd().filter(|c| !is_combining_mark(*c) || *c > '\u{36f}').flat_map(char::to_lowercase).collect()
        }
    };
    let mut words = vec![String::new()];
    for (at, &c) in folded.iter().enumerate() {
        let Some(word) = words.last_mut() else { break };
        let (before, after) = (at.checked_sub(1).map(|i| folded[i]), folded.get(at + 1));
        let digit_follows = after.is_some_and(char::is_ascii_digit);
        let belongs = match c {
            '\'' | '’' => continue,
            '.' | ',' => digit_follows && before.is_some_and(|b| b.is_ascii_digit()),
            // The sign of "-1", and the marks of "C++" and "C#".
            '-' | '−' => digit_follows && before.is_none_or(char::is_whitespace),
            '+' | '#' => word.starts_with(char::is_alphabetic) && word.len() < 3 && !digit_follows,
            _ => c.is_alphanumeric() || is_combining_mark(c),
        };
        if belongs {
            word.push(c);
        } else if !word.is_empty() {
            words.push(String::new());
        }
    }
    words.retain(|word| !word.is_empty());
    if words.is_empty() && !text.trim().is_empty() {
        words.push(text.split_whitespace().collect());
    }
    words
}

/// A number or a part of a date.
pub fn is_figure(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || lexicon::is_date_word(word)
}

/// The words that are not figures.
pub fn wording(text: &str) -> Vec<String> {
    words(text).into_iter().filter(|word| !is_figure(word)).collect()
}

/// Keys are compared strictly: `Lund` is not `Lundby`, and `a.b` is not `a-b`.
pub fn same_key(a: &str, b: &str) -> bool {
    let plain = |text: &str| {
        let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
        spaced.trim_start_matches('#').trim_end_matches([':', '.', ' ', '*']).nfc().collect::<String>().to_lowercase()
    };
    plain(a) == plain(b)
}

/// Whether `part` stands in `text` as whole words.
pub fn holds_words(text: &str, part: &str) -> bool {
    let part = words(part);
    !part.is_empty() && words(text).windows(part.len()).any(|window| window == part)
}

/// Whether `part` stands in `text`, whatever the case and spacing.
pub fn holds_text(text: &str, part: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('’', "'");
    plain(text).contains(&plain(part))
}

pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// An id or a class that a build tool or a counter made up, and will make up anew.
pub fn is_generated(id: &str) -> bool {
    let digits = id.chars().filter(char::is_ascii_digit).count();
    id.contains([':', '«'])
        || digits >= 3
        || digits > 0 && id.len() <= 8
        || id.starts_with("css-")
        || id.starts_with("_r_")
}
