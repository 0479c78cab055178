//! Tables in files: the rows of a batch as people save them, and results as CSV. It does no IO.

mod append;
mod delimited;
mod grid;
mod json_lines;
mod lines;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod workbook;
mod write;

pub use append::{Addition, Format, append};
pub use table::{Column, Row, Sheet, Wanted};
pub use text::decode;
pub use write::{Record, add, records_of, to_csv};

/// The bytes decide what kind of file it is, as names often lie. An error names the row and the fix.
pub fn read(bytes: &[u8], wanted: &Wanted) -> Result<Sheet, String> {
    let sheet = if workbook::is_one(bytes) {
        workbook::read(bytes, wanted)?
    } else {
        let (text, guess) = text::decode(bytes, wanted.encoding.as_deref())?;
        let mut sheet = if json_lines::is_it(&text) {
            json_lines::read(&text, wanted)
        } else {
            delimited::read(&text, wanted)
        }?;
        sheet.remarks.extend(guess);
        sheet
    };
    if sheet.rows.is_empty() {
        return Err("it has no rows. Put one under the header for each run".into());
    }
    Ok(sheet)
}
