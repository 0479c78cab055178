//! How Windows writes paths. These are pure, so every system tests them.

use std::path::{Path, PathBuf};

/// A pipe's whole name may have 256 characters.
const LONGEST_PIPE_NAME: usize = 200;

/// The named pipe of the engine whose lock is in this folder.
pub fn pipe_name(folder: &str) -> String {
    let skipped = folder.chars().count().saturating_sub(LONGEST_PIPE_NAME);
    let tail: String = folder.chars().skip(skipped).collect();
    format!(r"\\.\pipe\waymark-{}", tail.replace('\\', "|"))
}

/// Windows resolves a path to one that starts with `\\?\`, which other programs refuse.
pub fn for_other_programs(real: &Path) -> PathBuf {
    match real.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) => rest
            .strip_prefix(r"UNC\")
            .map_or(rest.into(), |share| format!(r"\\{share}").into()),
        None => real.into(),
    }
}

#[test]
fn a_pipe_has_a_short_name_with_no_backslash_of_its_own() {
    assert_eq!(
        pipe_name(r"C:\Users\Åsa\run"),
        r"\\.\pipe\waymark-C:|Users|Åsa|run"
    );
    assert!(pipe_name(&r"deep\".repeat(100)).len() < 256);
}

#[test]
fn a_resolved_path_is_written_as_people_write_it() {
    for (real, plain) in [
        (r"\\?\C:\a.pdf", r"C:\a.pdf"),
        (r"\\?\UNC\nas\a.pdf", r"\\nas\a.pdf"),
        ("/a.pdf", "/a.pdf"),
    ] {
        assert_eq!(for_other_programs(real.as_ref()).to_str(), Some(plain));
    }
}
