//! Tables in files: the rows of a batch as people save them, and results as CSV. It does no IO.

mod delimited;
mod grid;
mod json_lines;
#[cfg(test)]
mod tests;
mod text;
mod workbook;
mod write;

use std::collections::BTreeMap;

pub use write::{Record, records_of, to_csv};

/// What a file is read for.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    pub columns: Vec<Column>,
    /// An empty cell of a required column is an empty text, and no mistake.
    pub allow_empty: bool,
    /// The sheet of a workbook. Absent: the one that has the columns.
    pub sheet: Option<String>,
    /// Absent: the one that the bytes suggest.
    pub encoding: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub name: String,
    pub required: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sheet {
    pub rows: Vec<Row>,
    /// What was guessed or passed over, for a person to check.
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// As an editor or a spreadsheet shows it.
    pub number: u32,
    /// By the names of the wanted columns. An empty cell of an optional column is left out.
    pub cells: BTreeMap<String, String>,
}

/// The bytes decide what kind of file it is, as names often lie. An error names the row and the fix.
pub fn read(bytes: &[u8], wanted: &Wanted) -> Result<Sheet, String> {
    let sheet = if workbook::is_one(bytes) {
        workbook::read(bytes, wanted)?
    } else {
        let (text, guess) = text::decode(bytes, wanted.encoding.as_deref())?;
        let mut sheet = if json_lines::is_it(&text) {
            json_lines::read(&text, wanted)
        } else {
            delimited::read(&text, wanted)
        }?;
        sheet.remarks.extend(guess);
        sheet
    };
    if sheet.rows.is_empty() {
        return Err("it has no rows. Put one under the header for each run".into());
    }
    Ok(sheet)
}
