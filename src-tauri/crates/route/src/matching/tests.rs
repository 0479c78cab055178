use super::*;
use crate::{Cell, Heading, Record};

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
    let cells =
        cells.iter().map(|(slot, text)| Cell { text: text.to_string(), slot: slot.to_string(), ..Default::default() });
    Fingerprint { twins: 2, records: vec![Record { cells: cells.collect(), siblings: 2 }], ..print }
}

fn under(print: Fingerprint, heading: &str) -> Fingerprint {
    Fingerprint { sections: vec![Heading { text: heading.into(), level: 2 }], ..print }
}

fn with_id(print: Fingerprint) -> Fingerprint {
    Fingerprint { id: "main-action".into(), test_id: "main-action".into(), ..print }
}

fn check(old: &Fingerprint, new: Fingerprint, purpose: Purpose) -> Result<Grade, String> {
    let choice = choose(old, &[new], purpose);
    choice.sure().map(|best| best.judgement.grade).ok_or_else(|| choice.doubt.clone().unwrap())
}

#[test]
fn an_id_does_not_outweigh_a_contradiction() {
    let old = with_id(button("Export CSV"));
    assert_eq!(check(&old, with_id(button("EXPORT csv")), Purpose::Act), Ok(Grade::Same));
    assert_eq!(check(&old, button("Export as CSV"), Purpose::Act), Ok(Grade::Similar));
    for name in ["Delete report", "Export PDF", "Import CSV", "Do not export CSV", "Summary"] {
        assert!(check(&old, with_id(button(name)), Purpose::Act).unwrap_err().contains(name));
    }
}

#[test]
fn a_risky_step_takes_no_changed_control() {
    assert!(check(&button("Delete"), button("Remove"), Purpose::Risky).unwrap_err().contains("risky"));
    assert!(check(&under(button("Send"), "Invoice"), under(button("Send"), "Final warning"), Purpose::Risky).is_err());
}

#[test]
fn a_row_is_followed_by_its_key_in_its_own_column() {
    let row = |cells| in_row(with_id(button("Delete")), cells);
    let old = row(&[("Name", "Bob"), ("Manager", "Cy"), ("Email", "bob@example.org")]);
    assert_eq!(
        check(&old, row(&[("Manager", "Dee"), ("Name", "Bob"), ("Email", "bob@example.org")]), Purpose::Risky),
        Ok(Grade::Same)
    );
    for other in [
        &[("Name", "Ada"), ("Manager", "Bob")][..],
        &[("Name", "Bobby")],
        &[("Name", "Bob"), ("Email", "bob.b@example.org")],
    ] {
        assert!(check(&old, row(other), Purpose::Risky).unwrap_err().contains("its row is"));
    }
}

#[test]
fn two_equal_candidates_are_refused() {
    let at = |path: &str| Fingerprint { path: path.into(), twins: 1, ..button("Save") };
    let choice = choose(&button("Save"), &[at("/body/button"), at("/body/p/button")], Purpose::Act);
    assert_eq!(choice.doubt.as_deref(), Some("2 elements fit it equally well"));
}

#[test]
fn a_judgement_explains_itself() {
    let (old, new) = (with_id(button("Export CSV")), button("Export as CSV"));
    let (agrees, differs) = judge(&old, &new, Purpose::Act).explain(&old, &new);
    assert_eq!(agrees, [r#"role "button""#]);
    assert_eq!(differs[..2], [r#"name was "Export CSV", is "Export as CSV""#, r#"test id was "main-action", is none"#]);
}
