//! What an earlier batch of the same file means for this one. Rows are known by their inputs, not by their place.

use std::collections::{BTreeMap, VecDeque};

use waymark_api::{BatchRow, BatchState, BatchSummary, EarlierRows, Inputs};

#[derive(Debug, PartialEq)]
pub enum Decision {
    Anew,
    Resume,
    /// The rows at stake may be the old ones of a corrected file, or new ones that look the same, as rent does.
    Ask,
}

/// `at_stake` counts the rows that were sent before.
pub fn weigh(
    newest: &BatchSummary,
    is_same: bool,
    at_stake: usize,
    asked: EarlierRows,
    changes_data: bool,
) -> Decision {
    match asked {
        _ if newest.dry_run => Decision::Anew,
        EarlierRows::Repeat => Decision::Anew,
        EarlierRows::Keep => Decision::Resume,
        // Whoever looks things up again wants today's answers.
        EarlierRows::Ask if !changes_data && newest.state == BatchState::Done => Decision::Anew,
        EarlierRows::Ask if is_same => Decision::Resume,
        EarlierRows::Ask if at_stake == 0 || !changes_data => Decision::Anew,
        EarlierRows::Ask => Decision::Ask,
    }
}

/// Each row as the newest batch that had it left it.
pub fn last_known<'a>(newest_first: impl Iterator<Item = &'a [BatchRow]>) -> Vec<BatchRow> {
    let mut known = Vec::new();
    for rows in newest_first {
        let is_new: Vec<_> = partners(&known, rows).iter().map(Option::is_none).collect();
        known.extend(
            rows.iter()
                .zip(is_new)
                .filter(|(_, is_new)| *is_new)
                .map(|(row, _)| row.clone()),
        );
    }
    known
}

/// In any order.
pub fn are_same(old: &[BatchRow], new: &[BatchRow]) -> bool {
    let is_unchanged = |(old, new): (Option<&BatchRow>, &BatchRow)| {
        old.is_some_and(|old| old.inputs == new.inputs)
    };
    old.len() == new.len() && partners(old, new).into_iter().zip(new).all(is_unchanged)
}

/// How many of the new rows have an old one that `counts`.
pub fn overlap(old: &[BatchRow], new: &[BatchRow], counts: impl Fn(&BatchRow) -> bool) -> usize {
    partners(old, new)
        .into_iter()
        .flatten()
        .filter(|row| counts(row))
        .count()
}

pub fn carry_over(old: &[BatchRow], new: &mut [BatchRow]) {
    for (partner, row) in partners(old, new).into_iter().zip(new) {
        if let Some(partner) = partner {
            *row = BatchRow {
                row: row.row,
                columns: std::mem::take(&mut row.columns),
                inputs: std::mem::take(&mut row.inputs),
                ..partner.clone()
            };
        }
    }
}

/// For each new row the old one with its inputs, or else with inputs that a spreadsheet would take for the same.
/// Of rows that are alike, the first goes with the first.
fn partners<'a>(old: &'a [BatchRow], new: &[BatchRow]) -> Vec<Option<&'a BatchRow>> {
    let (mut partners, mut unpaired) = (vec![None; new.len()], Vec::from_iter(old));
    for key in [Inputs::clone, as_in_a_spreadsheet] {
        let mut by_key: BTreeMap<Inputs, VecDeque<&BatchRow>> = BTreeMap::new();
        unpaired
            .into_iter()
            .for_each(|row| by_key.entry(key(&row.inputs)).or_default().push_back(row));
        for (partner, row) in partners
            .iter_mut()
            .zip(new)
            .filter(|(partner, _)| partner.is_none())
        {
            *partner = by_key
                .get_mut(&key(&row.inputs))
                .and_then(VecDeque::pop_front);
        }
        unpaired = by_key.into_values().flatten().collect();
    }
    partners
}

/// It saves `10.50` as `10.5`, and `007` as `7`.
fn as_in_a_spreadsheet(inputs: &Inputs) -> Inputs {
    let is_short = |text: &&String| text.len() <= 16 && !text.contains(char::is_alphabetic);
    let saved = |text: &String| {
        let number = Some(text)
            .filter(is_short)
            .and_then(|text| text.replace(',', ".").parse::<f64>().ok());
        number.map_or_else(|| text.clone(), |number| number.to_string())
    };
    inputs
        .iter()
        .map(|(name, text)| (name.clone(), saved(text)))
        .collect()
}

#[cfg(test)]
mod tests {
    use waymark_api::RowState;

    use super::*;

    /// A capital is a row that is done.
    fn rows(letters: &str) -> Vec<BatchRow> {
        let row = |(row, letter): (u32, char)| BatchRow {
            bad_data: None,
            columns: Vec::new(),
            row,
            inputs: Inputs::from([("name".into(), letter.to_lowercase().collect())]),
            state: if letter.is_uppercase() {
                RowState::Done
            } else {
                RowState::Pending
            },
            cause: None,
            run: None,
            values: Default::default(),
        };
        (1..).zip(letters.chars()).map(row).collect()
    }

    #[test]
    fn a_row_that_a_spreadsheet_has_respelled_is_recognised_as_changed() {
        let of = |texts: &[&str]| -> Vec<_> {
            let row = |text: &&str| BatchRow {
                inputs: Inputs::from([("sum".into(), text.to_string())]),
                ..rows("A").remove(0)
            };
            texts.iter().map(row).collect()
        };
        let (old, new) = (of(&["10.50", "007"]), of(&["7", "10.5", "007"]));
        let paired: Vec<_> = partners(&old, &new).iter().map(Option::is_some).collect();
        assert_eq!(paired, [false, true, true]);
        assert!(!are_same(&old, &new[1..]));
    }

    #[test]
    fn rows_keep_their_state_wherever_they_move_and_twins_count_twice() {
        let mut new = rows("xbaac");
        carry_over(&rows("ABac"), &mut new);
        assert_eq!(new, rows("xBAac"));
        let mut new = rows("abc");
        carry_over(
            &last_known([&rows("aB")[..], &rows("AbC")].into_iter()),
            &mut new,
        );
        assert_eq!(new, rows("aBC"));
        assert!(are_same(&rows("Aab"), &rows("baa")) && !are_same(&rows("Aab"), &rows("abb")));
    }
}
