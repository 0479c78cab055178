//! One sheet of a workbook.

use crate::lines::Lines;
use crate::table::Wanted;

pub const DAMAGED: &str =
    "it is damaged, has a password, or is no workbook. Save it again as xlsx or CSV";

pub struct Tab {
    pub name: String,
    /// Absent for one that is hidden, is a chart, or is not the one that was named.
    pub lines: Option<Lines>,
}

impl Tab {
    pub fn new(name: String, is_shown: bool, wanted: &Wanted) -> Self {
        let is_meant = wanted.sheet.as_ref().map_or(is_shown, |named| {
            named.to_lowercase() == name.to_lowercase()
        });
        Self {
            name,
            lines: is_meant.then(|| Lines::new(wanted)),
        }
    }
}
