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
    old.len() == new.len() && overlap(old, new, |_| true) == new.len()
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
                ..partner.clone()
            };
        }
    }
}

/// For each new row the old one with its inputs. Of rows that are alike, the first goes with the first.
fn partners<'a>(old: &'a [BatchRow], new: &[BatchRow]) -> Vec<Option<&'a BatchRow>> {
    let mut unpaired: BTreeMap<&Inputs, VecDeque<&BatchRow>> = BTreeMap::new();
    old.iter()
        .for_each(|row| unpaired.entry(&row.inputs).or_default().push_back(row));
    new.iter()
        .map(|row| unpaired.get_mut(&row.inputs)?.pop_front())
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
