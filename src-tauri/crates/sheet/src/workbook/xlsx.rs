//! What an xlsx sheet says besides its values.

use std::collections::BTreeSet;

use quick_xml::events::Event;

use super::xml::{Archive, attribute};

#[derive(Default)]
pub struct Notes {
    pub hidden_rows: BTreeSet<u32>,
    /// The rows and columns, from 0, of the formulas that no spreadsheet has worked out.
    pub without_result: BTreeSet<(u32, u32)>,
}

/// The `wanted` attribute of the first element that has this text as its attribute `key`.
fn look_up(
    archive: &mut Archive,
    part: &str,
    (key, text): (&str, &str),
    wanted: &str,
) -> Option<String> {
    let mut found = None;
    archive.walk(part, |event| {
        if let Event::Start(element) = event
            && attribute(element, key) == text
        {
            found = Some(attribute(element, wanted));
        }
        found.is_none()
    })?;
    found
}

/// 2 of `C7`.
pub fn column_of(reference: &str) -> Option<u32> {
    let mut letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
    letters
        .try_fold(0, |sum, letter| {
            Some(sum * 26 + u32::from(letter - b'A') + 1)
        })?
        .checked_sub(1)
}

/// The file in the archive that holds a sheet's cells.
pub fn part_of(archive: &mut Archive, sheet: &str) -> Option<String> {
    let id = look_up(archive, "xl/workbook.xml", ("name", sheet), "id")?;
    let path = look_up(archive, "xl/_rels/workbook.xml.rels", ("Id", &id), "Target")?;
    Some(
        path.strip_prefix('/')
            .map_or(format!("xl/{path}"), String::from),
    )
}

/// Of the rows up to `last_row`.
pub fn notes(archive: &mut Archive, sheet: &str, last_row: u32) -> Option<Notes> {
    let path = part_of(archive, sheet)?;
    let (mut notes, mut row, mut column) = (Notes::default(), 0u32, 0u32);
    let (mut is_a_text, mut is_open, mut in_value) = (false, false, false);
    archive.walk(&path, |event| {
        match event {
            Event::Start(element) => match element.local_name().as_ref() {
                "row" => {
                    (row, column) = (
                        attribute(element, "r")
                            .parse()
                            .unwrap_or(row.saturating_add(1)),
                        0,
                    );
                    notes.hidden_rows.extend(
                        ["1", "true"]
                            .contains(&&*attribute(element, "hidden"))
                            .then_some(row),
                    );
                }
                "c" => {
                    column = column_of(&attribute(element, "r")).unwrap_or(column);
                    is_a_text = attribute(element, "t") == "str";
                }
                "f" => is_open = true,
                // An empty text is a result too.
                "v" => (in_value, is_open) = (true, is_open && !is_a_text),
                _ => {}
            },
            Event::Text(_) => is_open &= !in_value,
            Event::End(element) if element.local_name().as_ref() == "c" => {
                notes.without_result.extend(
                    std::mem::take(&mut is_open).then_some((row.saturating_sub(1), column)),
                );
                (in_value, column) = (false, column.saturating_add(1));
            }
            _ => {}
        }
        row <= last_row
    })?;
    Some(notes)
}
