//! What an element is and what it belongs to. The page script fills this in; `matching` compares two.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An empty text means that the element has no such thing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Fingerprint {
    pub tag: String,
    /// The ARIA role, or `text` for an element that has none.
    pub role: String,
    /// The accessible name.
    pub name: String,
    /// The visible text. Empty for a field.
    pub text: String,
    /// The words that introduce a value or an unnamed field, such as a card's caption.
    pub label: String,
    pub id: String,
    /// The `name` attribute.
    pub field_name: String,
    pub test_id: String,
    pub classes: Vec<String>,
    pub href: String,
    pub input_type: String,
    pub placeholder: String,
    pub title: String,
    /// The name of the picture in a control that has no words.
    pub icon: String,
    /// What its tooltip or its icon calls a control that has no name.
    pub hint: String,
    /// What a list shows as chosen, which its name may hold too.
    pub choice: String,
    /// It is all that a cell of a table holds.
    pub is_cell: bool,
    /// Its text is data, so it is known as a value is: by its row and its column.
    pub is_data: bool,
    /// Its author named it without its figures.
    pub figures_vary: bool,
    /// What it says and stands among differs from input to input, so only its author's words find it.
    pub goes_by_query: bool,
    /// It lies in a menu or a list of choices.
    pub in_popup: bool,
    /// The rows, cards and list items around it, innermost first.
    pub records: Vec<Record>,
    /// The texts of the box around it, where that has none like it beside it and may be a list's only row.
    pub lone_row: Vec<String>,
    /// Those texts hold an input, so they are the row's key whatever they look like.
    pub lone_row_exact: bool,
    /// The header of its column.
    pub column: String,
    /// The headings above it, nearest first.
    pub sections: Vec<Heading>,
    /// The dialog that it is in: its title, or else its first words.
    pub dialog: String,
    /// `navigation`, `banner`, `main`, `contentinfo` or `complementary`.
    pub landmark: String,
    /// The titles or addresses of the frames around it, outermost first.
    pub frames: Vec<String>,
    /// The text that stands around it.
    pub nearby: String,
    /// The names of the nearest other controls. What stood beside it is not it.
    pub peers: Vec<String>,
    /// Its absolute XPath.
    pub path: String,
    /// Its XPath from the nearest id.
    pub id_path: String,
    pub bounds: Rect,
    /// How many other visible elements have its role and name.
    pub twins: u32,
    /// Others on the page have the same wording around another number, which makes the number a key.
    pub numbered: bool,
    /// Its name holds an input, so nothing but that name will do.
    pub exact: bool,
    /// The page's `lang`.
    pub language: String,
    /// It lies in a closed shadow root, which a page script cannot enter unaided.
    pub closed_root: bool,
}

/// One of several like things: a row, a card, a list item.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "OwnerRecord")]
pub struct Record {
    /// Its pieces of text, without the element's own.
    pub cells: Vec<Cell>,
    /// How many like it stand beside it.
    pub siblings: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Cell {
    pub text: String,
    /// The header of the cell's column, or else its class.
    pub slot: String,
    /// How many of the record's siblings have the same text.
    pub shared: u32,
    /// It is a row header, a heading or a link, as the name of a record usually is.
    pub prominent: bool,
    /// It is the wording of a button, which says what can be done and not to whom.
    pub action: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Heading {
    pub text: String,
    /// 1 is the page's own heading. A legend or a region's name counts as 6.
    pub level: u8,
}

/// A box in CSS pixels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}
