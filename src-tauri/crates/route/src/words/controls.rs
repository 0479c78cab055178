//! What a control's name says that it leads to.

use super::data::controls::*;
use super::figures::wording;

/// "Next 20" and "Older posts", but not "Next step".
pub fn says_next(name: &str) -> bool {
    let name = wording(name).join(" ");
    NEXT.include(&name) || OLDER.after(&name).is_some_and(|rest| rest.len() <= 1)
}

/// "Show 20 more results".
pub fn says_more(name: &str) -> bool {
    let name = wording(name).join(" ");
    MORE.after(&name)
        .is_some_and(|rest| rest.iter().all(|word| ROWS.include(word)))
        || LOAD_MORE.after(&name).is_some_and(|rest| rest.len() <= 1)
}

pub fn is_forward_arrow(name: &str) -> bool {
    ARROWS.contains(&name)
}

/// Whether a button is named as one that opens a menu is.
pub fn says_menu(name: &str) -> bool {
    MENU.include(name) || name.ends_with(CARETS)
}

#[test]
fn a_menu_is_named_by_a_word_or_a_sign() {
    for (name, expected) in [
        ("More options", true),
        ("⋮", true),
        ("...", true),
        ("File ▾", true),
        ("Menu of the day", false),
        ("", false),
    ] {
        assert_eq!(says_menu(name), expected, "{name}");
    }
}
