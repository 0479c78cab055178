//! The short texts by which a page tells how an action went.

use serde::Deserialize;

use crate::words::{says_failure, says_progress, says_success, says_working, wording};

/// A short text that appeared, that stands in a place meant for messages, or that a new page shows in red.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Note {
    pub text: String,
    pub style: NoteStyle,
    /// Its letters or its background are red.
    pub red: bool,
    /// It appeared after the action, or after the page had loaded, and is still there.
    pub current: bool,
    /// It lies in a dialog that asks whether to go on.
    pub in_question: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteStyle {
    /// Ordinary text, which may well be data.
    #[default]
    Plain,
    Message,
    /// `role=alert`, which sites use for good news too.
    Alert,
    Success,
    Error,
}

impl Note {
    pub fn new(text: impl Into<String>, style: NoteStyle) -> Self {
        Self {
            text: text.into(),
            style,
            ..Self::default()
        }
    }

    /// Its words and its markup, as far as they tell anything, agree that something went wrong.
    pub fn is_error(&self) -> bool {
        match self.style {
            NoteStyle::Error => !says_success(&self.text),
            NoteStyle::Success => false,
            _ => says_failure(&self.text),
        }
    }

    /// Its words, its markup or its colour alone may mean that something went wrong, in any language.
    pub fn is_warning(&self) -> bool {
        let stands_out = self.red || matches!(self.style, NoteStyle::Alert | NoteStyle::Error);
        self.is_statement() && !self.tells_of_progress() && (stands_out || says_failure(&self.text))
    }

    /// It is more than a badge or a figure, which come and go with a page's data.
    pub fn is_statement(&self) -> bool {
        let words = wording(&self.text);
        let is_unspaced = |word: &String| word.chars().filter(|c| *c > '\u{2e80}').count() > 3;
        words.len() > 1 || words.iter().any(is_unspaced) || says_failure(&self.text)
    }

    pub fn is_success(&self) -> bool {
        self.style == NoteStyle::Success && !says_failure(&self.text) || says_success(&self.text)
    }

    pub fn is_message(&self) -> bool {
        self.style != NoteStyle::Plain && !self.tells_of_progress()
    }

    pub fn tells_of_progress(&self) -> bool {
        match self.style {
            NoteStyle::Plain | NoteStyle::Error => says_working(&self.text),
            _ => says_progress(&self.text),
        }
    }
}
