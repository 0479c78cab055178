//! What the commands read: step files, secrets and answers.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use console::Term;
use waymark_api::{ApiError, Result};

const LARGEST_TEXT: usize = 2 << 20;

/// `-` is standard input.
pub fn steps(path: &Path) -> Result<String> {
    let (name, text) = if path == Path::new("-") {
        ("standard input".into(), text_of(io::stdin()))
    } else {
        (path.display().to_string(), File::open(path).and_then(text_of))
    };
    let text = text.map_err(|error| ApiError::invalid(format!("The steps cannot be read from {name}: {error}.")))?;
    if text.trim().is_empty() {
        return Err(ApiError::invalid(format!("There are no steps in {name}. Write one on each line: click \"Save\"")));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn secret(name: &str) -> Result<String> {
    let value = if io::stdin().is_terminal() {
        let terminal = Term::stderr();
        terminal.write_str(&format!("Value of {name} (hidden): ")).and_then(|()| terminal.read_secure_line())
    } else {
        text_of(io::stdin())
    };
    let value = value.map_err(|error| ApiError::invalid(format!("The secret cannot be read: {error}.")))?;
    // The line end that `echo` adds is no part of it, but spaces may be.
    Ok(value.strip_suffix("\r\n").or(value.strip_suffix('\n')).unwrap_or(&value).into())
}

/// Nothing if there is no terminal to ask on.
pub fn confirm(question: &str) -> Option<bool> {
    if !io::stdin().is_terminal() {
        return None;
    }
    let mut answer = String::new();
    Term::stderr().write_str(&format!("{question} [y/N] ")).and_then(|()| io::stdin().read_line(&mut answer)).ok()?;
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn text_of(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.take(LARGEST_TEXT as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_TEXT {
        return Err(io::Error::other(format!("it is over {} MB", LARGEST_TEXT >> 20)));
    }
    decode(&bytes).ok_or_else(|| io::Error::other("it is not text; save it as UTF-8"))
}

/// UTF-8, or the UTF-16 that Windows PowerShell writes.
fn decode(bytes: &[u8]) -> Option<String> {
    let wide = |unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect(),
        _ => None,
    };
    let text: String = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => wide(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => wide(u16::from_be_bytes)?,
        _ => str::from_utf8(bytes).ok()?.into(),
    };
    (!text.contains('\0')).then(|| text.trim_start_matches('\u{feff}').into())
}

#[test]
fn text_is_read_in_the_encodings_that_editors_write() {
    let line = "click \"Größe 🙂\"";
    for text in [line.to_owned(), format!("\u{feff}{line}")] {
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.as_bytes().to_vec(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_eq!(decode(&bytes).as_deref(), Some(line));
        }
    }
    for rubbish in [&b"Gr\xf6\xdfe"[..], b"\xff\xfea", b"ab\0\0"] {
        assert_eq!(decode(rubbish), None);
    }
}
