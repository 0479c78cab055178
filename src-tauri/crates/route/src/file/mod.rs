//! Route files: a heading, then step lines, each with the lines of what was learned about it.

mod cursor;
mod details;
mod read;
mod rewrite;
#[cfg(test)]
mod tests;
mod write;

pub use rewrite::rewrite;

use crate::template::Inputs;
use crate::{Policy, Route};

/// The newest version of the format that this build reads, and the one that it writes.
pub const FORMAT: u32 = 1;
pub const EXTENSION: &str = "route";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RouteFile {
    pub task: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub policy: Policy,
    /// What a suite can be filtered by.
    pub tags: Vec<String>,
    /// The inputs that it is given as a test.
    pub with: Inputs,
    /// Its steps have the ids 1, 2, 3 and so on.
    pub route: Route,
    /// For each step, the number of the line that it was read from.
    pub lines: Vec<usize>,
}

/// It never quotes a step line, which may hold a password.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct FileError {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub problem: String,
}

/// The lines with their ends, whichever system wrote them.
fn lines_of(text: &str) -> Vec<(&str, &str)> {
    let (mut lines, mut rest) = (Vec::new(), text.trim_start_matches('\u{feff}'));
    while !rest.is_empty() {
        let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let (end, after) = after.split_at(if after.starts_with("\r\n") {
            2
        } else {
            after.len().min(1)
        });
        lines.push((line, end));
        rest = after;
    }
    lines
}
