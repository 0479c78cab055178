//! Which option a label means, and whether a list has taken it.

use serde::Deserialize;

use crate::words::{Wording, compare, holds_words, same_key};

/// An option of a list that the page draws.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Offered {
    pub handle: u32,
    /// What it says, and what a screen reader is told.
    pub label: String,
    pub name: String,
    /// Its first words, where a description is set off from them.
    pub lead: String,
    pub is_disabled: bool,
    /// It is one of several that are chosen, so a press would take it away.
    pub is_ticked: bool,
}

/// `by_lead` is for a list that has shown all it has: "Ada" of "Ada, ada@example.org" must not pass while a plain "Ada" may come.
pub fn offered_as<'a>(options: &'a [Offered], label: &str, by_lead: bool) -> Option<&'a Offered> {
    let texts: [fn(&Offered) -> &String; 3] = [
        |option| &option.label,
        |option| &option.name,
        |option| &option.lead,
    ];
    let named = |text: &fn(&Offered) -> &String| {
        option_named(
            &options
                .iter()
                .map(|option| text(option).clone())
                .collect::<Vec<_>>(),
            label,
        )
    };
    texts[..if by_lead { 3 } else { 2 }]
        .iter()
        .find_map(named)
        .map(|at| &options[at])
}

/// Whether a list's box shows this option. It may do so in fewer or more words, unless those are one of the `others`.
pub fn shows_choice(shown: &[String], option: &Offered, others: &[String]) -> bool {
    let own = [&option.label, &option.name, &option.lead];
    shown.iter().any(|text| {
        let is_akin = holds_words(text, &option.label) || holds_words(&option.label, text);
        own.iter().any(|own| same_key(own, text))
            || is_akin && !others.iter().any(|other| same_key(other, text))
    })
}

/// The one option that has this label. A label that merely starts so is another option.
pub fn option_named(options: &[String], label: &str) -> Option<usize> {
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|option| option == label,
        &|option| same_key(option, label) && !option.is_empty(),
        &|option| {
            compare(option, label, true) == Wording::Same
                || counted(option)
                    .is_some_and(|name| same_key(name, counted(label).unwrap_or(label)))
        },
    ];
    let fitting = tests
        .iter()
        .map(|test| {
            (0..options.len())
                .filter(|at| test(&options[*at]))
                .collect::<Vec<_>>()
        })
        .find(|found| !found.is_empty())?;
    (fitting.len() == 1).then(|| fitting[0])
}

/// "Open" of "Open (12)". Four digits are more likely a year or the end of an account number.
fn counted(label: &str) -> Option<&str> {
    let (name, count) = label.strip_suffix(')')?.rsplit_once(" (")?;
    (count.len() < 4 && count.parse::<u32>().is_ok()).then_some(name)
}

#[test]
fn an_option_is_chosen_by_its_whole_label() {
    let options = [
        "Lundby",
        "Lund",
        "Open (12)",
        "Savings (4411)",
        "Twin",
        "Twin",
    ]
    .map(String::from);
    let labels = ["lund", "Lun", "Open (9)", "Savings (4412)", "Twin"];
    assert_eq!(
        labels.map(|label| option_named(&options, label)),
        [Some(1), None, Some(2), None, None]
    );
}

#[test]
fn a_list_has_not_taken_an_option_whose_neighbour_it_shows() {
    let guinea = Offered {
        label: "Guinea".into(),
        ..Offered::default()
    };
    let shows = |text: &str| shows_choice(&[text.into()], &guinea, &["Equatorial Guinea".into()]);
    assert!(
        shows("Guinea")
            && shows("Country: Guinea")
            && !shows("Equatorial Guinea")
            && !shows("Select")
    );
}
