//! The Ledger: all that an agent needs to go on with a job, so that it can drop its earlier context.

mod print;

use serde::{Deserialize, Serialize};

pub use print::MOST_CHARACTERS;

use crate::words::{clip, holds_words, words};

const OUTCOMES_KEPT: usize = 3;
/// Nothing is ever dropped to make room, so there is an end to what is taken.
pub const MOST_ENTRIES: usize = 2000;
pub const LONGEST_ENTRY: usize = 400;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub goal: String,
    pub plan: Vec<String>,
    pub subgoal: String,
    /// Oldest first.
    outcomes: Vec<String>,
    entries: Vec<Entry>,
    pub checkpoints: Vec<Checkpoint>,
    /// Where the job stands: its page's path, and the number of its last step.
    pub page: String,
    pub step: usize,
    /// The entries that the agent has had before it since it came to this page.
    #[serde(skip)]
    in_mind: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub category: Category,
    pub confidence: Confidence,
    pub text: String,
    pub step: usize,
    pub page: String,
    /// The name of the control that it is about.
    pub control: Option<String>,
    /// A click on that control is held back once, with this warning.
    pub is_dead_end: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Warning,
    /// Something that was read or downloaded.
    Value,
    /// True of this job.
    Job,
    /// True of the site, and kept after the job.
    Site,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// By the engine.
    Seen,
    /// By the agent.
    Said,
    Guessed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub name: String,
    /// How many steps the draft had.
    pub steps: usize,
}

impl Ledger {
    pub fn new(goal: &str) -> Self {
        Self {
            goal: goal.into(),
            ..Self::default()
        }
    }

    /// It holds something that the page and the draft do not show.
    pub fn has_notes(&self) -> bool {
        !self.plan.is_empty() || !self.subgoal.is_empty() || self.has_entries()
    }

    /// It holds a fact or a warning, and not only values that were read.
    pub fn has_entries(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.category != Category::Value)
    }

    pub fn add_outcome(&mut self, outcome: &str) {
        self.outcomes.push(clip(outcome, 140));
        self.outcomes
            .drain(..self.outcomes.len().saturating_sub(OUTCOMES_KEPT));
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= MOST_ENTRIES
    }

    /// Adds an entry about the current page and step. One that is there already is only brought to mind.
    pub fn add(
        &mut self,
        category: Category,
        confidence: Confidence,
        text: &str,
        control: Option<&str>,
    ) -> &mut Entry {
        let text = clip(
            &text.split_whitespace().collect::<Vec<_>>().join(" "),
            LONGEST_ENTRY,
        );
        let (page, control) = (
            self.page.clone(),
            control.filter(|name| !name.is_empty()).map(String::from),
        );
        let entry = Entry {
            category,
            confidence,
            text,
            step: self.step,
            page,
            control,
            is_dead_end: false,
        };
        let known = self.entries.iter().position(|other| {
            (&other.text, &other.page, &other.control) == (&entry.text, &entry.page, &entry.control)
        });
        let at = known.unwrap_or_else(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        });
        self.in_mind.push(at);
        &mut self.entries[at]
    }

    pub fn set_checkpoint(&mut self, name: &str) {
        self.checkpoints
            .retain(|checkpoint| checkpoint.name != name);
        self.checkpoints.push(Checkpoint {
            name: name.into(),
            steps: self.step,
        });
    }

    /// Notes that the draft now has this many steps, which ends the checkpoints beyond them.
    pub fn set_step(&mut self, step: usize) {
        self.step = step;
        self.checkpoints
            .retain(|checkpoint| checkpoint.steps <= step);
    }

    pub fn arrive(&mut self, page: &str) {
        if self.page != page {
            self.page = page.into();
            self.in_mind.clear();
        }
    }

    pub fn has_dead_end_here(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.is_dead_end && entry.page == self.page)
    }

    /// The warning against clicking this control here. It is given once: the same click again is meant.
    pub fn take_objection(&mut self, control: &str) -> Option<String> {
        let objects = |entry: &&mut Entry| {
            entry.is_dead_end
                && entry.page == self.page
                && entry.control.as_deref() == Some(control)
        };
        let entry = self.entries.iter_mut().find(objects)?;
        entry.is_dead_end = false;
        Some(entry.text.clone())
    }

    /// Whether an entry matters on the current page, which has controls and fields with these names.
    fn matters(&self, entry: &Entry, controls: &[&str], fields: &[&str]) -> bool {
        let is_of_this_page = entry.page == self.page && entry.category != Category::Value;
        let is_named =
            |field: &&str| words(field).concat().len() >= 4 && holds_words(&entry.text, field);
        // A warning that names a control in its own words is about that control.
        let warns_of = |name: &&str| {
            entry.category == Category::Warning
                && entry.confidence != Confidence::Seen
                && is_named(name)
        };
        is_of_this_page
            || controls.iter().take(300).any(warns_of)
            || entry
                .control
                .as_deref()
                .is_some_and(|name| entry.category != Category::Warning && controls.contains(&name))
            || fields.iter().any(is_named)
    }
}

#[cfg(test)]
mod tests;
