//! Adds records under the header of a CSV or xlsx file, and leaves the rest of it as it is.

use std::collections::BTreeMap;

use encoding_rs::Encoding;
use serde_json::Value;

use crate::grid::{self, key};
use crate::lines::{Line, Lines};
use crate::write::{Record, cell, inert};
use crate::{Column, Wanted, delimited, workbook};

/// As many as a sheet of Excel has.
const MOST_ROWS: usize = 1_048_576;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Csv,
    Xlsx,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Addition {
    /// The file gets a column for each of their names that it lacks.
    pub records: Vec<Record>,
    /// For the columns that the file has, and the records do not.
    pub spare: Record,
}

/// Where the records go in one file.
struct Layout {
    /// The row of the header, from 1.
    header_row: u32,
    /// How many columns it had.
    width: usize,
    headings: Vec<String>,
    rows: Vec<Vec<Value>>,
}

/// Returns the whole file. `bytes` is empty for one that is not there yet.
pub fn append(bytes: &[u8], format: Format, additions: &[Addition]) -> Result<Vec<u8>, String> {
    let mut columns: Vec<Column> = Vec::new();
    for name in additions
        .iter()
        .flat_map(|addition| &addition.records)
        .flat_map(Record::keys)
    {
        if columns.iter().all(|known| known.name != *name) {
            columns.push(Column {
                name: name.clone(),
                required: true,
            });
        }
    }
    let wanted = Wanted {
        columns,
        most_rows: MOST_ROWS,
        ..Wanted::default()
    };
    match format {
        Format::Csv if workbook::is_one(bytes) => {
            Err("it is a workbook with the name of a CSV file. Rename it".into())
        }
        Format::Csv => to_csv(bytes, &wanted, additions),
        Format::Xlsx => to_xlsx(bytes, &wanted, additions),
    }
}

fn lay_out(lines: &Lines, wanted: &Wanted, additions: &[Addition]) -> Result<Layout, String> {
    let header = grid::find_header(&lines.all, wanted).map(|header| &lines.all[header.at]);
    if header.is_none() && !lines.all.is_empty() {
        let names: Vec<_> = wanted.columns.iter().map(|column| &column.name).collect();
        return Err(format!(
            "no row of it names any of the columns {}. Give it such a header, or name a new file",
            grid::listed(&names)
        ));
    }
    let mut headings: Vec<String> = header
        .iter()
        .flat_map(|line| line.texts())
        .map(String::from)
        .collect();
    // A column with no heading may hold someone's notes.
    headings.resize(
        lines
            .all
            .iter()
            .map(|line| line.cells.len())
            .max()
            .unwrap_or_default()
            .max(headings.len()),
        String::new(),
    );
    let (width, mut places) = (headings.len(), BTreeMap::new());
    for Column { name, .. } in &wanted.columns {
        let is_free = |at: &usize| !places.values().any(|taken| taken == at);
        let fitting: Vec<_> = (0..headings.len())
            .filter(is_free)
            .filter(|at| key(&headings[*at]) == key(name) && !headings[*at].is_empty())
            .collect();
        let at = fitting
            .iter()
            .find(|at| headings[**at] == *name)
            .or(fitting.first())
            .copied()
            .unwrap_or_else(|| {
                headings.push(name.clone());
                headings.len() - 1
            });
        places.insert(name, at);
    }
    let row = |record: &Record, spare: &Record| {
        let of_spare = |heading: &String| {
            spare
                .iter()
                .find(|(name, _)| key(name) == key(heading))
                .map_or(Value::Null, |(_, value)| value.clone())
        };
        let mut row: Vec<_> = headings.iter().map(of_spare).collect();
        record
            .iter()
            .for_each(|(name, value)| row[places[name]] = value.clone());
        row
    };
    let rows = additions
        .iter()
        .flat_map(|Addition { records, spare }| records.iter().map(|record| row(record, spare)))
        .collect();
    Ok(Layout {
        header_row: header.map_or(1, |line| line.number),
        width,
        headings,
        rows,
    })
}

fn to_xlsx(bytes: &[u8], wanted: &Wanted, additions: &[Addition]) -> Result<Vec<u8>, String> {
    let damaged =
        || "it is damaged, has a password, or is no xlsx file. Save it again as xlsx".to_owned();
    let new = bytes.is_empty().then(workbook::empty_workbook).flatten();
    let bytes = new.as_deref().unwrap_or(bytes);
    let (sheet, lines) = workbook::meant_sheet(bytes, wanted)?;
    let Layout {
        header_row,
        width,
        headings,
        rows,
    } = lay_out(&lines, wanted, additions)?;
    // Formulas may have been filled down beside the rows that are to come.
    let written: Vec<_> = (0..headings.len())
        .filter(|at| rows.iter().any(|row| !row[*at].is_null()))
        .collect();
    let is_taken = |line: &&Line| {
        written.iter().any(|at| {
            line.cells
                .get(*at)
                .is_some_and(|cell| *cell != Ok(Default::default()))
        })
    };
    let has_own = |line: &&Line| {
        is_taken(line)
            || line
                .cells
                .iter()
                .flatten()
                .any(|cell| !cell.text.is_empty() && !cell.is_number)
    };
    let last = lines
        .all
        .iter()
        .rfind(has_own)
        .map_or(0, |line| line.number)
        .max(header_row);
    if lines.is_cut || last as usize + rows.len() > MOST_ROWS {
        return Err("it is full. Name a new file".into());
    }
    let cells = |row: Vec<Value>, from: usize| {
        (0..)
            .zip(row)
            .skip(from)
            .filter(|(_, value)| !value.is_null())
            .collect()
    };
    let header = (
        header_row,
        cells(headings.into_iter().map(Value::from).collect(), width),
    );
    let rows = (last + 1..).zip(rows.into_iter().map(|row| cells(row, 0)));
    workbook::add_rows(bytes, &sheet, [header].into_iter().chain(rows).collect())
        .ok_or_else(damaged)
}

fn to_csv(bytes: &[u8], wanted: &Wanted, additions: &[Addition]) -> Result<Vec<u8>, String> {
    // Excel needs the mark to take a new file for UTF-8.
    let bytes = if bytes.is_empty() {
        "\u{feff}".as_bytes()
    } else {
        bytes
    };
    let encoding = crate::text::encoding_of(bytes)?;
    let mut text = encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or("it is not text. Save it as UTF-8")?
        .into_owned();
    let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let separator = delimited::separator_of(&plain, wanted);
    if let (_, Some(row)) = delimited::tidy(&plain, separator) {
        return Err(format!(
            "row {row} has a quotation mark that is not closed. Correct it"
        ));
    }
    let lines = delimited::lines(&plain, separator, wanted);
    let Layout {
        header_row,
        width,
        headings,
        rows,
    } = lay_out(&lines, wanted, additions)?;
    let line = |cells: Vec<String>| {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator as u8)
            .from_writer(Vec::new());
        // Writing one row to memory cannot fail.
        let _ = writer.write_record(cells);
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default())
            .trim_end_matches('\n')
            .to_owned()
    };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if headings.len() > width {
        let mut is_quoted = false;
        let mut ends = text.char_indices().filter(|(_, c)| {
            is_quoted ^= *c == '"';
            *c == '\n' && !is_quoted
        });
        let end = ends
            .nth(header_row as usize - 1)
            .map_or(text.len(), |(at, _)| at);
        let had = lines
            .all
            .iter()
            .find(|line| line.number == header_row)
            .map_or(0, |line| line.cells.len());
        let at = text[..end].trim_end_matches(['\r', separator]).len();
        let new = line(
            headings[had..]
                .iter()
                .map(|heading| inert(heading))
                .collect(),
        );
        text.replace_range(
            at..text[..end].trim_end_matches('\r').len(),
            &if had > 0 {
                format!("{separator}{new}")
            } else {
                new
            },
        );
    }
    if !text.ends_with('\n') {
        text += line_end;
    }
    let mark = decimal_mark(&lines, separator);
    let written = |value: &Value| match value {
        Value::Number(number) => number.to_string().replace('.', mark),
        other => cell(Some(other)),
    };
    for row in rows {
        text += &(line(row.iter().map(written).collect()) + line_end);
    }
    encoded(&text, encoding)
}

/// That of most of the file's numbers. Where it has none, semicolons go with the comma.
fn decimal_mark(lines: &Lines, separator: char) -> &'static str {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    let count = |mark: char| {
        let parts = lines
            .all
            .iter()
            .flat_map(Line::texts)
            .filter_map(|text| text.trim_start_matches('-').split_once(mark));
        // Three digits may be thousands.
        parts
            .filter(|(whole, part)| {
                is_digits(&whole.replace(['.', ','], "")) && is_digits(part) && part.len() < 3
            })
            .count()
    };
    if (count(','), separator == ';') > (count('.'), false) {
        ","
    } else {
        "."
    }
}

fn encoded(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, String> {
    // The library reads UTF-16 and does not write it.
    let wide = |bytes: fn(u16) -> [u8; 2]| Ok(text.encode_utf16().flat_map(bytes).collect());
    match (encoding.name(), encoding.encode(text)) {
        ("UTF-16LE", _) => wide(u16::to_le_bytes),
        ("UTF-16BE", _) => wide(u16::to_be_bytes),
        (name, (_, _, true)) => Err(format!(
            "its encoding, {name}, lacks a letter of the new rows. Save it as UTF-8"
        )),
        (_, (bytes, ..)) => Ok(bytes.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addition(json: &str) -> [Addition; 1] {
        let spare = Record::from_iter([("month".into(), "May".into())]);
        [Addition {
            records: serde_json::from_str(json).unwrap(),
            spare,
        }]
    }

    fn read(bytes: &[u8], names: &[&str]) -> Vec<String> {
        let columns = names
            .iter()
            .map(|name| Column {
                name: name.to_string(),
                required: true,
            })
            .collect();
        let crate::Sheet { rows, .. } = crate::read(
            bytes,
            &Wanted {
                columns,
                allow_empty: true,
                most_rows: 100,
                ..Wanted::default()
            },
        )
        .unwrap();
        rows.iter()
            .map(|row| {
                names
                    .iter()
                    .map(|name| row.cells[*name].as_str())
                    .collect::<Vec<_>>()
                    .join("|")
            })
            .collect()
    }

    #[test]
    fn rows_go_under_the_header_that_a_csv_has() {
        let new = addition(r#"[{"sum": 5, "name": "=Åsa; B"}]"#);
        for (before, after) in [
            ("", "\u{feff}sum,name\n5,'=Åsa; B\n"),
            (
                "Bills\r\nName;Note;SUM;Month\r\nBo;\"a\nb\";1;",
                "Bills\r\nName;Note;SUM;Month\r\nBo;\"a\nb\";1;\r\n\"'=Åsa; B\";;5;May\r\n",
            ),
            (
                "name,x\nBo,1,note\n",
                "name,x,,sum\nBo,1,note\n'=Åsa; B,,,5\n",
            ),
        ] {
            assert_eq!(
                String::from_utf8(append(before.as_bytes(), Format::Csv, &new).unwrap()).unwrap(),
                after
            );
        }
        assert!(
            append(b"a,b\n1,2\n", Format::Csv, &new)
                .unwrap_err()
                .contains("no row of it names")
        );
        let old = append(b"name,sum\nJ\xf6rg M\xfcller,1\n", Format::Csv, &new).unwrap();
        assert!(old.ends_with(b"'=\xc5sa; B,5\n"));
    }

    #[test]
    fn a_number_gets_the_decimal_mark_of_its_file() {
        for (before, added) in [
            ("sum;x\n12,50;\n", "1,125;\n"),
            ("sum;x\n12.50;\n", "1.125;\n"),
            ("sum;x\n", "1,125;\n"),
            ("sum,x\n", "1.125,\n"),
        ] {
            let after = append(
                before.as_bytes(),
                Format::Csv,
                &addition(r#"[{"sum": 1.125}]"#),
            )
            .unwrap();
            assert_eq!(
                String::from_utf8(after).unwrap(),
                format!("{before}{added}")
            );
        }
    }

    #[test]
    fn a_workbook_keeps_its_rows_and_gains_columns() {
        let first = append(
            b"",
            Format::Xlsx,
            &addition(r#"[{"name": "=1+1", "zip": "007"}]"#),
        )
        .unwrap();
        let second = append(
            &first,
            Format::Xlsx,
            &addition(r#"[{"sum": 2.5, "Name": "<b> & c"}]"#),
        )
        .unwrap();
        assert_eq!(
            read(&second, &["name", "zip", "sum"]),
            ["=1+1|007|", "<b> & c||2.5"]
        );
    }
}
