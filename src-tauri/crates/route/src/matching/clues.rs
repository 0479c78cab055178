//! What two fingerprints have in common, one aspect at a time. Nothing here decides.

use super::Purpose;
use super::names::names;
use super::owners::{records, sections};
use super::translation::translated;
use crate::words::{Wording, compare, holds_words, wording};
use crate::{Family, Fingerprint};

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

    /// "Open orders" is the same button as "Orders", but another figure.
    fn captioned(old: &str, new: &str, keyed: bool) -> Self {
        let narrows_alike = ["open", "now", "changes"]
            .iter()
            .all(|word| holds_words(old, word) == holds_words(new, word));
        Self::of(old, new, || {
            narrows_alike && compare(old, new, keyed).means_the_same()
        })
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
        let name = if reads {
            Wording::Missing
        } else {
            names(old, new, keyed)
        };
        let own = |print: &Fingerprint| {
            if reads && print.has_own_wording() {
                wording(&print.text).join(" ")
            } else {
                String::new()
            }
        };
        Self {
            name,
            label: if reads { Fit::captioned } else { Fit::worded }(&old.label, &new.label, keyed),
            id: Fit::exact(old.stable_id(), &new.id),
            test_id: Fit::exact(&old.test_id, &new.test_id),
            field_name: Fit::exact(&old.field_name, &new.field_name),
            link: Fit::of(link(old), link(new), || link(old) == link(new)),
            record: if reads || old.is_bound_to_record() {
                records(&old.records, &new.records)
            } else {
                Fit::Unknown
            },
            column: Fit::captioned(&old.column, &new.column, true),
            section: sections(old, new),
            dialog: Fit::worded(&old.dialog, &new.dialog, false),
            frame: Fit::worded(&old.frames.join(" "), &new.frames.join(" "), false),
            own_wording: Fit::worded(&own(old), &own(new), false),
            same_kind: same_kind(old, new),
            translated: name != Wording::Same && translated(old, new),
            was_a_peer: !reads
                && name != Wording::Same
                && old
                    .peers
                    .iter()
                    .any(|peer| compare(peer, new.words(), keyed) <= Wording::Recounted),
        }
    }

    pub fn same_id(&self) -> bool {
        [self.id, self.test_id].contains(&Fit::Agrees)
    }

    /// A name that the site's authors gave it is the same.
    pub fn named_alike(&self) -> bool {
        self.same_id() || self.field_name == Fit::Agrees
    }

    /// That, or where it leads.
    pub fn anchored(&self) -> bool {
        self.named_alike() || self.link == Fit::Agrees
    }
}

/// A link's target without its scheme, `www.`, `.html` or closing slash.
pub fn link(print: &Fingerprint) -> &str {
    let href = if print.is_plain_link() {
        print.href.as_str()
    } else {
        ""
    };
    let bare = href
        .split_once("://")
        .map_or(href, |(_, rest)| rest)
        .trim_start_matches("www.");
    if bare.len() > 1 {
        bare.trim_end_matches('/').trim_end_matches(".html")
    } else {
        bare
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
        (Field, Button) | (Button, Field) => [old, new]
            .iter()
            .any(|print| print.role == "combobox" && print.tag != "input"),
        (Field | Toggle, _) | (_, Field | Toggle) => false,
        _ => true,
    }
}
