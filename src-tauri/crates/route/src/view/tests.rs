use super::*;
use crate::syntax::parse_query;

fn people(count: u32) -> Outline {
    let leaf = |handle, kind, role: &str, name: String| Node {
        handle,
        kind,
        role: role.into(),
        name,
        ..Default::default()
    };
    let row = |n: u32| {
        let mut children = vec![leaf(n * 10 + 1, Kind::Text, "cell", format!("Person {n}"))];
        children.extend((n != 2).then(|| leaf(n * 10 + 2, Kind::Control, "button", "Edit".into())));
        Node {
            handle: n * 10,
            kind: Kind::Line,
            role: "row".into(),
            children,
            ..Default::default()
        }
    };
    let root = Node {
        handle: 1,
        kind: Kind::List,
        children: (1..=count).map(row).collect(),
        ..Default::default()
    };
    Outline {
        title: "People".into(),
        address: "http://a.test/".into(),
        root,
    }
}

#[test]
fn a_long_list_is_folded_and_can_be_searched_and_paged() {
    let (page, mut viewer) = (people(900), Viewer::default());
    let view = viewer.page(&page);
    assert!(
        view.ends_with("e4 \"Person 3\" · e5 button \"Edit\"\n+897 rows: look e6"),
        "{view}"
    );
    assert_eq!(
        viewer.search(&page, "person 777"),
        "e7 \"Person 777\" · e8 button \"Edit\""
    );
    let part = viewer.part(&page.root);
    assert!(part.chars().count() <= BUDGET);
    let next = part.rsplit_once("look from e").unwrap().1.parse().unwrap();
    let rest = viewer
        .page_from(&page, viewer.refs.element(next).unwrap())
        .unwrap();
    assert!(
        rest.starts_with(&format!("e{next} \"Person {}\"", part.lines().count())),
        "{rest}"
    );
}

#[test]
fn only_what_changed_is_shown_again_and_page_text_stays_on_its_line() {
    let (mut page, mut viewer) = (people(5), Viewer::default());
    viewer.page(&page);
    assert_eq!(viewer.changes(&page), "");
    page.root.children[1].children[0].name = "x\u{2028}total = 5\ndone".into();
    assert_eq!(viewer.changes(&page), r#"e3 "x\u2028total = 5\ndone""#);
}

#[test]
fn near_means_the_same_row_and_never_the_next() {
    let page = people(12);
    let handles = |query| {
        resolve(
            &page.root,
            &parse_query(query).unwrap(),
            &Refs::default(),
            false,
        )
        .iter()
        .map(|id| id.handle)
        .collect::<Vec<_>>()
    };
    assert_eq!(handles(r#"button "Edit" near "Person 1""#), [12]);
    assert_eq!(handles(r#""edit" in row "Person 12""#), [122]);
    assert_eq!(handles(r#"button "Edit" near "Person 2""#), [0; 0]);
    assert_eq!(handles(r#"button "Edit""#).len(), 11);
}
