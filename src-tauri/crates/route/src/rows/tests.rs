use super::*;

fn rows(text: &str) -> Vec<Row> {
    text.split(';')
        .map(|row| row.split(',').map(String::from).collect())
        .collect()
}

fn shape(heading: &str, columns: &str) -> Shape {
    Shape {
        columns: rows(columns).remove(0),
        headed: true,
        heading: heading.into(),
        ..Shape::default()
    }
}

#[test]
fn a_list_is_known_by_its_columns_and_its_section() {
    let choose =
        |lists: &[Shape]| choose_list(&shape("Open", "Name,Amount"), &Listing::default(), lists);
    assert_eq!(
        choose(&[
            shape("Paid", "Name,Amount"),
            shape("Open", "AMOUNT,Note,Name")
        ]),
        Ok(1)
    );
    assert!(
        matches!(choose(&[shape("Paid", "Name,Amount")]), Err(Lack::Doubt(why)) if why.contains("Paid"))
    );
    assert!(
        matches!(choose(&[shape("Open", "Name,Tax")]), Err(Lack::Doubt(why)) if why.contains("Amount"))
    );
    assert!(matches!(
        choose(&[shape("Open", "Name,Amount"), shape("Open", "Name,Amount")]),
        Err(Lack::Doubt(_))
    ));
    assert_eq!(choose(&[shape("Help", "Topic")]), Err(Lack::Nothing));
}

#[test]
fn a_key_is_a_reference_and_never_a_place() {
    let key = |columns, text| choose_key(&shape("", columns), &rows(text));
    assert_eq!(
        key("No,Name,Order no", "1,Ada,77;2,Bob,78").as_deref(),
        Some("Order no")
    );
    assert_eq!(
        key("#,Plan,Name", "1,Pro,Ada;2,Pro,Bob").as_deref(),
        Some("Name")
    );
    assert_eq!(
        key("Customer,Invoice", "Ada,I-1;Bob,I-2").as_deref(),
        Some("Invoice")
    );
    assert_eq!(key("Plan", "Pro;pro"), None);
}

#[test]
fn like_rows_on_two_pages_are_both_kept() {
    assert_eq!(added(&rows("a;b"), &rows("b;c"), Turn::Click), rows("b;c"));
    assert_eq!(added(&rows("a;b"), &rows("a;b;b"), Turn::Click), rows("b"));
    assert_eq!(
        added(&rows("a;b;c"), &rows("b;c;d"), Turn::Scroll),
        rows("d")
    );
}
