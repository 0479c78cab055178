//! What two fingerprints have in common, one aspect at a time. Nothing here decides.

use super::Purpose;
use crate::words::{Wording, compare, looks_english, overlap, same_key, wording, words};
use crate::{Cell, Family, Fingerprint, Record};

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
    fn of(old: &str, new: &str, agrees: impl FnOnce() -> bool) -> Self {
        match (old.is_empty(), new.is_empty()) {
            (true, _) => Self::Unknown,
            (_, true) => Self::Lacks,
            _ if agrees() => Self::Agrees,
            _ => Self::Differs,
        }
    }

    fn exact(old: &str, new: &str) -> Self {
        Self::of(old, new, || old == new)
    }

    fn worded(old: &str, new: &str, keyed: bool) -> Self {
        Self::of(old, new, || compare(old, new, keyed).means_the_same())
    }
}

pub struct Clues {
    pub name: Wording,
    pub label: Fit,
    pub id: Fit,
    pub test_id: Fit,
    pub field_name: Fit,
    pub link: Fit,
    pub record: Fit,
    pub column: Fit,
    pub section: Fit,
    pub dialog: Fit,
    pub frame: Fit,
    /// For a value: the words around its figures.
    pub own_wording: Fit,
    pub same_kind: bool,
    /// The whole page has changed its language.
    pub translated: bool,
    /// The candidate stood beside the learned element, so it is another one.
    pub was_a_peer: bool,
}

impl Clues {
    pub fn gather(old: &Fingerprint, new: &Fingerprint, purpose: Purpose) -> Self {
        let keyed = old.numbered || new.numbered || old.exact;
        let reads = purpose == Purpose::Read;
        let name = if reads { Wording::Missing } else { names(old, new, keyed) };
        let own = |print: &Fingerprint| {
            if reads && print.has_own_wording() { wording(&print.text).join(" ") } else { String::new() }
        };
        Self {
            name,
            label: Fit::worded(&old.label, &new.label, keyed),
            id: Fit::exact(old.stable_id(), &new.id),
            test_id: Fit::exact(&old.test_id, &new.test_id),
            field_name: Fit::exact(&old.field_name, &new.field_name),
            link: Fit::of(link(old), link(new), || link(old) == link(new)),
            record: if reads || old.is_bound_to_record() { records(&old.records, &new.records) } else { Fit::Unknown },
            column: Fit::worded(&old.column, &new.column, true),
            section: sections(old, new),
            dialog: Fit::worded(&old.dialog, &new.dialog, false),
            frame: Fit::worded(&old.frames.join(" "), &new.frames.join(" "), false),
            own_wording: Fit::worded(&own(old), &own(new), false),
            same_kind: same_kind(old, new),
            translated: name != Wording::Same && translated(old, new),
            was_a_peer: !reads
                && name != Wording::Same
                && old.peers.iter().any(|peer| compare(peer, new.words(), keyed) <= Wording::Recounted),
        }
    }

    /// Something that the site's authors named is the same.
    pub fn anchored(&self) -> bool {
        [self.id, self.test_id, self.field_name, self.link].contains(&Fit::Agrees)
    }
}

/// A link's target without its scheme, `www.` or closing slash.
pub fn link(print: &Fingerprint) -> &str {
    let href = if print.is_plain_link() { print.href.as_str() } else { "" };
    let bare = href.split_once("://").map_or(href, |(_, rest)| rest).trim_start_matches("www.");
    if bare.len() > 1 { bare.trim_end_matches('/') } else { bare }
}

/// The closest that any of their names come, unless their accessible names name different things.
fn names(old: &Fingerprint, new: &Fingerprint, keyed: bool) -> Wording {
    fn own(print: &Fingerprint) -> Vec<&str> {
        let names = [&print.name, &print.text].into_iter().map(String::as_str).filter(|name| !name.is_empty());
        let mut names: Vec<_> = names.collect();
        names.dedup();
        let caption = if print.is_field() { print.label.as_str() } else { "" };
        if names.is_empty() || print.is_field() && print.name == print.placeholder {
            names.extend([caption, &print.title, &print.icon].into_iter().find(|name| !name.is_empty()));
        }
        names
    }
    let (olds, news) = (own(old), own(new));
    let closest = olds.iter().flat_map(|a| news.iter().map(|b| compare(a, b, keyed))).min().unwrap_or(Wording::Missing);
    // Both say "Delete", but they are labelled "Delete Bob" and "Delete Cy".
    let first = if olds.len() > 1 && news.len() > 1 { compare(olds[0], news[0], keyed) } else { closest };
    let said_more = matches!(first, Wording::Altered | Wording::Opposed) && (!old.is_field() || old.label.is_empty());
    // Two fields can share a placeholder, such as "0.00", and differ only in their captions.
    let captions_differ =
        old.is_field() && olds.len() > 1 && news.len() > 1 && compare(olds[1], news[1], keyed) > Wording::Extended;
    if said_more {
        first
    } else if captions_differ {
        Wording::Altered
    } else {
        closest
    }
}

fn same_kind(old: &Fingerprint, new: &Fingerprint) -> bool {
    use Family::*;
    match (old.family(), new.family()) {
        (Field, Field) => {
            (old.input_type == "password") == (new.input_type == "password")
                && (old.input_type == "file") == (new.input_type == "file")
        }
        (Toggle, Toggle) => true,
        (Field, Button) | (Button, Field) => {
            [old, new].iter().any(|print| print.role == "combobox" && print.tag != "input")
        }
        (Field | Toggle, _) | (_, Field | Toggle) => false,
        _ => true,
    }
}

fn records(old: &[Record], new: &[Record]) -> Fit {
    let fits = old.iter().map(Record::keys).filter(|keys| !keys.is_empty()).map(|keys| {
        if new.iter().any(|record| keys.iter().all(|key| has_key(record, key))) {
            Fit::Agrees
        } else if new.iter().any(|record| !record.keys().is_empty()) {
            Fit::Differs
        } else {
            Fit::Lacks
        }
    });
    fits.max_by_key(|fit| *fit as u8).unwrap_or(Fit::Unknown)
}

/// "Bob" under Manager is not "Bob" under Name.
fn has_key(record: &Record, key: &Cell) -> bool {
    let in_slot = |cell: &&Cell| !key.slot.is_empty() && same_key(&cell.slot, &key.slot);
    let is_key = |cell: &Cell| same_key(&cell.text, &key.text);
    if record.cells.iter().any(|cell| in_slot(&cell)) {
        return record.cells.iter().filter(in_slot).any(is_key);
    }
    // With no slot to go by, the key must not stand behind another name.
    let own_keys = record.keys();
    record.cells.iter().any(is_key)
        && (own_keys.iter().any(|cell| is_key(cell))
            || !own_keys.iter().any(|cell| cell.prominent)
                && key.slot.is_empty() == own_keys.iter().all(|cell| !cell.slot.is_empty()))
}

/// The nearest learned heading is looked for among all that stand above the candidate.
fn sections(old: &Fingerprint, new: &Fingerprint) -> Fit {
    let (Some(nearest), Some(new_nearest)) = (old.sections.first(), new.sections.first()) else {
        return if old.sections.is_empty() { Fit::Unknown } else { Fit::Lacks };
    };
    let keyed = nearest.level > 1 && old.twins + new.twins > 0;
    let is = |a: &str, b: &str| compare(a, b, keyed).means_the_same();
    if new.sections.iter().any(|heading| is(&nearest.text, &heading.text)) {
        // "Address" under "Billing" is not "Address" under "Shipping".
        let outer = old.sections.get(1).filter(|outer| outer.level > 1 && old.twins > 0);
        let moved = outer.is_some_and(|outer| !new.sections.iter().any(|heading| is(&outer.text, &heading.text)));
        if moved { Fit::Differs } else { Fit::Agrees }
    } else if old.sections.iter().any(|outer| is(&outer.text, &new_nearest.text)) {
        Fit::Lacks
    } else {
        Fit::Differs
    }
}

fn translated(old: &Fingerprint, new: &Fingerprint) -> bool {
    let language = |print: &Fingerprint| print.language.split('-').next().unwrap_or_default().to_lowercase();
    if !old.language.is_empty() && !new.language.is_empty() && language(old) != language(new) {
        return true;
    }
    let context = |print: &Fingerprint| {
        let headings = print.sections.iter().map(|heading| heading.text.as_str());
        wording(&headings.chain(print.peers.iter().map(String::as_str)).collect::<Vec<_>>().join(" ")).join(" ")
    };
    let (old_context, new_context) = (context(old), context(new));
    let is_english = |context: &str, print: &Fingerprint| looks_english(&format!("{context} {}", print.words()));
    // The same skeleton with none of the same words, and not merely another English page.
    old.path == new.path
        && old.peers.len() == new.peers.len()
        && !words(&old_context).is_empty()
        && !words(&new_context).is_empty()
        && overlap(&old_context, &new_context) < 0.25
        && !(is_english(&old_context, old) && is_english(&new_context, new))
}
