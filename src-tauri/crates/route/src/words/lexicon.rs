//! Looks up what the words of a name mean.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::data::meanings::*;
use super::text::words;

struct Lexicon {
    /// The first word of the meaning, and its weight.
    meanings: HashMap<&'static str, (&'static str, Weight)>,
    phrase_starts: HashSet<&'static str>,
    english: HashSet<&'static str>,
    fillers: HashSet<&'static str>,
    dates: HashSet<&'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut meanings = HashMap::new();
    let mut english: HashSet<_> = COMMON_ENGLISH.split_whitespace().collect();
    for &(weight, lines) in MEANINGS {
        for line in lines.lines() {
            let mut words = line
                .split_whitespace()
                .filter(|word| *word != "|")
                .peekable();
            let Some(&first) = words.peek() else { continue };
            meanings.extend(words.map(|word| (word, (first, weight))));
            let is_only_english = |word: &&str| word.len() > 3 && weight != Weight::Noun;
            english.extend(
                line.split_whitespace()
                    .take_while(|word| *word != "|")
                    .filter(is_only_english),
            );
        }
    }
    let set = |words: &'static str| words.split_whitespace().collect();
    let phrase_starts = meanings
        .keys()
        .filter_map(|phrase| Some(phrase.split_once('_')?.0))
        .collect();
    Lexicon {
        meanings,
        phrase_starts,
        english,
        fillers: set(FILLERS),
        dates: set(DATE_WORDS),
    }
});

/// A word that counts, as the first of its synonyms or without its plural.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub word: String,
    pub weight: Option<Weight>,
}

pub fn terms(words: &[String]) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut rest = words;
    while let Some(word) = rest.first() {
        let longest = if LEXICON.phrase_starts.contains(word.as_str()) {
            rest.len().min(3)
        } else {
            1
        };
        let meaning_of = |length: usize| match length {
            1 => LEXICON.meanings.get(word.as_str()),
            _ => LEXICON.meanings.get(rest[..length].join("_").as_str()),
        };
        let known = (1..=longest)
            .rev()
            .find_map(|length| Some((length, *meaning_of(length)?)));
        if let Some((_, (meaning, weight))) = known {
            terms.push(Term {
                word: meaning.into(),
                weight: Some(weight),
            });
        } else if !LEXICON.fillers.contains(word.as_str()) {
            let single = singular(word);
            // "Orders" and "Posts" are things, not verbs.
            let noun = LEXICON
                .meanings
                .get(single.as_str())
                .filter(|(_, weight)| *weight == Weight::Noun);
            terms.push(Term {
                word: noun.map_or(single, |(meaning, _)| (*meaning).into()),
                weight: None,
            });
        }
        rest = &rest[known.map_or(1, |(length, _)| length)..];
    }
    terms
}

fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with('s') => stem.into(),
        _ => word.into(),
    }
}

pub fn is_date_word(word: &str) -> bool {
    LEXICON.dates.contains(word)
}

/// Whether a control's name says that it does something for good. A plain link counts only if it starts so.
pub fn is_risky(name: &str, is_link: bool) -> bool {
    let terms = terms(&words(name));
    let is_noun_too = |term: &Term| ALSO_NOUNS.contains(&term.word.as_str());
    let commits = |term: &Term| COMMITTING_VERBS.contains(&term.word.as_str());
    terms.len() <= 6
        && terms
            .iter()
            .enumerate()
            .any(|(at, term)| match (term.weight, is_noun_too(term)) {
                (Some(Weight::Risky), false) => at == 0 || !is_link,
                (Some(Weight::Risky), true) => {
                    !is_link && at == 0 || terms[..at].iter().any(commits)
                }
                _ => term.word == "payment" && terms[..at].iter().any(commits),
            })
}

/// Whether a name says what is done, and not to what: "Edit", "View details".
pub fn is_action(name: &str) -> bool {
    let terms = terms(&words(name));
    let is_generic = |term: &Term| GENERIC_NAMES.contains(&term.word.as_str());
    terms.first().is_none_or(|term| {
        matches!(term.weight, Some(Weight::Verb | Weight::Risky)) || is_generic(term)
    })
}

/// Whether a name starts with a verb that is known.
pub fn is_deed(name: &str) -> bool {
    terms(&words(name))
        .first()
        .is_some_and(|term| matches!(term.weight, Some(Weight::Verb | Weight::Risky)))
}

/// Whether any word of a name has a meaning that is known.
pub fn is_understood(name: &str) -> bool {
    terms(&words(name)).iter().any(|term| term.weight.is_some())
}

pub fn looks_english(text: &str) -> bool {
    let words = words(text);
    let known = words
        .iter()
        .filter(|word| LEXICON.english.contains(word.as_str()))
        .count();
    known > 0 && known * 8 >= words.len()
}
