//! What is asked of a file, and what it gives.

use std::collections::BTreeMap;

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
    pub most_rows: usize,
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

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// As a spreadsheet shows it.
    pub number: u32,
    /// By the names of the wanted columns. An empty cell of an optional column is left out.
    pub cells: BTreeMap<String, String>,
    /// The file's columns in their order: a wanted one by its name and with no text, and any other by its heading.
    pub layout: Vec<(String, Option<String>)>,
    /// The names of the cells that the file has as numbers, and not as texts.
    pub numbers: std::collections::BTreeSet<String>,
}
