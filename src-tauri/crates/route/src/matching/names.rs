//! How the names of two elements relate, when each may have several.

use crate::Fingerprint;
use crate::words::{Wording, compare, wording};

/// The closest that any of their names come, unless their accessible names name different things.
pub fn names(old: &Fingerprint, new: &Fingerprint, keyed: bool) -> Wording {
    if old.name.is_empty()
        && new.name.is_empty()
        && !old.hint.is_empty()
        && !new.hint.is_empty()
        && old.text == new.text
    {
        return compare(&old.hint, &new.hint, keyed);
    }
    let closest = as_they_stand(old, new, keyed);
    match closest {
        Wording::Same => closest,
        _ if old.figures_vary && !keyed && wording(&old.name) == wording(&new.name) => {
            Wording::Recounted
        }
        _ if !new.choice.is_empty() => {
            closest.min(as_they_stand(old, &new.without_choice(), keyed))
        }
        _ => closest,
    }
}

fn as_they_stand(old: &Fingerprint, new: &Fingerprint, keyed: bool) -> Wording {
    let (olds, news) = (names_of(old), names_of(new));
    let closest = olds
        .iter()
        .flat_map(|a| news.iter().map(|b| compare(a, b, keyed)))
        .min()
        .unwrap_or(Wording::Missing);
    let ([old_first, old_second, ..], [new_first, new_second, ..]) = (&olds[..], &news[..]) else {
        return closest;
    };
    // Both say "Delete", but they are labelled "Delete Bob" and "Delete Cy".
    let first = compare(old_first, new_first, keyed);
    let known_by_label = old.is_field() && !old.label.is_empty();
    if matches!(first, Wording::Altered | Wording::Opposed) && !known_by_label {
        return first;
    }
    // Two fields can share a placeholder, such as "0.00", and differ only in their captions.
    let captions_differ =
        old.is_field() && compare(old_second, new_second, keyed) > Wording::Extended;
    if captions_differ {
        Wording::Altered
    } else {
        closest
    }
}

fn names_of(print: &Fingerprint) -> Vec<&str> {
    let mut names: Vec<&str> = [&*print.name, &print.text]
        .into_iter()
        .filter(|name| !name.is_empty())
        .collect();
    names.dedup();
    let named_by_its_hint = print.is_field() && print.name == print.placeholder;
    if names.is_empty() || named_by_its_hint {
        let caption = if print.is_field() {
            print.label.as_str()
        } else {
            ""
        };
        names.extend(
            [caption, &print.title, &print.icon]
                .into_iter()
                .find(|name| !name.is_empty()),
        );
    }
    names
}
