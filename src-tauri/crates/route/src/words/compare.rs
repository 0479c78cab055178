//! How two names relate.

use super::data::meanings::Weight;
use super::figures::is_figure;
use super::lexicon::{Term, terms};
use super::text::{digest, each_word, words};

/// From the closest to the furthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wording {
    /// But for case, accents and punctuation.
    Same,
    /// But for a count or a date.
    Recounted,
    /// But for synonyms, plurals and small words.
    Reworded,
    /// One has words that the other lacks.
    Extended,
    /// Some words are shared, and some stand in place of others.
    Altered,
    /// One of them is empty.
    Missing,
    Unrelated,
    /// Another verb, a negation, another scope or another key.
    Opposed,
}

impl Wording {
    pub fn means_the_same(self) -> bool {
        self <= Self::Reworded
    }
}

/// `keyed` says that the figures in them tell one thing from another.
pub fn compare(old: &str, new: &str, keyed: bool) -> Wording {
    let (old_words, new_words) = (words(old), words(new));
    let has_figure = |words: &[String]| words.iter().any(|word| is_figure(word));
    if old_words == new_words || old_words.concat() == new_words.concat() && !has_figure(&old_words)
    {
        return Wording::Same;
    }
    if old_words.is_empty() || new_words.is_empty() {
        return Wording::Missing;
    }
    let split = |words: Vec<String>| {
        words
            .into_iter()
            .partition::<Vec<_>, _>(|word| is_figure(word))
    };
    let ((old_figures, old_words), (new_figures, new_words)) = (split(old_words), split(new_words));
    if old_figures != new_figures {
        let is_key = keyed
            || old_words.is_empty()
            || has_code(old)
            || has_code(new) && !old_figures.is_empty();
        if is_key
            && !old_figures
                .iter()
                .all(|figure| new_figures.contains(figure))
            || keyed && old_figures.is_empty()
        {
            return Wording::Opposed;
        }
        if old_words == new_words {
            return if is_key {
                Wording::Extended
            } else {
                Wording::Recounted
            };
        }
    }
    compare_terms(
        &terms(&old_words),
        &terms(&new_words),
        old_words.iter().any(|word| word == "to"),
    )
}

fn compare_terms(old: &[Term], new: &[Term], has_direction: bool) -> Wording {
    let lacking = |these: &[Term], those: &[Term]| -> Vec<Term> {
        these
            .iter()
            .filter(|term| !those.iter().any(|other| other.word == term.word))
            .cloned()
            .collect()
    };
    let (removed, added) = (lacking(old, new), lacking(new, old));
    let shared = old.len() - removed.len();
    let decides = |term: &Term| term.weight.is_some_and(|weight| weight != Weight::Noun);
    let negates = |a: &Term, b: &Term| {
        ["un", "de", "dis", "in", "non"]
            .iter()
            .any(|p| a.word.strip_prefix(p) == Some(&b.word))
    };
    if removed
        .iter()
        .any(|a| added.iter().any(|b| negates(a, b) || negates(b, a)))
    {
        return Wording::Opposed;
    }
    match (removed.is_empty(), added.is_empty()) {
        (true, true) if old.is_empty() => Wording::Unrelated,
        (true, true)
            if has_direction && !old.iter().map(|t| &t.word).eq(new.iter().map(|t| &t.word)) =>
        {
            Wording::Opposed
        }
        (true, true) => Wording::Reworded,
        _ if shared == 0 => {
            let both_known = removed.iter().any(|t| t.weight.is_some())
                && added.iter().any(|t| t.weight.is_some());
            let turns_risky = added.iter().any(|term| term.weight == Some(Weight::Risky));
            if both_known || turns_risky {
                Wording::Opposed
            } else {
                Wording::Unrelated
            }
        }
        _ if removed.iter().chain(&added).any(decides) => Wording::Opposed,
        (false, false) => Wording::Altered,
        _ => Wording::Extended,
    }
}

/// A reference such as `A-1012`, `#77` or `INV2041`, which names a thing even when it stands alone.
fn has_code(text: &str) -> bool {
    text.split_whitespace().any(|word| {
        word.contains(|c: char| c.is_ascii_digit())
            && word
                .trim_start_matches('(')
                .starts_with(|c: char| c == '#' || c.is_uppercase())
            && !word.contains('(')
    })
}

/// The share of words that two texts have in common, from 0 to 1.
pub fn overlap(a: &str, b: &str) -> f64 {
    if a.is_empty() || b.is_empty() {
        return 0.0;
    }
    let set = |text: &str| {
        let mut words = Vec::with_capacity(text.len() / 4);
        each_word(text, |word| words.push(digest(word.as_bytes())));
        words.sort_unstable();
        words.dedup();
        words
    };
    let (a, b) = (set(a), set(b));
    let shared = a
        .iter()
        .filter(|word| b.binary_search(word).is_ok())
        .count();
    2.0 * shared as f64 / (a.len() + b.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::Wording::*;
    use super::*;

    #[test]
    fn names_relate_as_a_person_would_say() {
        for (old, new, expected) in [
            ("Yes, I'm sure", "YES I’M SURE!", Same),
            ("E-mail:", "Email", Same),
            ("Issues 155", "Issues 157", Recounted),
            ("Inbox", "Inbox (3)", Recounted),
            ("Export CSV", "Export as CSV", Reworded),
            ("Export CSV", "Download CSV", Reworded),
            ("Log in", "Sign in", Reworded),
            ("Save", "Save changes", Reworded),
            ("Send", "Envoyer", Reworded),
            ("Export", "Export CSV", Extended),
            ("Export CSV", "Export PDF", Altered),
            ("Lund", "Lundby", Unrelated),
            ("Export CSV", "Delete report", Opposed),
            ("Save", "Save and publish", Opposed),
            ("Save", "Don't save", Opposed),
            ("Delete", "Delete all", Opposed),
            ("Pin note", "Unpin note", Opposed),
            ("Turn on", "Turn off", Opposed),
            ("Sign in", "Sign up", Opposed),
            ("First name", "Last name", Opposed),
            ("Email", "Phone", Opposed),
            ("A-1012", "A-1013", Opposed),
            ("2", "3", Opposed),
            ("Convert USD to EUR", "Convert EUR to USD", Opposed),
            ("+", "−", Unrelated),
            ("C++", "C#", Unrelated),
        ] {
            assert_eq!(compare(old, new, false), expected, "{old} / {new}");
        }
        assert_eq!(compare("Invoice 10", "Invoice 100", true), Opposed);
        assert_eq!(compare("Report May", "Report June", true), Opposed);
    }

    #[test]
    fn risk_is_read_from_the_verb() {
        let risky = [
            "Place order",
            "Delete",
            "Pay now",
            "Confirm payment",
            "Post",
            "Yes, delete it",
            "Supprimer",
        ];
        assert!(risky.iter().all(|name| crate::words::is_risky(name, false)));
        assert!(
            [
                "Orders",
                "Order history",
                "Save",
                "Sent items",
                "Show a book"
            ]
            .iter()
            .all(|name| !crate::words::is_risky(name, true))
        );
    }
}
