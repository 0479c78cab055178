//! OpenDocument sheets, which keep each cell's text as it is shown beside its value.

use quick_xml::events::{BytesStart, Event};

use super::shown;
use super::tab::Tab;
use super::xml::{Archive, attribute};
use crate::grid;
use crate::lines::{Cell, Lines, formula_error};
use crate::table::Wanted;

pub const CONTENT: &str = "content.xml";
const MOST_SPACES: u32 = 1000;

#[derive(Default)]
struct Reading {
    tabs: Vec<Tab>,
    hidden_styles: Vec<String>,
    style: String,
    row: u32,
    /// How often the row and the cell stand one after another.
    rows: u32,
    columns: u32,
    column: u32,
    /// The cells of the row so far, each with its column.
    cells: Vec<(u32, Cell)>,
    cell: Option<BytesStart<'static>>,
    paragraphs: Vec<String>,
    in_comment: bool,
}

pub fn read(mut archive: Archive, wanted: &Wanted) -> Option<Vec<Tab>> {
    let mut reading = Reading::default();
    archive.walk(CONTENT, |event| {
        match event {
            Event::Start(element) => reading.begin(element, wanted),
            Event::End(element) => reading.end(element.local_name().as_ref()),
            Event::Text(text) => reading.write(text),
            Event::GeneralRef(name) => reading
                .write(&quick_xml::escape::unescape(&format!("&{};", &**name)).unwrap_or_default()),
            _ => {}
        }
        // The rest of a sheet that is too long would take its time, and change nothing.
        !reading.lines().is_some_and(|lines| {
            lines.is_cut
                && grid::find_header(&lines.all, wanted).is_some_and(|header| header.is_whole)
        })
    })?;
    Some(reading.tabs)
}

fn cell(element: &BytesStart, text: &str) -> Cell {
    let is_an_error = element
        .attributes()
        .flatten()
        .any(|own| own.key.local_name().as_ref() == "value-type" && own.value == "error");
    match attribute(element, "value-type").as_str() {
        _ if is_an_error => Err(formula_error(text)),
        "float" | "percentage" | "currency" => {
            let value = attribute(element, "value")
                .parse()
                .map_err(|_| "is a number that cannot be read. Type it anew")?;
            shown::number(value, Some(text))
        }
        "date" => Ok(shown::moment(
            &attribute(element, "date-value"),
            shown::has_a_time(text),
        )),
        "time" => Ok(shown::moment(text, true)),
        "boolean" => Ok(attribute(element, "boolean-value")
            .to_uppercase()
            .as_str()
            .into()),
        _ => Ok(text.trim().into()),
    }
}

impl Reading {
    fn lines(&mut self) -> Option<&mut Lines> {
        self.tabs.last_mut()?.lines.as_mut()
    }

    fn begin(&mut self, element: &BytesStart, wanted: &Wanted) {
        let count = |name| attribute(element, name).parse().unwrap_or(1u32);
        match element.local_name().as_ref() {
            "style" => self.style = attribute(element, "name"),
            "table-properties" if attribute(element, "display") == "false" => {
                self.hidden_styles.push(self.style.clone())
            }
            "table" => {
                let (name, is_shown) = (
                    attribute(element, "name"),
                    !self
                        .hidden_styles
                        .contains(&attribute(element, "style-name")),
                );
                self.tabs.push(Tab::new(name, is_shown, wanted));
                self.row = 0;
            }
            "table-row" => {
                (self.rows, self.column) = (count("number-rows-repeated"), 0);
                let (first, rows) = (
                    self.row.saturating_add(1),
                    self.rows.min(wanted.most_rows as u32),
                );
                if let Some(lines) = self.lines().filter(|_| {
                    ["collapse", "filter"].contains(&&*attribute(element, "visibility"))
                }) {
                    lines.hidden.extend(first..first.saturating_add(rows));
                }
            }
            "table-cell" | "covered-table-cell" => {
                (self.cell, self.columns) = (
                    Some(element.clone().into_owned()),
                    count("number-columns-repeated"),
                )
            }
            "annotation" => self.in_comment = true,
            "p" if self.cell.is_some() && !self.in_comment => self.paragraphs.push(String::new()),
            "s" => self.write(&" ".repeat(count("c").min(MOST_SPACES) as usize)),
            "tab" => self.write("\t"),
            "line-break" => self.write("\n"),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(paragraph) = self.paragraphs.last_mut().filter(|_| !self.in_comment) {
            paragraph.push_str(text);
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "annotation" => self.in_comment = false,
            "table-cell" | "covered-table-cell" => {
                let text = std::mem::take(&mut self.paragraphs).join("\n");
                let cell = self
                    .cell
                    .take()
                    .map(|element| cell(&element, &text))
                    .filter(|cell| *cell != Ok("".into()));
                let end = self.column.saturating_add(self.columns);
                if let Some(cell) = cell {
                    self.cells.extend(
                        (self.column..end.min(crate::lines::MOST_COLUMNS))
                            .map(|column| (column, cell.clone())),
                    );
                }
                self.column = end;
            }
            "table-row" => {
                let (cells, rows) = (
                    std::mem::take(&mut self.cells),
                    self.row..self.row.saturating_add(self.rows),
                );
                self.row = rows.end;
                if let Some(lines) = self.lines().filter(|_| !cells.is_empty()) {
                    let mut all = rows.flat_map(|row| {
                        cells
                            .iter()
                            .map(move |(column, cell)| ((row, *column), cell.clone()))
                    });
                    all.all(|(at, cell)| lines.put(at, cell));
                }
            }
            _ => {}
        }
    }
}
