//! What a check says of a step.

use super::symptom::{Need, Symptom};

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Holds,
    /// The site answers in another way now, but it plainly worked. The text says how.
    Evident(String),
    /// What is still awaited.
    Pending(String),
    Fails {
        fault: Fault,
        expected: String,
        seen: Symptom,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The page no longer does what the route has learned.
    Drift,
    /// Nothing at all followed the action.
    Inert,
    /// The site or the network failed.
    Site,
    /// The site wants a person.
    Person(Need),
}

/// A verdict, and the name of the rule that gave it.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    pub rule: &'static str,
    pub verdict: Verdict,
}
