//! The row of a list that had no other row while learning.
//!
//! Such a box may as well be a panel of a detail page. So it can rule a candidate out, and never speaks for one.

use crate::words::{holds_words, is_figure, same_key, words};
use crate::{Cell, Fingerprint, Record};

/// More words than this are a sentence, and no name.
const LONGEST_NAME: usize = 5;

/// The reference or else the name among the box's texts. Figures are no key, as a panel's change by the day.
pub fn key(print: &Fingerprint, risky: bool) -> Option<&str> {
    let texts = || print.lone_row.iter().map(String::as_str);
    let first = texts().next()?;
    if print.lone_row_exact {
        return Some(first);
    }
    // A bare number in front may be an order's or a tile's, and is worth a stop only where the step is risky.
    let reference = texts().find(|text| is_reference(text, risky && *text == first));
    let in_its_title = || {
        first
            .split_whitespace()
            .find(|word| is_reference(word, false))
    };
    reference
        .or_else(in_its_title)
        .or_else(|| texts().take(2).find(|text| is_name(text)))
}

/// Whether the candidate stands in another row than the learned element did.
pub fn differs(old: &Fingerprint, new: &Fingerprint, risky: bool, translated: bool) -> bool {
    let Some(wanted) = key(old, risky) else {
        return false;
    };
    let is_data = old.lone_row_exact || !is_name(wanted);
    let cells = new.records.iter().flat_map(|record| &record.cells);
    let texts: Vec<_> = cells.map(|cell| &cell.text).chain(&new.lone_row).collect();
    if texts.is_empty() {
        let mut around = new
            .sections
            .iter()
            .map(|heading| &heading.text)
            .chain([&new.nearby]);
        return (is_data || risky && !translated) && !around.any(|text| holds_words(text, wanted));
    }
    if is_data {
        let holds_it = |text: &str| {
            same_key(text, wanted)
                || is_reference(wanted, true)
                    && text.split_whitespace().any(|word| same_key(word, wanted))
        };
        return !texts.iter().any(|text| holds_it(text));
    }
    // A name further on in a row may be its manager's or its customer's.
    let keys = new
        .records
        .iter()
        .flat_map(Record::keys)
        .map(|cell| &cell.text);
    let leading = texts.iter().copied().take(2).find(|text| is_name(text));
    !translated && !keys.chain(leading).any(|text| same_key(text, wanted))
}

fn cell(text: &str) -> Cell {
    Cell {
        text: text.into(),
        ..Cell::default()
    }
}

/// "CHF40.00" begins as a reference does.
fn is_reference(text: &str, is_first: bool) -> bool {
    cell(text).is_reference(is_first) && (text.contains('@') || !text.contains(['.', ',', ':']))
}

fn is_name(text: &str) -> bool {
    let words = words(text);
    cell(text).is_wordy()
        && words.len() <= LONGEST_NAME
        && !words.iter().any(|word| is_figure(word))
        && !text.ends_with(['.', ':', '!', '?'])
}
