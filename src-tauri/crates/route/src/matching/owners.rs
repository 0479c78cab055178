//! Whether two elements belong to the same row and the same section.

use super::fit::Fit;
use crate::words::{compare, same_key};
use crate::{Cell, Fingerprint, Record};

pub fn records(old: &[Record], new: &[Record]) -> Fit {
    let fits = old
        .iter()
        .map(Record::keys)
        .filter(|keys| !keys.is_empty())
        .map(|keys| {
            if new
                .iter()
                .any(|record| keys.iter().all(|key| has_key(record, key)))
            {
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
    let is_its_own_key = own_keys.iter().any(|cell| is_key(cell));
    let has_another_name = own_keys.iter().any(|cell| cell.prominent);
    let layout_changed = key.slot.is_empty() == own_keys.iter().all(|cell| !cell.slot.is_empty());
    is_its_own_key || record.cells.iter().any(is_key) && !has_another_name && layout_changed
}

/// The nearest learned heading is looked for among all that stand above the candidate.
pub fn sections(old: &Fingerprint, new: &Fingerprint) -> Fit {
    let (Some(nearest), Some(new_nearest)) = (old.sections.first(), new.sections.first()) else {
        return if old.sections.is_empty() {
            Fit::Unknown
        } else {
            Fit::Lacks
        };
    };
    let keyed = nearest.level > 1 && old.twins + new.twins > 0;
    let is = |a: &str, b: &str| compare(a, b, keyed).means_the_same();
    if new
        .sections
        .iter()
        .any(|heading| is(&nearest.text, &heading.text))
    {
        // "Address" under "Billing" is not "Address" under "Shipping".
        let outer = old
            .sections
            .get(1)
            .filter(|outer| outer.level > 1 && old.twins > 0);
        let moved = outer.is_some_and(|outer| {
            !new.sections
                .iter()
                .any(|heading| is(&outer.text, &heading.text))
        });
        if moved { Fit::Differs } else { Fit::Agrees }
    } else if old
        .sections
        .iter()
        .any(|outer| is(&outer.text, &new_nearest.text))
    {
        Fit::Lacks
    } else {
        Fit::Differs
    }
}
