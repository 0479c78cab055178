//! What the name of a field in an answer says of it. These words can only stop a run.

use super::data::answers::*;
use super::text::words;

/// `user_errors` and `userErrors` are one name, and `error_rate` is none of these.
fn whole(name: &str) -> String {
    words(name).concat()
}

pub fn names_an_error(name: &str) -> bool {
    ERROR.include(&whole(name))
}

pub fn names_success(name: &str) -> bool {
    SUCCESS.include(&whole(name))
}

pub fn names_an_outcome(name: &str) -> bool {
    OUTCOME.include(&whole(name))
}

pub fn names_a_reason(name: &str) -> bool {
    REASON.include(&whole(name))
}

/// For a short value, such as `save_failed`.
pub fn says_refused(value: &str) -> bool {
    words(value).len() <= 3 && REFUSED.are_in(value)
}

pub fn names_a_kind(name: &str) -> bool {
    KIND.include(&whole(name))
}
