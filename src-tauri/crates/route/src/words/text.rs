//! Splits, compares and shortens texts.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of a text, without case, accents or punctuation. A text of symbols alone is one word.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| words.push(word.to_owned()));
    words
}

pub(super) fn each_word(text: &str, mut take: impl FnMut(&str)) {
    let mut count = 0;
    let counted = |word: &str| {
        count += 1;
        take(word);
    };
    if text.is_ascii() {
        split_words(
            text.bytes()
                .map(|byte| char::from(byte.to_ascii_lowercase())),
            counted,
        );
    } else {
        let unaccented = text
            .nfkd()
            .filter(|c| !is_combining_mark(*c) || *c > '\u{36f}');
        split_words(unaccented.flat_map(char::to_lowercase), counted);
    }
    if count == 0 && !text.trim().is_empty() {
        take(&text.split_whitespace().collect::<String>());
    }
}

fn split_words(folded: impl Iterator<Item = char>, mut take: impl FnMut(&str)) {
    let (mut folded, mut word, mut previous) = (folded.peekable(), String::new(), None);
    while let Some(c) = folded.next() {
        let before = previous.replace(c);
        let digit_follows = folded.peek().is_some_and(char::is_ascii_digit);
        let belongs = match c {
            '\'' | '’' => continue,
            '.' | ',' => digit_follows && before.is_some_and(|b| b.is_ascii_digit()),
            // The sign of "-1", and the marks of "C++" and "C#".
            '-' | '−' => digit_follows && before.is_none_or(char::is_whitespace),
            '+' | '#' => word.starts_with(char::is_alphabetic) && word.len() < 3 && !digit_follows,
            _ => c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c),
        };
        if belongs {
            word.push(c);
        } else if !word.is_empty() {
            take(&word);
            word.clear();
        }
    }
    if !word.is_empty() {
        take(&word);
    }
}

/// Stands for a word where many are compared and only a score depends on it (FNV-1a).
pub(crate) fn digest(word: &[u8]) -> u64 {
    word.iter()
        .copied()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
}

/// Keys are compared strictly: `Lund` is not `Lundby`, and `a.b` is not `a-b`.
pub fn same_key(a: &str, b: &str) -> bool {
    let plain = |text: &str| {
        let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
        spaced
            .trim_start_matches('#')
            .trim_end_matches([':', '.', ' ', '*'])
            .nfc()
            .collect::<String>()
            .to_lowercase()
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
    let plain = |text: &str| {
        text.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
            .replace('’', "'")
    };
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

/// "1 step", "2 steps".
pub fn count<N: std::fmt::Display + PartialEq + From<u8>>(number: N, thing: &str) -> String {
    format!(
        "{number} {thing}{}",
        if number == N::from(1) { "" } else { "s" }
    )
}
