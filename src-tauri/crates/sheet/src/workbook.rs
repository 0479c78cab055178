//! Excel and OpenDocument workbooks.

use std::io::Cursor;

use calamine::{
    Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, open_workbook_auto_from_rs,
};

use crate::grid::{self, Cell, Line};
use crate::{Sheet, Wanted};

/// A spreadsheet keeps no more digits of a number.
const DIGITS: usize = 15;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub fn read(bytes: &[u8], wanted: &Wanted) -> Result<Sheet, String> {
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(
        |_| "it is damaged, has a password, or is no workbook. Save it again as xlsx or CSV",
    )?;
    let is_meant = |sheet: &&calamine::Sheet| match &wanted.sheet {
        Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
        None => sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet,
    };
    let names: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(is_meant)
        .map(|sheet| sheet.name.clone())
        .collect();
    let mut sheets = Vec::new();
    for name in names {
        let lines = lines(&mut workbook, &name)?;
        sheets.push((grid::find_header(&lines, wanted), name, lines));
    }
    let fitting = sheets
        .iter()
        .filter(|(header, ..)| header.as_ref().is_some_and(|header| header.is_whole));
    if let several @ [_, _, ..] = &fitting.map(|(_, name, _)| name).collect::<Vec<_>>()[..] {
        return Err(format!(
            "the sheets {} all have the columns. Name the sheet",
            grid::listed(several)
        ));
    }
    let best = sheets
        .iter()
        .rev()
        .max_by_key(|(header, ..)| header.as_ref().map(|found| (found.is_whole, found.fit)));
    match best {
        Some((_, _, lines)) => grid::read(lines, wanted),
        None => Err(format!(
            "it has no such sheet, only {}",
            grid::listed(&workbook.sheet_names())
        )),
    }
}

fn lines(workbook: &mut Workbook, name: &str) -> Result<Vec<Line>, String> {
    let range = workbook.worksheet_range(name).map_err(|error| {
        format!("the sheet {name:?} cannot be read ({error}). Save it again as xlsx or CSV")
    })?;
    let styles = if let Sheets::Xlsx(workbook) = workbook {
        workbook.worksheet_style(name).ok()
    } else {
        None
    };
    let format = |at| {
        Some(
            styles
                .as_ref()?
                .get(at)?
                .number_format
                .as_ref()?
                .format_code
                .as_str(),
        )
    };
    let (top, left) = range.start().unwrap_or_default();
    let line = |(row, cells): (u32, &[Data])| Line {
        number: row + 1,
        cells: (left..)
            .zip(cells)
            .map(|(column, data)| cell(data, format((row, column)).unwrap_or_default()))
            .collect(),
    };
    Ok((top..).zip(range.rows()).map(line).collect())
}

fn cell(data: &Data, format: &str) -> Cell {
    match data {
        Data::Int(whole) => number(*whole as f64, format),
        Data::Float(value) => number(*value, format),
        Data::Bool(on) => Ok(if *on { "TRUE" } else { "FALSE" }.into()),
        Data::DateTime(moment) => Ok(date_or_time(moment)),
        Data::DateTimeIso(text) => Ok(text.trim_end_matches("T00:00:00").replace('T', " ")),
        Data::String(text) | Data::DurationIso(text) => Ok(text.trim().replace("\r\n", "\n")),
        Data::Error(error) => Err(grid::formula_error(&error.to_string())),
        Data::Empty => Ok(String::new()),
    }
}

/// With the zeros that its format shows in front and behind, and never rounded to that format.
pub(crate) fn number(value: f64, format: &str) -> Cell {
    if value.abs() >= 10f64.powi(DIGITS as i32) {
        return Err(format!(
            "is a number of over {DIGITS} digits, which a spreadsheet cuts. Format it as text"
        ));
    }
    let format = format.split(';').next().unwrap_or_default();
    let (value, unit) = if format.ends_with('%') {
        (value * 100.0, "%")
    } else {
        (value, "")
    };
    let exact = format!("{:.*e}", DIGITS - 1, value.abs())
        .parse()
        .unwrap_or(value.abs())
        .to_string();
    let (whole, fraction) = exact.split_once('.').unwrap_or((&exact, ""));
    let is_plain = format.chars().all(|c| "0#,.%".contains(c));
    let (before, after) = if is_plain {
        format.split_once('.').unwrap_or((format, ""))
    } else {
        ("", "")
    };
    let (width, places) = (before.matches('0').count(), after.matches('0').count());
    let point = if fraction.is_empty() && places == 0 {
        ""
    } else {
        "."
    };
    Ok(format!(
        "{}{whole:0>width$}{point}{fraction:0<places$}{unit}",
        if value < 0.0 { "-" } else { "" }
    ))
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    let clock = |hours: u64, minutes: u64, seconds: u64| match seconds {
        0 => format!("{hours:02}:{minutes:02}"),
        _ => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    };
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64().abs() * 86_400.0).round() as u64;
        let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
        return format!(
            "{sign}{}",
            clock(seconds / 3600, seconds / 60 % 60, seconds % 60)
        );
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!(
                "{year}-{month:02}-{day:02} {}",
                clock(hour.into(), minute.into(), second.into())
            )
        }
    }
}
