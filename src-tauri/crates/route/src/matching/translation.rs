//! Whether a page has changed its language.

use crate::Fingerprint;
use crate::words::{looks_english, overlap, wording};

/// It says so, or it has the same skeleton with none of the same words and is not merely another English page.
pub fn translated(old: &Fingerprint, new: &Fingerprint) -> bool {
    let language = |print: &Fingerprint| {
        print
            .language
            .split('-')
            .next()
            .unwrap_or_default()
            .to_lowercase()
    };
    if !old.language.is_empty() && !new.language.is_empty() && language(old) != language(new) {
        return true;
    }
    let same_skeleton = old.path == new.path && old.peers.len() == new.peers.len();
    if !same_skeleton {
        return false;
    }
    let context = |print: &Fingerprint| {
        let headings = print.sections.iter().map(|heading| heading.text.as_str());
        wording(
            &headings
                .chain(print.peers.iter().map(String::as_str))
                .collect::<Vec<_>>()
                .join(" "),
        )
        .join(" ")
    };
    let (old_context, new_context) = (context(old), context(new));
    let is_english =
        |context: &str, print: &Fingerprint| looks_english(&format!("{context} {}", print.words()));
    let words_changed = !old_context.is_empty()
        && !new_context.is_empty()
        && overlap(&old_context, &new_context) < 0.25;
    words_changed && !(is_english(&old_context, old) && is_english(&new_context, new))
}
