//! What two fingerprints have in common, one aspect at a time. Nothing here decides.

use super::fit::Fit;
use super::lone_row;
use super::names::names;
use super::owners::{records, sections};
use super::purpose::Purpose;
use super::translation::translated;
use crate::words::{Wording, compare, wording};
use crate::{Family, Fingerprint};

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
        let translated = name != Wording::Same && translated(old, new);
        // In a list's only row, a link has no twins to show that it is not the row's name.
        let was_alone = old.records.iter().all(|record| record.siblings == 0);
        let record =
            match reads || old.is_bound_to_record() || purpose == Purpose::Risky && was_alone {
                false => Fit::Unknown,
                true if !reads
                    && lone_row::differs(old, new, purpose == Purpose::Risky, translated) =>
                {
                    Fit::Differs
                }
                true => records(&old.records, &new.records),
            };
        Self {
            name,
            label: if reads { Fit::captioned } else { Fit::worded }(&old.label, &new.label, keyed),
            id: Fit::exact(old.stable_id(), &new.id),
            test_id: Fit::exact(&old.test_id, &new.test_id),
            field_name: Fit::exact(&old.field_name, &new.field_name),
            link: Fit::of(link(old), link(new), || link(old) == link(new)),
            record,
            column: Fit::captioned(&old.column, &new.column, true),
            section: sections(old, new),
            dialog: Fit::worded(&old.dialog, &new.dialog, false),
            frame: Fit::worded(&old.frames.join(" "), &new.frames.join(" "), false),
            own_wording: Fit::worded(&own(old), &own(new), false),
            same_kind: same_kind(old, new),
            translated,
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
