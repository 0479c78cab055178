//! What an xls file says besides its values: the format of each number, and which rows are hidden.

use std::collections::{BTreeSet, HashMap};
use std::io::{Cursor, Read};

// The kinds of its records.
const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const FORMAT: u16 = 0x041e;
const STYLE: u16 = 0x00e0;
const ROW: u16 = 0x0208;
const NUMBERS: u16 = 0x00bd;
/// A number, a short number, a formula, a shared text, a text and a truth value.
const CELLS: [u16; 6] = [0x0203, 0x027e, 0x0006, 0x00fd, 0x0204, 0x0205];

#[derive(Default)]
pub struct Notes {
    codes: HashMap<u16, String>,
    /// The format of each style.
    styles: Vec<u16>,
    pub sheets: Vec<SheetNotes>,
}

#[derive(Default)]
pub struct SheetNotes {
    styles: HashMap<(u32, u32), u16>,
    pub hidden_rows: BTreeSet<u32>,
}

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

fn text_of(is_wide: bool, bytes: &[u8]) -> String {
    let encoding = if is_wide {
        encoding_rs::UTF_16LE
    } else {
        encoding_rs::WINDOWS_1252
    };
    encoding.decode_without_bom_handling(bytes).0.into()
}

impl SheetNotes {
    /// How many cells the box around its cells has.
    pub fn extent(&self) -> usize {
        let side = |of: fn(&(u32, u32)) -> u32| {
            self.styles
                .keys()
                .map(of)
                .max()
                .map_or(0, |last| last as usize + 1)
        };
        side(|at| at.0) * side(|at| at.1)
    }
}

impl Notes {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut stream = Vec::new();
        cfb::CompoundFile::open(Cursor::new(bytes))
            .ok()?
            .open_stream("/Workbook")
            .ok()?
            .read_to_end(&mut stream)
            .ok()?;
        let (mut notes, mut rest, mut depth) = (Self::default(), &stream[..], 0);
        while let Some((&[a, b, c, d], after)) = rest.split_first_chunk() {
            let (kind, (body, after)) = (
                u16::from_le_bytes([a, b]),
                after.split_at_checked(u16::from_le_bytes([c, d]).into())?,
            );
            let word = |at: usize| {
                body.get(at..at + 2)
                    .map_or(0, |two| u16::from_le_bytes([two[0], two[1]]))
            };
            let (row, column) = (u32::from(word(0)), u32::from(word(2)));
            match (kind, notes.sheets.last_mut()) {
                // The first part is the workbook's own, and a chart lies within its sheet.
                (BEGIN, _) => {
                    notes.sheets.extend(
                        (depth == 0 && rest.len() < stream.len()).then(SheetNotes::default),
                    );
                    depth += 1;
                }
                (END, _) => depth -= 1,
                (FORMAT, None) => drop(
                    notes
                        .codes
                        .insert(word(0), text_of(word(4) & 1 == 1, body.get(5..)?)),
                ),
                (STYLE, None) => notes.styles.push(word(2)),
                (ROW, Some(sheet)) => sheet
                    .hidden_rows
                    .extend((word(12) & 0x20 != 0).then_some(row + 1)),
                (NUMBERS, Some(sheet)) => sheet.styles.extend(
                    (0..body.len().saturating_sub(6) / 6)
                        .map(|at| ((row, column + at as u32), word(4 + at * 6))),
                ),
                (_, Some(sheet)) if CELLS.contains(&kind) && depth == 1 => {
                    sheet.styles.insert((row, column), word(4));
                }
                _ => {}
            }
            rest = after;
        }
        Some(notes)
    }

    pub fn format_at(&self, sheet: usize, at: (u32, u32)) -> Option<&str> {
        let id = *self
            .styles
            .get(usize::from(*self.sheets.get(sheet)?.styles.get(&at)?))?;
        self.codes
            .get(&id)
            .map(String::as_str)
            .or_else(|| ssfmt::format_code_from_id(id.into()))
    }
}
