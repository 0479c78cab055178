//! Tables and lists of cards as records: which list is meant, which rows, and under which key.

mod address;
mod identity;
mod key;
mod pager;
mod paging;
#[cfg(test)]
mod tests;
mod walk;

pub use address::{are_pages_of_one_list, keeps_filter};
pub use identity::{Lack, choose_list};
pub use key::{choose_key, is_reference, named_cells, version_of};
pub use pager::{choose_pager, pager_target};
pub use paging::Paging;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;
pub use walk::{Walk, key_of};

use crate::syntax::quote;
use crate::typed::Form;
use crate::words::{
    holds_words, is_blank, same_key, says_failure, says_not_loaded, says_working, words,
};

/// The most rows that a step takes unless it says otherwise, and the most that it can.
pub const USUAL_LIMIT: u32 = 1000;
pub const HIGHEST_LIMIT: u32 = 100_000;

/// A row's texts, in the order of its list's columns.
pub type Row = Vec<String>;

/// What a step wants of a list.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Listing {
    /// The column that tells the rows apart.
    pub key: Option<String>,
    pub conditions: Vec<Condition>,
    /// It goes on through further pages: by the step's `destination` if it has one, or by what the list offers.
    pub more: bool,
    pub limit: Option<u32>,
    pub typed: Vec<TypedColumn>,
    /// The only columns that its records have, in this order. Empty for all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub picked: Vec<PickedColumn>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    pub dropped: Vec<String>,
    /// The list as it was learned. Absent if it has never been seen.
    pub shape: Option<Shape>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RowCondition")]
pub struct Condition {
    pub column: String,
    /// It may hold an input.
    pub text: String,
    pub negated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TypedColumn {
    pub column: String,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PickedColumn {
    pub column: String,
    /// What the records call it.
    pub name: Option<String>,
}

impl PickedColumn {
    pub fn key(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.column)
    }
}

/// What tells a list from others.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "ListShape")]
pub struct Shape {
    pub columns: Vec<String>,
    /// Its columns have headers. A card's parts go by their labels, and some may be missing.
    pub headed: bool,
    pub id: String,
    /// The heading of its section, unless that is the page's own.
    pub heading: String,
    /// The tag and class of its cards. Empty for a table.
    pub item: String,
    /// The columns that hold several texts of a card, as its cards differ in how many they have.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub joined: Option<Vec<String>>,
    /// A page with fewer rows than this is the last. 0 if that is not known.
    pub full_page: u32,
    /// Its pager stays on offer at the list's end.
    pub pager_idles: bool,
    /// Its header is a table of its own.
    #[serde(skip_serializing)]
    #[ts(skip)]
    pub is_headed_apart: bool,
}

/// A list as the page shows it now.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct List {
    pub handle: u32,
    pub shape: Shape,
    pub rows: Vec<Row>,
    /// Where each row stands in the whole list. Empty unless the page tells.
    pub places: Vec<i64>,
    /// It is virtual, and has rows that it does not draw until they are scrolled to.
    pub has_rows_above: bool,
    pub has_rows_below: bool,
    /// The texts of rows that are no records: captions, totals and messages.
    pub asides: Vec<String>,
    pub language: String,
}

impl Shape {
    /// A column that a `where` goes by, and that now holds more of each card than it did.
    pub fn newly_joined<'a>(&self, learned: &Self, listing: &'a Listing) -> Option<&'a String> {
        let has = |joined: &[String], column: &str| joined.iter().any(|own| same_key(own, column));
        let (now, before) = (self.joined.as_ref()?, learned.joined.as_ref()?);
        listing
            .conditions
            .iter()
            .map(|condition| &condition.column)
            .find(|column| has(now, column) && !has(before, column))
    }

    pub fn place_of(&self, column: &str) -> Result<usize, String> {
        self.columns
            .iter()
            .position(|own| same_key(own, column))
            .or_else(|| {
                // A header that stands apart from its rows may have been found only since.
                let number = column.strip_prefix("column_")?.parse::<usize>().ok()?;
                number
                    .checked_sub(1)
                    .filter(|at| self.headed && *at < self.columns.len() && self.is_headed_apart)
            })
            .ok_or_else(|| {
                let columns: Vec<_> = self.columns.iter().map(|column| quote(column)).collect();
                format!(
                    "the list has no column {}. It has {}",
                    quote(column),
                    columns.join(", ")
                )
            })
    }
}

impl List {
    /// Its shape without the nameless columns that hold only controls.
    pub fn learned_shape(&self) -> Shape {
        let is_of_use = |(at, column): &(usize, &String)| {
            !identity::is_made_up(column)
                || self.rows.iter().any(|row| !row[*at].is_empty())
                || self
                    .shape
                    .columns
                    .iter()
                    .all(|column| identity::is_made_up(column))
        };
        let columns = self
            .shape
            .columns
            .iter()
            .enumerate()
            .filter(is_of_use)
            .map(|(_, column)| column.clone());
        Shape {
            columns: columns.collect(),
            is_headed_apart: false,
            ..self.shape.clone()
        }
    }
    /// Its rows in the learned columns, so that a column that is added or moved changes no result.
    pub fn rows_in(&self, learned: &Shape) -> Vec<Row> {
        let places: Vec<_> = learned
            .columns
            .iter()
            .map(|column| self.shape.place_of(column).ok())
            .collect();
        let cell = |row: &Row, place: &Option<usize>| {
            place
                .and_then(|at| row.get(at).cloned())
                .unwrap_or_default()
        };
        self.rows
            .iter()
            .map(|row| places.iter().map(|place| cell(row, place)).collect())
            .collect()
    }
}

impl Listing {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(USUAL_LIMIT) as usize
    }

    /// The columns that its author has named.
    pub fn named_columns(&self) -> impl Iterator<Item = &String> {
        let conditions = self.conditions.iter().map(|condition| &condition.column);
        self.key
            .iter()
            .chain(conditions)
            .chain(self.typed.iter().map(|typed| &typed.column))
            .chain(self.picked.iter().map(|picked| &picked.column))
    }

    pub fn wants(&self, shape: &Shape, row: &Row) -> bool {
        self.conditions.iter().all(
            |Condition {
                 column,
                 text,
                 negated,
             }| {
                shape
                    .place_of(column)
                    .is_ok_and(|at| same_key(&row[at], text) != *negated)
            },
        )
    }

    /// An empty cell of a typed column is `null`.
    pub fn record(
        &self,
        shape: &Shape,
        row: &Row,
        language: &str,
    ) -> Result<Map<String, Value>, String> {
        let value = |column: &String, text: &String| match self
            .typed
            .iter()
            .find(|typed| same_key(&typed.column, column))
        {
            None => Ok(text.as_str().into()),
            Some(_) if is_blank(text) => Ok(Value::Null),
            Some(typed) => typed
                .form
                .value_of(text, language)
                .map_err(|problem| format!("under {}, {problem}", quote(column))),
        };
        let all = shape
            .columns
            .iter()
            .filter(|_| self.picked.is_empty())
            .map(|column| (column, column.as_str()));
        all.chain(
            self.picked
                .iter()
                .map(|picked| (&picked.column, picked.key())),
        )
        .filter(|(column, _)| !self.dropped.iter().any(|dropped| same_key(dropped, column)))
        .map(|(column, key)| Ok((key.into(), value(column, &row[shape.place_of(column)?])?)))
        .collect()
    }
}

/// The message that stands in a list in place of its rows, unless it only says that there are none.
pub fn excuse<'a>(rows: &[Row], asides: &'a [String]) -> Option<&'a String> {
    const NONE: [&str; 14] = [
        "no", "none", "nothing", "empty", "0", "kein", "keine", "aucun", "aucune", "nessun",
        "geen", "nenhum", "sin", "total",
    ];
    let is_trouble = |text: &String| says_not_loaded(text) || says_working(text);
    let says_none = |text: &String| {
        !says_failure(text)
            && words(text).iter().any(|word| NONE.contains(&word.as_str()))
            && !holds_words(text, "permission")
            && !holds_words(text, "access")
    };
    asides
        .iter()
        .find(|text| is_trouble(text) || rows.is_empty() && !says_none(text))
}

/// How a list came to show other rows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Turn {
    Click,
    Scroll,
}

/// The rows of `now` that were not among those `before`. Rows may be alike, so this goes by their order.
pub fn added<'a>(before: &[Row], now: &'a [Row], turn: Turn) -> &'a [Row] {
    let most = before.len().min(now.len());
    let overlaps = |length: &usize| before[before.len() - length..] == now[..*length];
    let kept = match turn {
        Turn::Click => Some(before.len()).filter(|length| *length <= most && overlaps(length)),
        // A virtual list drops rows at the top as it adds them below.
        Turn::Scroll => (1..=most).rev().find(overlaps),
    };
    &now[kept.unwrap_or(0)..]
}
