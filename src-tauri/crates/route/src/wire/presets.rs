//! The choices that a form makes, and that its route never made.

use crate::Preset;
use crate::words::{same_key, wording};

/// The first of the form's presets that it did not have while learning, with what it had in its place.
///
/// A form that `shows_a_record`, which an input has picked, has each record's own values. There it takes a
/// ticked box that is new, or that names a sum.
pub fn unchosen<'a>(
    learned: &'a [Preset],
    now: &'a [Preset],
    shows_a_record: bool,
) -> Option<(&'a Preset, Option<&'a Preset>)> {
    let namesake = |preset: &Preset, among: &'a [Preset]| {
        let alike = || among.iter().filter(|other| other.is_box == preset.is_box);
        let has_field = |other: &&Preset| {
            !preset.field.is_empty()
                && other.field == preset.field
                && (!preset.is_box || other.value == preset.value)
        };
        alike().find(has_field).or_else(|| {
            alike().find(|other| {
                !preset.label.is_empty() && wording(&other.label) == wording(&preset.label)
            })
        })
    };
    // A control that has only been renamed still makes its old choice.
    let mut lost: Vec<_> = learned
        .iter()
        .filter(|old| namesake(old, now).is_none())
        .collect();
    now.iter().find_map(|preset| {
        let has_figure = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        let old = namesake(preset, learned);
        let is_unchosen = match old {
            Some(old) if chooses_as(preset, old) => false,
            Some(_) => {
                !shows_a_record
                    || preset.is_box && !preset.chosen.is_empty() && has_figure(&preset.label)
            }
            None if preset.chosen.is_empty() || preset.is_first && !has_figure(&preset.chosen) => {
                false
            }
            None => match lost.iter().position(|old| {
                chooses_as(preset, old) && has_figure(&old.label) == has_figure(&preset.label)
            }) {
                Some(at) => lost.swap_remove(at).chosen.is_empty(),
                None => preset.is_box || !shows_a_record,
            },
        };
        is_unchosen.then_some((preset, old))
    })
}

/// An option's label may have a date in it, or be in another language. A mere number may be given to another.
fn chooses_as(preset: &Preset, old: &Preset) -> bool {
    let has_its_value =
        !preset.is_box && preset.value == old.value && preset.value.contains(char::is_alphabetic);
    preset.is_box == old.is_box
        && (preset.chosen == old.chosen || same_key(&preset.chosen, &old.chosen) || has_its_value)
}

#[test]
fn a_form_may_not_choose_for_the_route() {
    let form = |text: &str| -> Vec<Preset> {
        let preset = |(label, chosen): (&str, &str)| Preset {
            label: label.into(),
            is_box: ["", "on"].contains(&chosen),
            chosen: chosen.into(),
            ..Preset::default()
        };
        text.split(", ")
            .filter_map(|part| part.split_once('='))
            .map(preset)
            .collect()
    };
    for (learned, now, stops) in [
        (
            "Insure=, Term=12 months",
            "Insure=, Term=12 months, Gift=",
            [false, false],
        ),
        ("Active=", "Active=on", [true, false]),
        ("Backup=on", "Backup=", [true, false]),
        ("Insure for 25 EUR=", "Insure for 25 EUR=on", [true, true]),
        ("", "Newsletter=on", [true, true]),
        ("Term=12 months", "Term=24 months", [true, false]),
        (
            "Notify me=on, Term=A year",
            "Tell me=on, Length=A year",
            [false, false],
        ),
    ] {
        assert_eq!(
            [false, true].map(|record| unchosen(&form(learned), &form(now), record).is_some()),
            stops,
            "{now}"
        );
    }
}
