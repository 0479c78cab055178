//! What kind of thing a short text is: a failure, a success, a placeholder.

use super::data::messages::*;
use super::text::words;

pub fn says_failure(text: &str) -> bool {
    FAILURE.are_in(text) && !NO_FAILURE.are_in(text)
}

pub fn says_success(text: &str) -> bool {
    SUCCESS.are_in(text) && !says_failure(text) && !NOTHING.are_in(text)
}

/// Whether a new success message reports another deed than the learned one did, or only half of it.
pub fn other_outcome(learned: &str, said: &str) -> bool {
    let deed = |text: &str| DEEDS.iter().position(|deed| deed.are_in(text));
    deed(learned)
        .zip(deed(said))
        .is_some_and(|(was, is)| was != is)
        || [&DESTRUCTIVE, &HALF_DONE]
            .iter()
            .any(|news| news.are_in(said) && !news.are_in(learned))
}

fn trails_off(text: &str) -> bool {
    text.trim_end().ends_with('…') || text.trim_end().ends_with("...")
}

/// It says that the real text is on its way. Any text may be asked, as "Loading dock 4" does not.
pub fn says_working(text: &str) -> bool {
    matches!(text.trim(), "…" | "...")
        || WAIT.are_in(text)
        || WORKING.are_in(text) && words(text).len() <= if trails_off(text) { 6 } else { 1 }
}

/// The same for a text in a place for messages, which is no data: "Saving your order", "Charging…".
pub fn says_progress(status: &str) -> bool {
    let is_open_ended = trails_off(status) || WORKING.after(status).is_some();
    says_working(status)
        || is_open_ended
            && words(status).len() <= 6
            && !SUCCESS.are_in(status)
            && !says_failure(status)
}

/// It stands where a value could not be fetched. "Failed" alone may well be the value.
pub fn says_not_loaded(text: &str) -> bool {
    NOT_LOADED.are_in(text)
}

/// It stands where a value will be, or where there is none.
pub fn is_blank(text: &str) -> bool {
    !text.contains(char::is_alphanumeric)
        && text
            .chars()
            .all(|c| c.is_whitespace() || "-–—.…?_$€£%".contains(c))
        || ["nan", "undefined", "null"].contains(&text.trim().to_lowercase().as_str())
}

/// Whether `part` stands in `text` as whole words, with no "not" before it.
pub fn affirms(text: &str, part: &str) -> bool {
    let (text, part) = (words(text), words(part));
    let is_negated = |at: usize| {
        text[at.saturating_sub(2)..at]
            .iter()
            .any(|word| NEGATIONS.are_in(word))
    };
    !part.is_empty()
        && text
            .windows(part.len())
            .enumerate()
            .any(|(at, window)| window == part && !is_negated(at))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tones_are_told_apart() {
        assert!(
            [
                "That item is out of stock.",
                "Could not be saved",
                "Address already taken"
            ]
            .iter()
            .all(|t| says_failure(t) && !says_success(t))
        );
        assert!(
            ["Order placed", "Saved with no errors", "Merci !"]
                .iter()
                .all(|t| !says_failure(t))
        );
        assert!(
            ["Loading…", "loading", "Loading your orders..."]
                .iter()
                .all(|t| says_working(t))
        );
        assert!(!says_working("Loading dock 4") && !says_success("0 rows updated"));
    }

    #[test]
    fn a_status_tells_of_progress_until_it_tells_an_outcome() {
        for (status, goes_on) in [
            ("Working on it", true),
            ("Saving your order", true),
            ("Veloitetaan korttia…", true),
            ("Processing complete", false),
            ("Saving failed", false),
            ("Order 17", false),
        ] {
            assert_eq!(says_progress(status), goes_on, "{status}");
        }
    }
}
