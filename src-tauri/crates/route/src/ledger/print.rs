//! The Ledger as an agent reads it. What does not fit is counted, and stays searchable.

use super::{Category, Confidence, Entry, Ledger};
use crate::syntax::quote;
use crate::words::{clip, holds_text};

pub const MOST_CHARACTERS: usize = 2000;
const MOST_RECALLED: usize = 700;
/// Room for the line that tells what was left out.
const RESERVE: usize = 50;

impl Entry {
    fn line(&self) -> String {
        let category = match self.category {
            Category::Warning => "avoid",
            Category::Value => "value",
            Category::Job => "fact",
            Category::Site => "site",
        };
        let confidence = match self.confidence {
            Confidence::Seen => "seen",
            Confidence::Said => "said",
            Confidence::Guessed => "guess",
        };
        let control = self
            .control
            .as_ref()
            .map(|name| format!(" {}", quote(&clip(name, 40))))
            .unwrap_or_default();
        format!(
            "{category}{control} (step {}, {confidence}): {}",
            self.step, self.text
        )
    }
}

impl Ledger {
    /// Always in one order: goal, plan, subgoal, place, outcomes, checkpoints, warnings, facts.
    pub fn print(&self) -> String {
        self.printed().0
    }

    /// Prints it for the job's agent, who then need not be reminded of what it shows.
    pub fn show(&mut self) -> String {
        let (text, shown) = self.printed();
        self.in_mind.extend(shown);
        text
    }

    fn printed(&self) -> (String, Vec<usize>) {
        let numbered = |(step, number): (&String, usize)| format!("{number} {step}");
        let checkpoints: Vec<_> = self
            .checkpoints
            .iter()
            .rev()
            .map(|point| format!("{} (step {})", point.name, point.steps))
            .collect();
        let parts = [
            ("goal", clip(&self.goal, 300)),
            (
                "plan",
                clip(
                    &self
                        .plan
                        .iter()
                        .zip(1..)
                        .map(numbered)
                        .collect::<Vec<_>>()
                        .join("; "),
                    330,
                ),
            ),
            ("now", clip(&self.subgoal, 120)),
            (
                "at",
                format!("step {}, {}", self.step, clip(&self.page, 80)),
            ),
            ("last", self.outcomes.join(" | ")),
            ("checkpoints", clip(&checkpoints.join(", "), 120)),
        ];
        let mut lines = vec!["ledger".to_owned()];
        lines.extend(
            parts
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(name, text)| format!("{name}: {text}")),
        );
        let used: usize = lines.iter().map(|line| line.chars().count() + 1).sum();
        let mut wanted: Vec<_> = (0..self.entries.len()).rev().collect();
        wanted.sort_by_key(|at| {
            (
                !self.matters(&self.entries[*at], &[], &[]),
                self.entries[*at].category != Category::Warning,
            )
        });
        let (entries, shown) = self.fit(&wanted, MOST_CHARACTERS.saturating_sub(used));
        ([lines, entries].concat().join("\n"), shown)
    }

    /// Entries whose text, page or control has the words; also the plan and the checkpoints, which `print` may cut.
    pub fn search(&self, words: &str) -> String {
        let says = |entry: &Entry| {
            [&entry.line(), &entry.page]
                .iter()
                .any(|text| holds_text(text, words))
        };
        let wanted: Vec<_> = (0..self.entries.len())
            .rev()
            .filter(|at| says(&self.entries[*at]))
            .collect();
        let plan = self
            .plan
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("plan {number}: {}", clip(step, 140)));
        let checkpoints = self
            .checkpoints
            .iter()
            .map(|point| format!("checkpoint {} (step {})", point.name, point.steps));
        let mut lines: Vec<_> = plan
            .chain(checkpoints)
            .filter(|line| holds_text(line, words))
            .take(5)
            .collect();
        lines.extend(
            self.fit(
                &wanted,
                MOST_CHARACTERS
                    - lines
                        .iter()
                        .map(|line| line.chars().count() + 1)
                        .sum::<usize>(),
            )
            .0,
        );
        if lines.is_empty() {
            "(the ledger has nothing with those words)".into()
        } else {
            lines.join("\n")
        }
    }

    /// What matters on the current page, and has not been before the agent since it came here.
    pub fn recall(&mut self, controls: &[&str], fields: &[&str]) -> String {
        let is_due = |at: &usize| {
            !self.in_mind.contains(at) && self.matters(&self.entries[*at], controls, fields)
        };
        let mut due: Vec<_> = (0..self.entries.len()).rev().filter(is_due).collect();
        due.sort_by_key(|at| self.entries[*at].category != Category::Warning);
        let (lines, shown) = self.fit(&due, MOST_RECALLED);
        self.in_mind.extend(shown);
        lines.join("\n")
    }

    /// As many of `wanted` as fit, the first of them by preference, printed with warnings first and then by age.
    fn fit(&self, wanted: &[usize], room: usize) -> (Vec<String>, Vec<usize>) {
        let mut left = room.saturating_sub(RESERVE);
        let fits = |at: &&usize| {
            left.checked_sub(self.entries[**at].line().chars().count() + 1)
                .map(|rest| left = rest)
                .is_some()
        };
        let mut shown: Vec<_> = wanted.iter().filter(fits).copied().collect();
        shown.sort_by_key(|at| (self.entries[*at].category != Category::Warning, *at));
        let mut lines: Vec<_> = shown.iter().map(|at| self.entries[*at].line()).collect();
        lines.extend(
            (shown.len() < wanted.len())
                .then(|| format!("+{} more: ledger \"words\"", wanted.len() - shown.len())),
        );
        (lines, shown)
    }
}
