//! On generated pages that then change, `choose` picks the right element or none.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::{Purpose, choose};
use crate::{Cell, Fingerprint, Heading, Record, Rect};

/// Each is easily taken for its neighbour.
const OWNERS: &[&str] = &[
    "Lund",
    "Lundby",
    "Invoice 10",
    "Invoice 100",
    "Net sales",
    "Gross sales",
    "North depot",
    "South depot",
];
const NEWCOMERS: &[&str] = &["Lunden", "Invoice 1", "Lost sales", "West depot"];
const IDS: &[&str] = &["first", "second", "third", "fourth", "fifth", "sixth"];

#[derive(Debug, Clone, Copy)]
enum Layout {
    /// A button in each owner's row.
    Rows,
    /// A figure under each owner's caption.
    Cards,
    /// A button under each owner's heading.
    Sections,
    /// A field with each owner's name.
    Form,
}

/// What happens to the learned element.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Duplicated,
    Removed,
    /// Another owner takes its place and its ids.
    Replaced(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ids {
    /// They belong to a place, so they pass to whatever moves into it.
    ByPlace,
    Generated,
}

/// Changes that alter nobody's identity.
#[derive(Debug, Clone, Copy)]
struct Style {
    ids: Ids,
    rewrapped: bool,
    shouting: bool,
}

fn page(layout: Layout, owners: &[&str], style: Style, version: usize) -> Vec<Fingerprint> {
    let others = owners.len().saturating_sub(1) as u32;
    let say = |text: &str| {
        if style.shouting {
            text.to_uppercase()
        } else {
            text.to_owned()
        }
    };
    let element = |(place, owner): (usize, &&str)| {
        let copies = owners.iter().filter(|other| *other == owner).count() as u32 - 1;
        let (id, test_id) = match style.ids {
            Ids::ByPlace => (IDS[place].to_owned(), IDS[place].to_owned()),
            Ids::Generated => (format!(":r{version}{place}:"), String::new()),
        };
        let path = format!(
            "/body{}/div[{place}]/x",
            if style.rewrapped { "/main/div" } else { "" }
        );
        let placed = Fingerprint {
            id,
            test_id,
            classes: vec![format!("css-{version}")],
            sections: vec![Heading {
                text: "Overview".into(),
                level: 1,
            }],
            bounds: Rect {
                x: 40.0,
                y: 100.0 + 150.0 * place as f64,
                width: 90.0,
                height: 30.0,
            },
            id_path: path.clone(),
            path,
            numbered: owner.starts_with("Invoice"),
            ..Default::default()
        };
        let button = |placed| Fingerprint {
            tag: "button".into(),
            role: "button".into(),
            name: say("Send"),
            text: say("Send"),
            twins: others,
            numbered: false,
            ..placed
        };
        match layout {
            Layout::Rows => {
                let name = Cell {
                    text: say(owner),
                    slot: say("Name"),
                    shared: copies,
                    ..Default::default()
                };
                let plan = Cell {
                    text: say("Team"),
                    slot: say("Plan"),
                    shared: others,
                    ..Default::default()
                };
                Fingerprint {
                    records: vec![Record {
                        cells: vec![name, plan],
                        siblings: others,
                    }],
                    ..button(placed)
                }
            }
            Layout::Sections => {
                let mut button = button(placed);
                button.sections.insert(
                    0,
                    Heading {
                        text: say(owner),
                        level: 2,
                    },
                );
                button
            }
            Layout::Cards => {
                let text = format!("${}", 100 * (place + version));
                Fingerprint {
                    tag: "div".into(),
                    role: "text".into(),
                    text,
                    label: say(owner),
                    ..placed
                }
            }
            Layout::Form => Fingerprint {
                tag: "input".into(),
                role: "textbox".into(),
                name: say(owner),
                twins: copies,
                ..placed
            },
        }
    };
    owners.iter().enumerate().map(element).collect()
}

fn styles() -> impl Strategy<Value = Style> {
    (
        select(&[Ids::ByPlace, Ids::Generated][..]),
        any::<bool>(),
        any::<bool>(),
    )
        .prop_map(|(ids, rewrapped, shouting)| Style {
            ids,
            rewrapped,
            shouting,
        })
}

/// The owners on a page, and the same ones in the order that they have later.
fn orders() -> impl Strategy<Value = (Vec<&'static str>, Vec<&'static str>)> {
    subsequence(OWNERS, 2..IDS.len())
        .prop_shuffle()
        .prop_flat_map(|owners| {
            (
                Just(owners.clone()),
                prop_oneof![Just(owners.clone()), Just(owners).prop_shuffle()],
            )
        })
}

#[test]
fn the_right_element_is_chosen_or_none() {
    let layouts = select(&[Layout::Rows, Layout::Cards, Layout::Sections, Layout::Form][..]);
    let fates = prop_oneof![
        select(&[Fate::Kept, Fate::Duplicated, Fate::Removed][..]),
        select(NEWCOMERS).prop_map(Fate::Replaced),
        Just(Fate::Kept),
    ];
    let cases = (
        layouts,
        orders(),
        any::<Index>(),
        fates,
        styles(),
        styles(),
        any::<bool>(),
    );
    let outcome = crate::seeded().run(
        &cases,
        |(layout, (before, after), target, fate, was, is, risky)| {
            let target = target.index(before.len());
            let owner = before[target];
            let after: Vec<_> = after
                .into_iter()
                .flat_map(|other| match fate {
                    Fate::Duplicated if other == owner => vec![owner, owner],
                    Fate::Removed if other == owner => vec![],
                    Fate::Replaced(newcomer) if other == owner => vec![newcomer],
                    _ => vec![other],
                })
                .collect();
            let purpose = match layout {
                Layout::Cards => Purpose::Read,
                _ if risky => Purpose::Risky,
                _ => Purpose::Act,
            };
            let choice = choose(
                &page(layout, &before, was, 1)[target],
                &page(layout, &after, is, 2),
                purpose,
            );
            match choice.sure() {
                Some(best) => prop_assert_eq!(after[best.index], owner),
                None => prop_assert!(fate != Fate::Kept, "refused: {:?}", choice.doubt),
            }
            Ok(())
        },
    );
    outcome.unwrap();
}
