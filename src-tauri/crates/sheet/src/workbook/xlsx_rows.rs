//! Adds cells to a sheet of an xlsx file. A library that loads and saves a workbook would drop what it does not know.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use quick_xml::Writer;
use quick_xml::escape::escape;
use quick_xml::events::Event;
use serde_json::Value;

use super::xlsx::{column_of, part_of};
use super::xml::{Archive, attribute};

/// By row from 1, and then by column from 0.
pub type NewCells = BTreeMap<u32, BTreeMap<u32, Value>>;

/// In characters. Excel calls a file with a longer one damaged.
const LONGEST_CELL: usize = 32_767;

pub fn empty_workbook() -> Option<Vec<u8>> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    const KIND: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
    let link = |kind, target| {
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let parts = [
        (
            "[Content_Types].xml",
            format!(
                r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/xl/workbook.xml" ContentType="{KIND}.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType="{KIND}.worksheet+xml"/></Types>"#
            ),
        ),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"><sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!(
                r#"<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><sheetData/></worksheet>"#
            ),
        ),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .ok()?;
        write!(
            archive,
            r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#
        )
        .ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

/// Copies a sheet's XML, and puts the new cells in where they belong.
struct Merge {
    xml: Writer<Vec<u8>>,
    new: NewCells,
    /// Of the sheet's elements, with its colon.
    prefix: String,
    row: u32,
    column: u32,
    /// The new cells of the row that is being copied.
    pending: BTreeMap<u32, Value>,
    /// The element that is being left out.
    dropped: Option<&'static str>,
}

/// A cell that is there gives way to the new one, and hands it its style.
pub fn add_rows(bytes: &[u8], sheet: &str, new: NewCells) -> Option<Vec<u8>> {
    let mut archive = Archive::open(bytes)?;
    let part = part_of(&mut archive, sheet)?;
    let mut merge = Merge {
        xml: Writer::new(Vec::new()),
        new,
        prefix: String::new(),
        row: 0,
        column: 0,
        pending: BTreeMap::new(),
        dropped: None,
    };
    archive.walk(&part, |event| {
        if merge.keeps(event) {
            // Writing to memory cannot fail.
            let _ = merge.xml.write_event(event.borrow());
        }
        true
    })?;
    merge.new.is_empty().then_some(())?;
    super::formulas::without_results(archive.with_part(&part, merge.xml.get_ref())?)
}

impl Merge {
    /// Writes what comes in front of the event.
    fn keeps(&mut self, event: &Event) -> bool {
        if let Some(dropped) = self.dropped {
            self.dropped.take_if(
                |_| matches!(event, Event::End(end) if end.local_name().as_ref() == dropped),
            );
            return false;
        }
        match event {
            Event::Start(element) => match element.local_name().as_ref() {
                // It is optional, and some readers stop at the extent that it gives.
                "dimension" => self.dropped = Some("dimension"),
                "sheetData" => {
                    self.prefix = element.name().as_ref().trim_end_matches("sheetData").into()
                }
                "row" => {
                    let number = attribute(element, "r")
                        .parse()
                        .unwrap_or(self.row.saturating_add(1));
                    self.write_rows_before(number);
                    (self.row, self.column, self.pending) =
                        (number, 0, self.new.remove(&number).unwrap_or_default());
                }
                "c" => {
                    let column = column_of(&attribute(element, "r")).unwrap_or(self.column);
                    self.write_cells_before(column);
                    if let Some(value) = self.pending.remove(&column) {
                        self.write_cell(column, &value, attribute(element, "s").parse().ok());
                        self.dropped = Some("c");
                    }
                    self.column = column.saturating_add(1);
                }
                _ => {}
            },
            Event::End(element) if element.local_name().as_ref() == "row" => {
                self.write_cells_before(u32::MAX)
            }
            Event::End(element) if element.local_name().as_ref() == "sheetData" => {
                self.write_rows_before(u32::MAX)
            }
            _ => {}
        }
        self.dropped.is_none()
    }

    fn write(&mut self, xml: &str) {
        self.xml.get_mut().extend(xml.as_bytes());
    }

    fn write_rows_before(&mut self, number: u32) {
        let later = self.new.split_off(&number);
        for (row, cells) in std::mem::replace(&mut self.new, later) {
            (self.row, self.pending) = (row, cells);
            self.write(&format!(r#"<{}row r="{row}">"#, self.prefix));
            self.write_cells_before(u32::MAX);
            self.write(&format!("</{}row>", self.prefix));
        }
    }

    fn write_cells_before(&mut self, column: u32) {
        let later = self.pending.split_off(&column);
        for (column, value) in std::mem::replace(&mut self.pending, later) {
            self.write_cell(column, &value, None);
        }
    }

    /// A text is stored as a text, so no spreadsheet runs it.
    fn write_cell(&mut self, column: u32, value: &Value, style: Option<u32>) {
        let x = &self.prefix;
        let style = style
            .map(|style| format!(r#" s="{style}""#))
            .unwrap_or_default();
        let start = format!(r#"<{x}c r="{}{}"{style}"#, letters_of(column), self.row);
        let cell = match value {
            // A spreadsheet keeps 15 digits.
            Value::Number(number) if number.to_string().len() <= 15 => {
                format!("{start}><{x}v>{number}</{x}v></{x}c>")
            }
            other => {
                let is_allowed = |c: &char| {
                    (!c.is_control() || "\t\n".contains(*c)) && !"\u{fffe}\u{ffff}".contains(*c)
                };
                let text: String = waymark_route::typed::text_of(other)
                    .chars()
                    .filter(is_allowed)
                    .take(LONGEST_CELL)
                    .collect();
                format!(
                    r#"{start} t="inlineStr"><{x}is><{x}t xml:space="preserve">{}</{x}t></{x}is></{x}c>"#,
                    escape(&text)
                )
            }
        };
        self.write(&cell);
    }
}

/// `C` of 2.
fn letters_of(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    format!(
        "{}{last}",
        (column / 26)
            .checked_sub(1)
            .map(letters_of)
            .unwrap_or_default()
    )
}
