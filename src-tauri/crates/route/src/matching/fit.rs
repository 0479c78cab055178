//! How one aspect of a candidate compares with that of the learned element.

use crate::words::{compare, holds_words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// The learned element had no such thing.
    Unknown,
    Agrees,
    /// The candidate has no such thing.
    Lacks,
    Differs,
}

impl Fit {
    pub fn of(old: &str, new: &str, agrees: impl FnOnce() -> bool) -> Self {
        match (old.is_empty(), new.is_empty()) {
            (true, _) => Self::Unknown,
            (_, true) => Self::Lacks,
            _ if agrees() => Self::Agrees,
            _ => Self::Differs,
        }
    }

    pub fn exact(old: &str, new: &str) -> Self {
        Self::of(old, new, || old == new)
    }

    pub fn worded(old: &str, new: &str, keyed: bool) -> Self {
        Self::of(old, new, || compare(old, new, keyed).means_the_same())
    }

    /// "Open orders" is the same button as "Orders", but another figure.
    pub fn captioned(old: &str, new: &str, keyed: bool) -> Self {
        let narrows_alike = ["open", "now", "changes"]
            .iter()
            .all(|word| holds_words(old, word) == holds_words(new, word));
        Self::of(old, new, || {
            narrows_alike && compare(old, new, keyed).means_the_same()
        })
    }
}
