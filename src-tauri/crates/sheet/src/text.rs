//! Bytes as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Guessing by all of a large file would take seconds.
const SAMPLE: usize = 1 << 20;
const FIX: &str = "Save it as UTF-8";

/// The text with `\n` as its only line end, and a remark if its encoding is a guess.
pub fn decode(bytes: &[u8], label: Option<&str>) -> Result<(String, Option<String>), String> {
    let named = label.map(|label| {
        Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            format!("{label:?} is no encoding. Use a name such as utf-8 or windows-1252")
        })
    });
    let known = named.transpose()?.or_else(|| evident(bytes));
    let (text, encoding, is_damaged) = known.map_or_else(|| guess(bytes), Ok)?.decode(bytes);
    if text.contains('\0') {
        return Err(
            "it is neither text nor a workbook. Save it as CSV in UTF-8, or as xlsx".into(),
        );
    }
    let text = text
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if let Some(row) = text
        .lines()
        .position(|line| is_damaged && line.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err(format!(
            "row {} is not valid {}. {FIX}",
            row + 1,
            encoding.name()
        ));
    }
    let remark = format!(
        "The file is not UTF-8, and was read as {}. Check its accented letters.",
        encoding.name()
    );
    // Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
    Ok((
        text.replace('\u{feff}', "")
            .trim_end_matches('\u{1a}')
            .into(),
        known.is_none().then_some(remark),
    ))
}

pub fn encoding_of(bytes: &[u8]) -> Result<&'static Encoding, String> {
    evident(bytes).map_or_else(|| guess(bytes), Ok)
}

fn evident(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8))
}

fn guess(bytes: &[u8]) -> Result<&'static Encoding, String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(SAMPLE)], bytes.len() <= SAMPLE);
    let encoding = detector.guess(None, Utf8Detection::Deny);
    let lines = || bytes.split(|byte| *byte == b'\n');
    let has_utf8 = lines().any(|line| !line.is_ascii() && str::from_utf8(line).is_ok());
    match lines().position(|line| str::from_utf8(line).is_err()) {
        Some(row) if has_utf8 => Err(format!(
            "row {} is not UTF-8, and other rows are. {FIX}, or name its encoding",
            row + 1
        )),
        _ => Ok(encoding),
    }
}
