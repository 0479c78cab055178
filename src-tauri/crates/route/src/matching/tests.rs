use super::*;
use crate::{Cell, Fingerprint, Heading, Record, Rect};

fn button(name: &str) -> Fingerprint {
    Fingerprint {
        tag: "button".into(),
        role: "button".into(),
        name: name.into(),
        text: name.into(),
        path: "/body/button".into(),
        ..Default::default()
    }
}

fn in_row(print: Fingerprint, cells: &[(&str, &str)]) -> Fingerprint {
    let cells = cells.iter().map(|(slot, text)| Cell {
        text: text.to_string(),
        slot: slot.to_string(),
        ..Default::default()
    });
    Fingerprint {
        twins: 2,
        records: vec![Record {
            cells: cells.collect(),
            siblings: 2,
        }],
        ..print
    }
}

fn under(print: Fingerprint, heading: &str) -> Fingerprint {
    Fingerprint {
        sections: vec![Heading {
            text: heading.into(),
            level: 2,
        }],
        ..print
    }
}

fn with_id(print: Fingerprint) -> Fingerprint {
    Fingerprint {
        id: "main-action".into(),
        test_id: "main-action".into(),
        ..print
    }
}

fn check(old: &Fingerprint, new: Fingerprint, purpose: Purpose) -> Result<Grade, String> {
    let choice = choose(old, &[new], purpose);
    choice
        .sure()
        .map(|best| best.judgement.grade)
        .ok_or_else(|| choice.doubt.clone().unwrap())
}

#[test]
fn an_id_does_not_outweigh_a_contradiction() {
    let old = with_id(button("Export CSV"));
    assert_eq!(
        check(&old, with_id(button("EXPORT csv")), Purpose::Act),
        Ok(Grade::Same)
    );
    assert_eq!(
        check(&old, button("Export as CSV"), Purpose::Act),
        Ok(Grade::Similar)
    );
    for name in [
        "Delete report",
        "Export PDF",
        "Import CSV",
        "Do not export CSV",
        "Summary",
    ] {
        assert!(
            check(&old, with_id(button(name)), Purpose::Act)
                .unwrap_err()
                .contains(name)
        );
    }
}

#[test]
fn a_risky_step_takes_no_changed_control() {
    assert!(
        check(&button("Delete"), button("Remove"), Purpose::Risky)
            .unwrap_err()
            .contains("risky")
    );
    assert!(
        check(
            &under(button("Send"), "Invoice"),
            under(button("Send"), "Final warning"),
            Purpose::Risky
        )
        .is_err()
    );
}

#[test]
fn a_row_is_followed_by_its_key_in_its_own_column() {
    let row = |cells| in_row(with_id(button("Delete")), cells);
    let old = row(&[
        ("Name", "Bob"),
        ("Manager", "Cy"),
        ("Email", "bob@example.org"),
    ]);
    assert_eq!(
        check(
            &old,
            row(&[
                ("Manager", "Dee"),
                ("Name", "Bob"),
                ("Email", "bob@example.org")
            ]),
            Purpose::Risky
        ),
        Ok(Grade::Same)
    );
    for other in [
        &[("Name", "Ada"), ("Manager", "Bob")][..],
        &[("Name", "Bobby")],
        &[("Name", "Bob"), ("Email", "bob.b@example.org")],
    ] {
        assert!(
            check(&old, row(other), Purpose::Risky)
                .unwrap_err()
                .contains("its row is")
        );
    }
}

#[test]
fn two_equal_candidates_are_refused() {
    let at = |path: &str| Fingerprint {
        path: path.into(),
        twins: 1,
        ..button("Save")
    };
    let choice = choose(
        &button("Save"),
        &[at("/body/button"), at("/body/p/button")],
        Purpose::Act,
    );
    assert_eq!(
        choice.doubt.as_deref(),
        Some("2 elements fit it equally well")
    );
}

#[test]
fn a_judgement_explains_itself() {
    let (old, new) = (with_id(button("Export CSV")), button("Export as CSV"));
    let (agrees, differs) = judge(&old, &new, Purpose::Act).explain(&old, &new);
    assert_eq!(agrees, [r#"role "button""#]);
    assert_eq!(
        differs[..2],
        [
            r#"name was "Export CSV", is "Export as CSV""#,
            r#"test id was "main-action", is none"#
        ]
    );
}

fn link(name: &str, href: &str) -> Fingerprint {
    Fingerprint {
        tag: "a".into(),
        role: "link".into(),
        href: href.into(),
        ..button(name)
    }
}

fn at_depth(print: Fingerprint, y: f64) -> Fingerprint {
    Fingerprint {
        bounds: Rect {
            x: 40.0,
            y,
            width: 90.0,
            height: 30.0,
        },
        path: format!("/body/p[{y}]/a"),
        ..print
    }
}

#[test]
fn a_link_may_be_renamed_but_not_to_another_deed() {
    let renamed = |old, new| check(&link(old, "/target"), link(new, "/target"), Purpose::Act);
    assert_eq!(
        renamed("Garden tools", "Garden supplies"),
        Ok(Grade::Similar)
    );
    assert!(renamed("Export CSV", "Export PDF").is_err());
}

#[test]
fn a_longer_option_is_another_option() {
    for role in ["option", "radio"] {
        let option = |name| Fingerprint {
            role: role.into(),
            field_name: "plan".into(),
            ..with_id(button(name))
        };
        assert!(
            check(&option("Pro"), option("Pro Plus"), Purpose::Act).is_err(),
            "{role}"
        );
    }
}

#[test]
fn a_namesake_far_away_needs_a_tie_to_the_learned_control() {
    let moved = |dress: fn(Fingerprint) -> Fingerprint| {
        check(
            &at_depth(dress(button("Pricing")), 20.0),
            at_depth(dress(button("Pricing")), 4000.0),
            Purpose::Act,
        )
    };
    assert!(
        moved(|print| print)
            .unwrap_err()
            .contains("another part of the page")
    );
    assert_eq!(moved(with_id), Ok(Grade::Same));
    assert_eq!(moved(|print| under(print, "Plans")), Ok(Grade::Same));
    assert_eq!(
        moved(|print| Fingerprint {
            peers: vec!["Blog".into()],
            ..print
        }),
        Ok(Grade::Same)
    );
}

#[test]
fn nearness_does_not_choose_between_two_deeds() {
    let send = |y| Fingerprint {
        twins: 1,
        ..at_depth(button("Send"), y)
    };
    assert!(
        choose(
            &at_depth(button("Send"), 20.0),
            &[send(20.0), send(4000.0)],
            Purpose::Risky
        )
        .sure()
        .is_none()
    );
}
