//! Text files as people save them.

use std::io::{self, Read};

const LARGEST_TEXT: usize = 2 << 20;

pub fn bytes_of(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(LARGEST_TEXT as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_TEXT {
        return Err(io::Error::other(format!(
            "it is over {} MB",
            LARGEST_TEXT >> 20
        )));
    }
    Ok(bytes)
}

pub fn text_of(source: impl Read) -> io::Result<String> {
    decode(&bytes_of(source)?).ok_or_else(|| io::Error::other("it is not text; save it as UTF-8"))
}

/// UTF-8, or what a byte order mark names, such as the UTF-16 that Windows PowerShell writes.
fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (!is_damaged && !text.contains('\0')).then(|| text.into())
}

#[test]
fn text_is_read_in_the_encodings_that_editors_write() {
    let line = "click \"Größe 🙂\"";
    let marked = format!("\u{feff}{line}");
    let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    for bytes in [
        Vec::from(line),
        marked.clone().into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ] {
        assert_eq!(decode(&bytes).as_deref(), Some(line));
    }
    for rubbish in [&b"Gr\xf6\xdfe"[..], b"\xff\xfea", b"ab\0\0"] {
        assert_eq!(decode(rubbish), None);
    }
}
