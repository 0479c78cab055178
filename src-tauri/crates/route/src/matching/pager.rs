//! Which of the controls around a list brings its further rows, where the route names none.

use serde::Deserialize;

use crate::words::{is_forward_arrow, says_more, says_next};

/// What the page script sees of a control near a list.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct PagerCandidate {
    pub handle: u32,
    pub name: String,
    pub rel_next: bool,
    /// It is the number after that of the current page.
    pub next_number: bool,
    /// It links to this address with the page's number one higher.
    pub next_address: bool,
    pub next_class: bool,
    pub next_icon: bool,
    /// It is disabled, as on the last page.
    pub spent: bool,
}

/// From the surest sign to the weakest.
const SIGNS: [fn(&PagerCandidate) -> bool; 8] = [
    |control| control.rel_next,
    |control| says_next(&control.name),
    |control| control.next_number,
    |control| control.next_address,
    |control| says_more(&control.name),
    |control| control.next_class,
    |control| is_forward_arrow(&control.name),
    |control| control.next_icon,
];

/// Among the controls of one box around the list.
pub fn nominate_pager(controls: &[PagerCandidate]) -> Option<&PagerCandidate> {
    SIGNS
        .iter()
        .find_map(|sign| controls.iter().find(|control| sign(control)))
}

#[test]
fn the_surest_sign_nominates_the_pager() {
    let control = |name: &str| PagerCandidate {
        name: name.into(),
        ..PagerCandidate::default()
    };
    for (names, expected) in [
        (["›", "Next 20"], Some("Next 20")),
        (
            ["Previous", "Show 10 more orders"],
            Some("Show 10 more orders"),
        ),
        (["More", "Nächste Seite »"], Some("Nächste Seite »")),
        (["Next step", "See more offers"], None),
    ] {
        let controls = names.map(control);
        assert_eq!(
            nominate_pager(&controls).map(|control| control.name.as_str()),
            expected
        );
    }
}
