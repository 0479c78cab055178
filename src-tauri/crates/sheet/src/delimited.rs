//! CSV, with whichever separator makes its header name the wanted columns.

use crate::grid;
use crate::lines::{Cell, Lines, MOST_COLUMNS, formula_error};
use crate::{Sheet, Wanted};

/// Of those that fit equally well, the last is taken.
const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];

/// The header is looked for in so much of a file.
const HEAD_BYTES: usize = 1 << 20;

pub fn separator_of(text: &str, wanted: &Wanted) -> char {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let fit = |separator: &char| {
        let lines = lines(
            &tidy(head, *separator).0,
            *separator,
            &Wanted {
                most_rows: 0,
                ..wanted.clone()
            },
        );
        grid::find_header(&lines.all, wanted).map(|header| header.fit)
    };
    SEPARATORS.into_iter().max_by_key(fit).unwrap_or(',')
}

pub fn read(text: &str, wanted: &Wanted) -> Result<Sheet, String> {
    let separator = separator_of(text, wanted);
    match tidy(text, separator) {
        (text, None) => grid::read(&lines(&text, separator, wanted), wanted),
        (_, Some(row)) => Err(format!(
            "row {row} has a quotation mark that is not closed at the end of its cell. Inside quotes, write it twice"
        )),
    }
}

/// Drops the spaces that people type around a quoted cell. Also gives the first row whose quotes do not pair up,
/// which the parser would pass over by joining rows.
pub fn tidy(text: &str, separator: char) -> (String, Option<usize>) {
    let (mut tidied, mut faulty, mut row) = (String::with_capacity(text.len()), None, 1);
    let mut rest = text;
    while !rest.is_empty() {
        let bare = rest.trim_start_matches(' ');
        if let Some(inner) = bare.strip_prefix('"') {
            let (cell, after) = bare.split_at(closing_quote(inner).map_or(0, |at| at + 2));
            rest = after.trim_start_matches(' ');
            if !rest.is_empty() && !rest.starts_with([separator, '\n']) {
                faulty.get_or_insert(row);
            }
            tidied += cell;
        }
        let (cell, after) =
            rest.split_at(rest.find([separator, '\n']).map_or(rest.len(), |at| at + 1));
        tidied += cell;
        row += usize::from(cell.ends_with('\n'));
        rest = after;
    }
    (tidied, faulty)
}

fn closing_quote(inner: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + inner[from..].find('"')?;
        if !inner[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

/// A row keeps its number however many lines of text its cells have.
pub fn lines(text: &str, separator: char, wanted: &Wanted) -> Lines {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(text.as_bytes());
    let (mut lines, mut record, mut row) = (Lines::new(wanted), csv::StringRecord::new(), 0);
    while !lines.is_cut && reader.read_record(&mut record).unwrap_or(false) {
        // A record's position is in front of the empty lines that come before it.
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        row += text.as_bytes()[start..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count() as u32;
        (0..=MOST_COLUMNS)
            .zip(&record)
            .all(|(column, text)| lines.put((row, column), cell(text)));
        row += 1;
        if let Some(line) = lines.all.last_mut().filter(|line| line.number == row) {
            line.is_one_cell = record.len() == 1;
        }
    }
    lines
}

fn cell(text: &str) -> Cell {
    let text = text.trim();
    // The way to keep a spreadsheet from dropping leading zeros.
    if let Some(kept) = text
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'))
    {
        return Ok(kept.into());
    }
    let is_digits = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
    };
    if text
        .split_once("E+")
        .is_some_and(|(digits, power)| is_digits(digits) && is_digits(power))
    {
        return Err(format!(
            "is {text}, a number that a spreadsheet has cut short. Format the column as text"
        ));
    }
    if [
        "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!",
    ]
    .contains(&text)
    {
        return Err(formula_error(text));
    }
    Ok(text.into())
}
