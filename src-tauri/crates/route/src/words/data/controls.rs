//! The names of pagers and of menus' buttons.

use crate::words::phrases::Phrases;

pub static NEXT: Phrases = Phrases::new(
    "next next_page the_next_page go_to_next go_to_next_page go_to_the_next_page weiter nächste nächste_seite suivant \
    suivante page_suivante siguiente successiva successivo volgende próxima próximo nästa 次へ 下一页",
);

/// One more word may say what is older.
pub static OLDER: Phrases = Phrases::new("older");

pub static MORE: Phrases = Phrases::new(
    "more view_more see_more mehr_laden mehr_anzeigen voir_plus afficher_plus charger_plus cargar_más ver_más mostrar_más",
);

/// What may follow one of those. "See more offers" leads to another list.
pub static ROWS: Phrases = Phrases::new("results items rows");

/// Any one word may follow these.
pub static LOAD_MORE: Phrases = Phrases::new("load_more show_more");

/// With the names that Material's icon font draws as arrows.
pub const ARROWS: &[&str] = &["›", ">", "→", "chevron_right", "navigate_next"];

pub static MENU: Phrases =
    Phrases::new("more more_actions more_options actions options menu tools ⋯ … ... ⋮ ☰");

/// They follow the name of a button that drops a menu down.
pub const CARETS: [char; 3] = ['▾', '▼', '⌄'];
