//! Which row a loop does next. It goes by its rows' keys, so rows may come, go and move meanwhile.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Listing, Row, Shape, is_reference, version_of};
use crate::Cause;

pub fn key_of(text: &str) -> String {
    text.to_lowercase()
}

#[derive(Debug, Default)]
pub struct Walk {
    /// The keys and versions of the rows that earlier runs have done, or may have.
    pub earlier: HashSet<String>,
    /// Its steps change data, so a row that it has done may look different afterwards.
    pub writes: bool,
    /// By key: the row as it was, and the address of its page.
    done: HashMap<String, (Row, String)>,
    /// The keys of earlier runs' rows that now say something else, and so may be new rows.
    pub changed: BTreeSet<String>,
}

impl Walk {
    pub fn rows_done(&self) -> usize {
        self.done.len()
    }

    pub fn finish(&mut self, key: &str, row: Row, address: String) {
        self.done.insert(key_of(key), (row, address));
    }

    /// The first row that is still to do. `key` is the place of the key's column, and `stored` gives a key as
    /// it is kept on disk. A row whose key does not name it alone cannot be done safely.
    pub fn pick<'a>(
        &mut self,
        (listing, shape, key): (&Listing, &Shape, usize),
        rows: &'a [Row],
        address: &str,
        stored: impl Fn(&str) -> String,
    ) -> Result<Option<&'a Row>, Cause> {
        let mut counts = HashMap::new();
        rows.iter()
            .for_each(|row| *counts.entry(key_of(&row[key])).or_insert(0) += 1);
        for row in rows.iter().filter(|row| listing.wants(shape, row)) {
            let (text, own) = (&row[key], key_of(&row[key]));
            let is_shared = match self.done.get(&own) {
                Some((was, page)) => !self.writes && was != row && page != address,
                None => counts[&own] > 1,
            };
            if is_shared || own.is_empty() {
                return Err(Cause::NoKey {
                    key: text.clone(),
                    column: shape.columns[key].clone(),
                });
            }
            if self.earlier.contains(&key_of(&stored(text))) {
                self.changed.extend(
                    (!is_reference(text) && !self.earlier.contains(&version_of(row)))
                        .then(|| text.clone()),
                );
            } else if !self.done.contains_key(&own) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}
