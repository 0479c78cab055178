//! The cells of a file, up to the most that a batch takes.

use std::collections::BTreeSet;

use crate::table::Wanted;

/// How many lines of titles and notes may stand above the header.
pub const HEADER_WITHIN: usize = 50;
pub const MOST_CELLS: usize = 2_000_000;
pub const MOST_COLUMNS: u32 = 16_384;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text {
    pub text: String,
    /// The file has it as a number, so its point is a decimal one.
    pub is_number: bool,
    /// The sheet holds more decimals than it shows.
    pub is_rounded: bool,
}

/// The text, or why the cell cannot be trusted. That matters only if its column is wanted.
pub type Cell = Result<Text, String>;

pub struct Line {
    pub number: u32,
    pub cells: Vec<Cell>,
    /// It is a line of text with no separator in it.
    pub is_one_cell: bool,
}

/// The lines that hold something.
pub struct Lines {
    pub all: Vec<Line>,
    /// The numbers of the rows that are hidden or filtered out.
    pub hidden: BTreeSet<u32>,
    pub remark: Option<&'static str>,
    /// There was more than a batch takes, and the rest has not been read.
    pub is_cut: bool,
    most_lines: usize,
    cells: usize,
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

impl Text {
    pub fn number(text: String) -> Self {
        Self {
            text,
            is_number: true,
            is_rounded: false,
        }
    }
}

pub fn formula_error(error: &str) -> String {
    format!("holds the error {error}. Correct its formula")
}

impl Lines {
    pub fn new(wanted: &Wanted) -> Self {
        Self {
            all: Vec::new(),
            hidden: BTreeSet::new(),
            remark: None,
            is_cut: false,
            most_lines: wanted.most_rows + HEADER_WITHIN,
            cells: 0,
        }
    }

    /// Rows and columns count from 0. False once there is no room for more.
    pub fn put(&mut self, (row, column): (u32, u32), cell: Cell) -> bool {
        if self.is_cut || cell.as_ref().is_ok_and(|cell| cell.text.is_empty()) {
            return !self.is_cut;
        }
        let (number, column) = (row.saturating_add(1), column.min(MOST_COLUMNS) as usize);
        let at = self
            .all
            .binary_search_by_key(&number, |line| line.number)
            .unwrap_or_else(|at| {
                self.all.insert(
                    at,
                    Line {
                        number,
                        cells: Vec::new(),
                        is_one_cell: false,
                    },
                );
                at
            });
        let cells = &mut self.all[at].cells;
        self.cells += (column + 1).saturating_sub(cells.len());
        cells.resize(cells.len().max(column + 1), Ok(Text::default()));
        cells[column] = cell;
        self.is_cut = self.all.len() > self.most_lines || self.cells > MOST_CELLS;
        !self.is_cut
    }
}
