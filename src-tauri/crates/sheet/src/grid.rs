//! Finds the table in lines of cells: its header, its rows, and what is wrong with them.

use std::fmt::Debug;

use unicode_normalization::UnicodeNormalization;

use crate::{Column, Row, Sheet, Wanted};

use crate::lines::{Cell, HEADER_WITHIN, Line, Lines, MOST_CELLS, Text};

const MOST_LISTED: usize = 12;
const TOTALS: &[&str] = &[
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "summa",
    "totaal",
];

pub struct Header {
    pub at: usize,
    /// How many wanted columns it names, and how many cells it has. More is better.
    pub fit: (usize, usize),
    /// It names every required column.
    pub is_whole: bool,
}

impl Line {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(|cell| cell.as_ref().map_or("?", |cell| &cell.text))
    }

    fn filled(&self) -> Vec<&str> {
        self.texts().filter(|text| !text.is_empty()).collect()
    }

    fn places_of(&self, column: &Column) -> Vec<usize> {
        let name = key(&column.name);
        self.texts()
            .enumerate()
            .filter(|(_, text)| key(text) == name)
            .map(|(at, _)| at)
            .collect()
    }
}

/// `E-Mail`, `e_mail` and `email` name one column.
pub fn key(name: &str) -> String {
    name.nfkc()
        .flat_map(char::to_lowercase)
        .filter(|c| c.is_alphanumeric())
        .collect()
}

pub fn listed(names: &[impl Debug]) -> String {
    let shown = names
        .iter()
        .take(MOST_LISTED)
        .map(|name| format!("{name:?}").chars().take(60).collect());
    shown.collect::<Vec<String>>().join(", ")
}

pub fn find_header(lines: &[Line], wanted: &Wanted) -> Option<Header> {
    let header = |(at, line): (usize, &Line)| {
        let has = |column: &&Column| !line.places_of(column).is_empty();
        let is_whole = wanted
            .columns
            .iter()
            .all(|column| !column.required || has(&column));
        Header {
            at,
            fit: (
                wanted.columns.iter().filter(has).count(),
                line.filled().len(),
            ),
            is_whole,
        }
    };
    let mut headers = lines
        .iter()
        .take(HEADER_WITHIN)
        .enumerate()
        .map(header)
        .filter(|header| header.fit.0 > 0);
    let first = headers.next()?;
    // A title may happen to name a column. A row of data that does is no header, however wide it is.
    Some(headers.fold(first, |best, next| {
        if next.fit.0 > best.fit.0 || best.fit.1 == 1 && next.fit > best.fit {
            next
        } else {
            best
        }
    }))
}

pub fn too_many_rows(wanted: &Wanted) -> String {
    format!(
        "it has more than the {} rows or {MOST_CELLS} cells that a batch takes. Split it",
        wanted.most_rows
    )
}

pub fn read(
    Lines {
        all: lines,
        hidden,
        remark,
        is_cut,
        ..
    }: &Lines,
    wanted: &Wanted,
) -> Result<Sheet, String> {
    let Some(Header { at, .. }) = find_header(lines, wanted) else {
        let names: Vec<_> = wanted.columns.iter().map(|column| &column.name).collect();
        return Err(match lines.iter().find(|line| !line.filled().is_empty()) {
            Some(first) => format!(
                "no row names the columns {}; row {} has {}. Put a header with those names above the rows",
                listed(&names),
                first.number,
                listed(&first.filled())
            ),
            None => format!(
                "it is empty. It needs a header with {}, and a row for each run",
                listed(&names)
            ),
        });
    };
    let header = &lines[at];
    let places = wanted
        .columns
        .iter()
        .map(|column| place(header, column))
        .collect::<Result<Vec<_>, _>>()?;
    let headings: Vec<_> = header.filled().into_iter().map(key).collect();
    let is_data = |line: &&Line| {
        let filled = line.filled();
        !filled.is_empty() && !filled.into_iter().map(key).eq(headings.iter().cloned())
    };
    let data: Vec<_> = lines[at + 1..].iter().filter(is_data).collect();
    if *is_cut || data.len() > wanted.most_rows {
        return Err(too_many_rows(wanted));
    }
    if let [_, .., last] = data[..]
        && last
            .filled()
            .first()
            .is_some_and(|first| TOTALS.contains(&key(first).as_str()))
    {
        return Err(format!(
            "row {} looks like a total. Delete it, or if it is data, move it up",
            last.number
        ));
    }
    let width = header
        .texts()
        .enumerate()
        .filter(|(_, text)| !text.is_empty())
        .last()
        .map_or(0, |(at, _)| at + 1);
    let row = |line: &&Line| {
        if let Some(stray) = line.texts().skip(width).find(|text| !text.is_empty()) {
            return Err(format!(
                "row {} has {} to the right of the header. Name that column, or put a cell that holds the separator in quotes",
                line.number,
                listed(&[stray])
            ));
        }
        let cell = |at: &Option<usize>| {
            at.map(|at| line.cells.get(at).cloned().unwrap_or(Ok(Text::default())))
        };
        // A note under the table, which would pass for a row if only the first column is wanted.
        if line.is_one_cell && width > 1 {
            return Err(format!(
                "row {} has one cell, and the header has {width}. Complete or delete it",
                line.number
            ));
        }
        let column =
            |(at, heading): (usize, &str)| match places.iter().position(|place| *place == Some(at))
            {
                Some(wanted_at) => Some((wanted.columns[wanted_at].name.clone(), None)),
                None if heading.is_empty() => None,
                None => Some((
                    heading.into(),
                    Some(line.texts().nth(at).unwrap_or_default().into()),
                )),
            };
        Ok(Row {
            layout: header.texts().enumerate().filter_map(column).collect(),
            ..row(line.number, places.iter().map(cell), wanted)?
        })
    };
    let unused = header
        .texts()
        .enumerate()
        .filter(|(at, text)| !text.is_empty() && !places.contains(&Some(*at)));
    let mut remarks = unused_remark(&unused.map(|(_, text)| text).collect::<Vec<_>>());
    let rows_where = |is_so: &dyn Fn(&Line) -> bool| {
        data.iter()
            .filter(|line| is_so(line))
            .map(|line| line.number)
            .collect::<Vec<_>>()
    };
    let is_rounded = |line: &Line| {
        places
            .iter()
            .flatten()
            .any(|at| matches!(line.cells.get(*at), Some(Ok(cell)) if cell.is_rounded))
    };
    for (rows, what) in [
        (
            rows_where(&|line| hidden.contains(&line.number)),
            "Rows that are hidden or filtered out run too",
        ),
        (
            rows_where(&is_rounded),
            "Numbers are taken as the sheet shows them, with fewer decimals than it holds",
        ),
    ] {
        remarks.extend(
            (!rows.is_empty())
                .then(|| format!("{what}: {} of them, such as row {}.", rows.len(), rows[0])),
        );
    }
    remarks.extend(remark.map(String::from));
    Ok(Sheet {
        rows: data.iter().map(row).collect::<Result<_, _>>()?,
        remarks,
    })
}

pub fn unused_remark(names: &[impl Debug]) -> Vec<String> {
    if names.is_empty() {
        Vec::new()
    } else {
        vec![format!("The route has no input for {}.", listed(names))]
    }
}

fn place(header: &Line, column: &Column) -> Result<Option<usize>, String> {
    let (number, name) = (header.number, &column.name);
    match header.places_of(column)[..] {
        [at] => Ok(Some(at)),
        [] if !column.required => Ok(None),
        [] => Err(format!(
            "the header in row {number} has no column {name}, only {}. Rename one, or give {name} as an input for all rows",
            listed(&header.filled())
        )),
        _ => Err(format!(
            "the header in row {number} names {name} twice. Rename or delete one of them"
        )),
    }
}

/// `cells` has one entry for each wanted column: nothing if the file lacks it.
pub fn row(
    number: u32,
    cells: impl Iterator<Item = Option<Cell>>,
    wanted: &Wanted,
) -> Result<Row, String> {
    let mut row = Row {
        number,
        ..Row::default()
    };
    for (Column { name, required }, cell) in wanted.columns.iter().zip(cells) {
        let Text {
            text, is_number, ..
        } = cell
            .transpose()
            .map_err(|problem| format!("row {number}: {name} {problem}"))?
            .unwrap_or_default();
        if text.contains(|c: char| c.is_control() && !"\t\n\r".contains(c)) {
            return Err(format!(
                "row {number}: {name} holds a control character. Type the cell anew"
            ));
        }
        if text.is_empty() && *required && !wanted.allow_empty {
            return Err(format!(
                "row {number} has no {name}. Fill it in, delete the row, or allow empty cells"
            ));
        }
        row.numbers.extend(is_number.then(|| name.clone()));
        if !text.is_empty() || *required {
            // Text that was copied from a page has no-break spaces, which nobody sees or means.
            row.cells
                .insert(name.clone(), text.replace('\u{a0}', " ").nfc().collect());
        }
    }
    if row.cells.values().all(String::is_empty) {
        return Err(format!(
            "row {number} has no value for any input. Fill it in, or delete it"
        ));
    }
    Ok(row)
}
