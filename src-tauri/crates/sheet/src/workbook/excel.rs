//! The cells of xlsx, xlsb and xls sheets. The first two are read as a stream, so a stray cell costs nothing.

use std::io::Cursor;

use calamine::{
    Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, open_workbook_auto_from_rs,
};

use super::tab::{DAMAGED, Tab};
use super::xml::Archive;
use super::{shown, xls, xlsx};
use crate::lines::{Cell, Lines, MOST_CELLS, formula_error};
use crate::table::Wanted;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn read(
    bytes: &[u8],
    mut archive: Option<Archive>,
    wanted: &Wanted,
) -> Result<Vec<Tab>, String> {
    let old = xls::Notes::read(bytes).unwrap_or_default();
    if old.sheets.iter().any(|sheet| sheet.extent() > MOST_CELLS) {
        return Err(format!(
            "a sheet reaches over more than {MOST_CELLS} cells. Delete what lies far from its table, or save it as xlsx"
        ));
    }
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
    let mut tabs = Vec::new();
    for (at, sheet) in workbook.sheets_metadata().to_vec().into_iter().enumerate() {
        let is_shown = sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
        let mut tab = Tab::new(sheet.name.clone(), is_shown, wanted);
        if let Some(lines) = &mut tab.lines {
            fill(
                lines,
                &mut workbook,
                archive.as_mut(),
                (&old, at),
                &sheet.name,
            )
            .map_err(|error| {
                format!(
                    "the sheet {:?} cannot be read ({error}). Save it again as xlsx or CSV",
                    sheet.name
                )
            })?;
        }
        tabs.push(tab);
    }
    Ok(tabs)
}

fn fill(
    lines: &mut Lines,
    workbook: &mut Workbook,
    archive: Option<&mut Archive>,
    (old, at): (&xls::Notes, usize),
    name: &str,
) -> Result<(), calamine::Error> {
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            let formats: Vec<_> = cells
                .styles()
                .iter()
                .map(|style| Some(style.number_format.as_ref()?.format_code.clone()))
                .collect();
            let mut last_row = u32::MAX;
            while let Some((found, style)) = cells.next_cell_with_style_id()? {
                let format = formats.get(style).and_then(Option::as_deref);
                if !lines.put(
                    found.get_position(),
                    cell(&found.get_value().clone().into(), format),
                ) {
                    last_row = found.get_position().0;
                    break;
                }
            }
            let notes = archive
                .and_then(|archive| xlsx::notes(archive, name, last_row))
                .unwrap_or_default();
            for at in notes.without_result {
                lines.put(at, Err("is a formula with no stored result. Open the file in a spreadsheet, and save it".into()));
            }
            lines.hidden = notes.hidden_rows;
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            while let Some(found) = cells.next_cell()?
                && lines.put(
                    found.get_position(),
                    cell(&found.get_value().clone().into(), None),
                )
            {}
            lines.remark = Some(
                "An xlsb file's numbers are read without their formats. If they have leading zeros or are rounded, save it as xlsx.",
            );
        }
        workbook => {
            let range = workbook.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                let place = (top + row as u32, left + column as u32);
                lines.put(place, cell(data, old.format_at(at, place)));
            }
            lines.hidden = old
                .sheets
                .get(at)
                .map(|sheet| sheet.hidden_rows.clone())
                .unwrap_or_default();
        }
    }
    Ok(())
}

fn cell(data: &Data, format: Option<&str>) -> Cell {
    let number = |value: f64| {
        let format =
            format.filter(|format| !format.eq_ignore_ascii_case("general") && *format != "@");
        shown::number(
            value,
            format
                .and_then(|format| shown::formatted(value, format))
                .as_deref(),
        )
    };
    let shows_time = format.is_none_or(|format| format.contains([':', 'h', 'H']));
    match data {
        Data::Int(whole) => number(*whole as f64),
        Data::Float(value) => number(*value),
        Data::Bool(on) => Ok(if *on { "TRUE" } else { "FALSE" }.into()),
        Data::DateTime(moment) => Ok(date_or_time(moment, shows_time).as_str().into()),
        Data::DateTimeIso(text) => Ok(shown::moment(text, shows_time)),
        Data::String(text) | Data::DurationIso(text) => {
            let text = shown::text(text, format.unwrap_or_default());
            Ok(text.trim().replace("\r\n", "\n").as_str().into())
        }
        Data::Error(error) => Err(formula_error(&error.to_string())),
        Data::Empty => Ok("".into()),
    }
}

fn date_or_time(moment: &ExcelDateTime, shows_time: bool) -> String {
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
        (year, month, day, hour, minute, second, _)
            if !shows_time || (hour, minute, second) == (0, 0, 0) =>
        {
            format!("{year}-{month:02}-{day:02}")
        }
        (year, month, day, hour, minute, second, _) => {
            format!(
                "{year}-{month:02}-{day:02} {}",
                clock(hour.into(), minute.into(), second.into())
            )
        }
    }
}
