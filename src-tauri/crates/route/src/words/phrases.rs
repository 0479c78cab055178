//! A word list, and how a text is held against it.

use std::sync::OnceLock;

use super::text::words;

/// Phrases with spaces between them, and `_` between the words of one.
pub struct Phrases {
    written: &'static str,
    split: OnceLock<Vec<Vec<String>>>,
}

impl Phrases {
    pub const fn new(written: &'static str) -> Self {
        Self {
            written,
            split: OnceLock::new(),
        }
    }

    fn all(&self) -> &[Vec<String>] {
        self.split
            .get_or_init(|| self.written.split_whitespace().map(words).collect())
    }

    /// Whether one of them stands in the text as whole words.
    pub fn are_in(&self, text: &str) -> bool {
        let said = words(text);
        self.all().iter().any(|phrase| match &phrase[..] {
            // Scripts that are written without spaces have no word edges.
            [unspaced] if unspaced.starts_with(|c| c > '\u{2e80}') => {
                said.iter().any(|word| word.contains(unspaced))
            }
            _ => said.windows(phrase.len()).any(|window| window == phrase),
        })
    }

    /// Whether the whole text is one of them.
    pub fn include(&self, text: &str) -> bool {
        self.all().contains(&words(text))
    }

    /// The rest of the text's words, if it begins with one of them.
    pub fn after(&self, text: &str) -> Option<Vec<String>> {
        let said = words(text);
        self.all()
            .iter()
            .find_map(|phrase| Some(said.strip_prefix(&phrase[..])?.to_vec()))
    }
}
