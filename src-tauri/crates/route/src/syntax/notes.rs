//! The lines that write in the Ledger.

use super::Note;
use super::parse::Parser;
use super::tokens::Token;
use crate::ledger::{Category, Confidence, LONGEST_ENTRY};

const LONGEST_PLAN: usize = 40;

impl Parser {
    pub(super) fn note(&mut self, verb: &str) -> Result<Note, String> {
        match verb {
            "now" => self.short_text("the subgoal").map(Note::Now),
            "checkpoint" => self.checkpoint_name().map(Note::Checkpoint),
            "plan" => {
                let mut steps = vec![self.short_text("the plan")?];
                while self.0.peek().is_some() && steps.len() < LONGEST_PLAN {
                    steps.push(self.short_text("a part of the plan")?);
                }
                Ok(Note::Plan(steps))
            }
            "avoid" => self.entry(Category::Warning),
            _ => {
                let category = if self.keyword("site") {
                    Category::Site
                } else {
                    Category::Job
                };
                self.entry(category)
            }
        }
    }

    fn entry(&mut self, category: Category) -> Result<Note, String> {
        let confidence = if self.keyword("guess") {
            Confidence::Guessed
        } else {
            Confidence::Said
        };
        let names_a_control = self.0.len() > 1
            || self
                .0
                .peek()
                .is_some_and(|token| matches!(token, Token::Css(_)));
        let about = if names_a_control {
            Some(self.query(0)?)
        } else {
            None
        };
        Ok(Note::Entry {
            category,
            confidence,
            about,
            text: self.short_text("what to note")?,
        })
    }

    fn short_text(&mut self, what: &str) -> Result<String, String> {
        let text = self.text(what)?;
        let fits = !text.trim().is_empty() && text.chars().count() <= LONGEST_ENTRY;
        if fits {
            Ok(text)
        } else {
            Err(format!("{what} takes 1 to {LONGEST_ENTRY} characters"))
        }
    }

    pub(super) fn checkpoint_name(&mut self) -> Result<String, String> {
        let name = self.word_or_text("the checkpoint's name")?;
        let is_plain = name.len() <= 40 && crate::template::is_name(&name.replace('-', "_"));
        if is_plain {
            Ok(name)
        } else {
            Err("a checkpoint's name takes up to 40 letters, digits, - and _".into())
        }
    }
}
