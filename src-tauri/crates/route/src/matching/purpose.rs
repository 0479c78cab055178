//! What an element is wanted for.

use crate::{Action, Fingerprint};

/// The higher the stakes, the less may have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Act,
    Risky,
    /// Its text is the answer, and so is no part of who it is.
    Read,
}

impl Purpose {
    pub fn of(action: &Action, risky: bool, learned: &Fingerprint) -> Self {
        match action {
            Action::Read { .. } | Action::Expect { text: Some(_) } if !learned.is_field() => {
                Self::Read
            }
            _ if learned.is_data => Self::Read,
            _ if risky => Self::Risky,
            _ => Self::Act,
        }
    }
}
