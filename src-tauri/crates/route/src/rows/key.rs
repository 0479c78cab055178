//! The column that names a list's rows.

use std::collections::HashSet;

use super::{Row, Shape};
use crate::words::words;

const REFERENCES: [&str; 10] = [
    "id",
    "no",
    "nr",
    "number",
    "ref",
    "reference",
    "sku",
    "code",
    "email",
    "username",
];

/// The first column of references, or else the first whose texts all differ. A row's place in the list is no key.
pub fn choose_key(shape: &Shape, rows: &[Row]) -> Option<String> {
    let tells_apart = |at: &usize| {
        let mut seen = HashSet::new();
        rows.iter()
            .all(|row| !row[*at].is_empty() && seen.insert(row[*at].to_lowercase()))
    };
    let header = |at: usize| words(&shape.columns[at]);
    let counts_rows = |at: &usize| {
        !rows.is_empty()
            && header(*at) != ["id"]
            && rows
                .iter()
                .zip(1..)
                .all(|(row, number): (_, u32)| row[*at].trim_end_matches('.') == number.to_string())
    };
    let usable: Vec<_> = (0..shape.columns.len())
        .filter(tells_apart)
        .filter(|at| !counts_rows(at))
        .collect();
    let holds_references = |at: &&usize| rows.iter().all(|row| is_reference(&row[**at]));
    let heads_references = |at: &&usize| {
        header(**at)
            .last()
            .is_some_and(|word| REFERENCES.contains(&word.as_str()))
    };
    usable
        .iter()
        .find(heads_references)
        .or(usable.iter().find(holds_references))
        .or(usable.first())
        .map(|at| shape.columns[*at].clone())
}

/// A code such as `INV-12`, `#4711` or a mail address, which no later row will have. A name, a date or an amount may come again.
pub fn is_reference(text: &str) -> bool {
    let is_code = text.contains(|c: char| c.is_ascii_digit())
        && text.starts_with(|c: char| c == '#' || c.is_uppercase());
    let is_number = text.len() >= 5 && text.chars().all(|c| c.is_ascii_digit());
    !text.contains(' ') && (is_code || is_number || text.contains('@'))
}

/// A row's cells, as checks refer to them in a loop of this name.
pub fn named_cells(name: &str, row: &Row) -> impl Iterator<Item = (String, String)> {
    row.iter().zip(1..).flat_map(move |(text, number)| {
        // A card strings several facts together in one line.
        let parts = text.split(" · ").filter(move |part| part != text).zip(1..);
        let parts = parts
            .map(move |(part, place)| (format!("{name}_cell_{number}_{place}"), part.to_owned()));
        parts.chain([(format!("{name}_cell_{number}"), text.clone())])
    })
}

/// Stands for all that a row says, and gives none of it away.
pub fn version_of(row: &Row) -> String {
    format!("\n{:x}", crate::words::digest(row.join("\n").as_bytes()))
}
