//! Printing. A closed pipe is no error, and text that came from a page never steers the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use console::{Alignment, measure_text_width, pad_str, style};
use serde::Serialize;
use serde_json::json;
use waymark_api::{ApiError, ErrorCode, Status};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints the value as JSON, or else the text for people.
    pub fn show(self, value: &impl Serialize, text: impl FnOnce() -> String) {
        print(if self.json {
            serde_json::to_string_pretty(value).unwrap_or_default()
        } else {
            text()
        });
    }

    /// For what only people want to read.
    pub fn say(self, text: impl Display) {
        if !self.json {
            print(text);
        }
    }

    pub fn fail(self, error: &ApiError) -> ExitCode {
        let wrong_command = matches!(
            error.code,
            ErrorCode::Invalid | ErrorCode::NotFound | ErrorCode::Conflict
        );
        let status = if wrong_command {
            Status::Error
        } else {
            Status::Stopped
        };
        if self.json {
            self.show(
                &json!({ "status": status, "code": error.code, "text": error.message }),
                String::new,
            );
        } else {
            aside(format!(
                "{} {}",
                style("error:").for_stderr().red().bold(),
                block(&error.message)
            ));
        }
        status.exit_code().into()
    }
}

fn print(text: impl Display) {
    let _ = writeln!(io::stdout().lock(), "{text}");
}

/// Prints to standard error.
pub fn aside(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Text as one line, without control characters and the marks that turn text around.
pub fn clean(text: &str) -> String {
    let harmless = |c: &char| {
        !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| if matches!(c, '\n' | '\t') { ' ' } else { c })
        .filter(harmless)
        .collect()
}

/// As [`clean`], but it keeps its lines.
pub fn block(text: &str) -> String {
    text.lines().map(clean).collect::<Vec<_>>().join("\n")
}

pub fn indent(text: &str, spaces: usize) -> String {
    text.lines()
        .map(|line| format!("{:spaces$}{line}", ""))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Aligns cells that are already clean, and may be styled.
pub fn columns<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|at| {
        rows.iter()
            .map(|row| measure_text_width(&row[at]))
            .max()
            .unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| pad_str(cell, width, Alignment::Left, None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let headings = headings.map(|heading| style(heading).dim().to_string());
    columns(&std::iter::once(headings).chain(rows).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_cannot_steer_the_terminal() {
        assert_eq!(block("a\x1b[2J\x07\u{9b}b\rc\r\nd\u{202e}e"), "a[2Jbc\nde");
        assert_eq!(clean("one\ntwo"), "one two");
    }

    #[test]
    fn columns_count_width_and_not_bytes() {
        let rows = [["größe", "1"], ["日本", ""], ["a", "3"]].map(|row| row.map(String::from));
        assert_eq!(columns(&rows), "größe  1\n日本\na      3");
    }
}
