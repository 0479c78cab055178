//! Which of a page's lists is the one that was learned.

use super::{Listing, Shape};
use crate::syntax::quote;
use crate::words::{compare, is_generated};

#[derive(Debug, PartialEq)]
pub enum Lack {
    /// Nothing on the page is like it, as when a site leaves an empty list out.
    Nothing,
    Doubt(String),
}

/// The place of the list in `lists`.
pub fn choose_list(learned: &Shape, listing: &Listing, lists: &[Shape]) -> Result<usize, Lack> {
    let same_id = |shape: &Shape| {
        !learned.id.is_empty() && !is_generated(&learned.id) && shape.id == learned.id
    };
    let same_section = |shape: &Shape| {
        learned.heading == shape.heading
            || compare(&learned.heading, &shape.heading, false).means_the_same()
    };
    let missing = |shape: &Shape| -> Vec<_> {
        learned
            .columns
            .iter()
            .filter(|column| shape.place_of(column).is_err())
            .collect()
    };
    let shares_a_name = |shape: &Shape| {
        learned
            .columns
            .iter()
            .any(|column| !is_made_up(column) && shape.place_of(column).is_ok())
    };
    let has_its_columns = |shape: &Shape| {
        let allowed = if learned.headed {
            0
        } else {
            learned.columns.len() / 2
        };
        // Where only their order names the columns, one more would shift them all.
        let is_built_alike = shape.item == learned.item
            && (!learned.headed || shape.columns.len() == learned.columns.len());
        missing(shape).len() <= allowed
            && (shares_a_name(shape) || is_built_alike)
            && listing
                .named_columns()
                .all(|column| shape.place_of(column).is_ok())
    };
    // An id may have been handed on to the list of another section.
    let is_in_its_place = |shape: &Shape| {
        same_section(shape)
            || same_id(shape) && (learned.heading.is_empty() || shape.heading.is_empty())
    };
    let mut fitting: Vec<_> = (0..lists.len())
        .filter(|at| has_its_columns(&lists[*at]) && is_in_its_place(&lists[*at]))
        .collect();
    if fitting.iter().any(|at| same_id(&lists[*at])) {
        fitting.retain(|at| same_id(&lists[*at]));
    }
    let is_akin = |shape: &&Shape| {
        same_id(shape) || shares_a_name(shape) || same_section(shape) && shape.item == learned.item
    };
    let nearest = lists
        .iter()
        .filter(is_akin)
        .min_by_key(|shape| missing(shape).len());
    match (fitting.as_slice(), nearest) {
        ([one], _) => Ok(*one),
        ([], None) => Err(Lack::Nothing),
        ([], Some(shape)) => Err(Lack::Doubt(match missing(shape).first() {
            Some(column) if !has_its_columns(shape) => {
                format!("the nearest list lacks the column {}", quote(column))
            }
            _ if !has_its_columns(shape) => "the nearest list has other columns".into(),
            _ => {
                format!(
                    "the nearest list stands under {}, and not {}",
                    quote(&shape.heading),
                    quote(&learned.heading)
                )
            }
        })),
        (several, _) => Err(Lack::Doubt(format!("{} lists are like it", several.len()))),
    }
}

/// The page gave that column no name.
pub(super) fn is_made_up(column: &str) -> bool {
    ["column", "text", "link", "title"]
        .contains(&column.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit()))
}
