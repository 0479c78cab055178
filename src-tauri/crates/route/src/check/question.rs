//! A confirmation is accepted only when it asks what it asked while the step was learned.

use crate::words::words;

/// The words must be the same. A count may move within its order of size; any other number is a key.
pub fn same_question(learned: &str, asked: &str) -> bool {
    let has_money = |text: &str| text.contains(['$', '€', '£', '¥']);
    let (old, new) = (words(learned), words(asked));
    let is_recount = |at: usize| {
        let counts_things = old
            .get(at + 1)
            .is_some_and(|noun| noun.ends_with('s') && noun.len() > 3);
        let sizes = old[at].parse::<f64>().ok().zip(new[at].parse::<f64>().ok());
        counts_things && !has_money(learned) && sizes.is_some_and(|(was, is)| is < was * 10.0)
    };
    old.len() == new.len() && (0..old.len()).all(|at| old[at] == new[at] || is_recount(at))
}

#[test]
fn only_a_count_may_differ() {
    assert!(same_question("Delete 3 items?", "delete 5 items"));
    for (old, new) in [
        ("Delete 3 items?", "Delete 300 items?"),
        ("Delete invoice 10?", "Delete invoice 11?"),
        ("Delete Bob?", "Delete Cy?"),
    ] {
        assert!(!same_question(old, new), "{new}");
    }
}
