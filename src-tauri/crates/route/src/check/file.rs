//! Whether a downloaded file is what its name says, and not a site's error page under that name.

use crate::words::{clip, says_failure};

/// How much of a file is looked at.
pub const FILE_HEAD_BYTES: u64 = 8192;

/// What it is instead. `head` is its start.
pub fn file_fault(extension: &str, head: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(head);
    let start = text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .to_lowercase();
    let is_page = ["<!doctype html", "<html", "<head", "<body", "<h1"]
        .iter()
        .any(|tag| start.starts_with(tag));
    // Old sites export a sheet or a letter as HTML.
    let may_be_a_page = ["html", "htm", "xhtml", "doc"].contains(&extension)
        || extension == "xls" && start.contains("<table");
    let is_a_message =
        head.len() < 400 && (start.starts_with('{') || !start.trim_end().contains('\n'));
    let is_log = ["log", "txt"].contains(&extension);
    match () {
        () if is_page && !may_be_a_page => Some("a web page came down in its place".into()),
        () if is_a_message && !is_log && !start.contains(',') && says_failure(&start)
            || start.starts_with("{\"error\":\"") =>
        {
            Some(format!(
                "the file says {}",
                crate::syntax::quote(&clip(text.trim(), 100))
            ))
        }
        () => None,
    }
}

#[test]
fn an_error_page_is_no_file() {
    assert!(file_fault("pdf", b"\n<!DOCTYPE html><title>Sign in</title>").is_some());
    assert!(file_fault("csv", br#"{"error":"expired"}"#).is_some());
    assert!(file_fault("csv", b"Internal server error").is_some());
    for (extension, head) in [
        ("csv", "id,error\n1,failed"),
        ("csv", "id,error"),
        ("html", "<html>"),
        ("pdf", "%PDF-1.4"),
    ] {
        assert_eq!(file_fault(extension, head.as_bytes()), None, "{head}");
    }
}
