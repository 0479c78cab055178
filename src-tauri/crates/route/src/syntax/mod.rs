//! Step lines: what agents and people write.

mod chores;
mod notes;
mod parse;
mod print;
mod tokens;

pub use parse::{parse_lines, parse_query};
pub use print::{json_line, quote};
pub(crate) use tokens::without_comment;

use crate::ledger::{Category, Confidence};
use crate::{Action, BrowserSetup, Input};

/// The most lines that one call may hold.
pub const MAX_LINES: usize = 500;

#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    Do(Instruction),
    /// In a repair: do this in front of the broken step.
    Insert(Instruction),
    /// In a repair: leave the broken step out.
    Drop,
    /// In a repair: the next action may send another write than the broken step did.
    Confirm,
    Input(Input),
    Browser(BrowserSetup),
    Look(Look),
    Note(Note),
    /// Go back to this checkpoint.
    Return(String),
    /// With `save`: rehearse the route at once, with these inputs in place of those that it was learned with.
    Try(std::collections::BTreeMap<String, String>),
    Undo,
    Restart,
    Relearn,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Instruction {
    pub action: Action,
    pub target: Option<Query>,
    pub destination: Option<Query>,
    pub held_keys: Option<String>,
    pub answer: Option<String>,
    pub save_as: Option<String>,
    pub risky: bool,
    pub optional: bool,
    pub intent: Option<String>,
}

impl Instruction {
    pub fn new(action: Action, target: Option<Query>) -> Self {
        Self {
            action,
            target,
            destination: None,
            held_keys: None,
            answer: None,
            save_as: None,
            risky: false,
            optional: false,
            intent: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Look {
    Page,
    Part(Query),
    Words(String),
    /// The page from this ref on.
    From(u32),
    /// Text as Markdown. Parts count from 1.
    Text {
        target: Option<Query>,
        part: usize,
    },
    Screenshot,
    /// The Ledger, or what it has with these words.
    Ledger(Option<String>),
}

/// A line that writes in the Ledger.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    Plan(Vec<String>),
    Now(String),
    Entry {
        category: Category,
        confidence: Confidence,
        about: Option<Query>,
        text: String,
    },
    Checkpoint(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    pub pick: Pick,
    pub within: Option<Box<Query>>,
    pub near: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Pick {
    Ref(u32),
    Role { role: String, name: Option<String> },
    Text(String),
    Css(String),
}

impl From<Pick> for Query {
    fn from(pick: Pick) -> Self {
        Self {
            pick,
            within: None,
            near: None,
        }
    }
}

impl Query {
    /// The words by which it names its element itself.
    pub fn own_words(&self) -> Option<&str> {
        match &self.pick {
            Pick::Text(name)
            | Pick::Role {
                name: Some(name), ..
            } => Some(name.as_str()).filter(|name| !name.is_empty()),
            _ => None,
        }
    }

    /// Its own pick, then those of the targets that it lies in.
    pub fn picks(&self) -> impl Iterator<Item = &Pick> {
        std::iter::successors(Some(self), |query| query.within.as_deref()).map(|query| &query.pick)
    }

    /// Such a query means nothing once its page is gone.
    pub fn has_ref(&self) -> bool {
        self.picks().any(|pick| matches!(pick, Pick::Ref(_)))
    }

    pub fn map_text(&self, change: &impl Fn(&str) -> String) -> Self {
        let pick = match &self.pick {
            Pick::Ref(number) => Pick::Ref(*number),
            Pick::Role { role, name } => Pick::Role {
                role: role.clone(),
                name: name.as_deref().map(change),
            },
            Pick::Text(text) => Pick::Text(change(text)),
            Pick::Css(css) => Pick::Css(change(css)),
        };
        let within = self
            .within
            .as_ref()
            .map(|outer| Box::new(outer.map_text(change)));
        Self {
            pick,
            within,
            near: self.near.as_deref().map(change),
        }
    }
}

/// It never quotes the line, which may hold a password.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct SyntaxError {
    pub line: usize,
    pub problem: String,
}

#[cfg(test)]
mod tests;
