//! Excel and OpenDocument workbooks: which sheet is meant.

mod excel;
mod formulas;
mod ods;
mod shown;
mod tab;
mod xls;
mod xlsx;
mod xlsx_rows;
mod xml;

#[cfg(test)]
pub(crate) use shown::{formatted, number};

use crate::grid;
use crate::table::{Sheet, Wanted};
use tab::{DAMAGED, Tab};

pub use xlsx_rows::{add_rows, empty_workbook};

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || xls::is_one(bytes)
}

pub fn read(bytes: &[u8], wanted: &Wanted) -> Result<Sheet, String> {
    grid::read(&meant_sheet(bytes, wanted)?.1, wanted)
}

/// Its name and its cells.
pub fn meant_sheet(bytes: &[u8], wanted: &Wanted) -> Result<(String, crate::lines::Lines), String> {
    let tabs = match xml::Archive::open(bytes) {
        Some(archive) if archive.has(ods::CONTENT) => ods::read(archive, wanted).ok_or(DAMAGED)?,
        archive => excel::read(bytes, archive, wanted)?,
    };
    let headed: Vec<_> = tabs
        .iter()
        .filter_map(|Tab { name, lines }| Some((name, lines.as_ref()?)))
        .map(|(name, lines)| (grid::find_header(&lines.all, wanted), name, lines))
        .collect();
    let fitting = headed
        .iter()
        .filter(|(header, ..)| header.as_ref().is_some_and(|header| header.is_whole));
    if let several @ [_, _, ..] = &fitting.map(|(_, name, _)| name).collect::<Vec<_>>()[..] {
        return Err(format!(
            "the sheets {} all have the columns. Name the sheet",
            grid::listed(several)
        ));
    }
    let best = headed
        .iter()
        .rev()
        .max_by_key(|(header, ..)| header.as_ref().map(|found| (found.is_whole, found.fit)));
    let name = best.map(|(_, name, _)| name.to_string()).ok_or_else(|| {
        format!(
            "it has no such sheet, only {}",
            grid::listed(&tabs.iter().map(|tab| &tab.name).collect::<Vec<_>>())
        )
    })?;
    let lines = tabs
        .into_iter()
        .find(|tab| tab.name == name)
        .and_then(|tab| tab.lines)
        .ok_or(DAMAGED)?;
    Ok((name, lines))
}
