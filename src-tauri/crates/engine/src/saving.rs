//! Puts a file in its place without replacing another.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Returns where it went: `a.pdf`, or `a (2).pdf` if another file has that name. One with the same bytes is that file.
pub fn save_copy(file: &Path, place: &Path) -> io::Result<PathBuf> {
    let folder = place.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut copy = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let length = io::copy(&mut File::open(file)?, &mut copy)?;
    copy.as_file().sync_all()?;
    let mut names =
        std::iter::once(place.to_owned()).chain((2..10_000).map(|number| numbered(place, number)));
    loop {
        let name = names.next().ok_or(io::ErrorKind::AlreadyExists)?;
        if fs::metadata(&name).is_ok_and(|other| other.is_file() && other.len() == length)
            && fs::read(&name)? == fs::read(file)?
        {
            return Ok(name);
        }
        match copy.persist_noclobber(&name) {
            Ok(_) => return Ok(name),
            Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => {
                copy = failed.file
            }
            Err(failed) => return Err(failed.error),
        }
    }
}

fn numbered(place: &Path, number: u32) -> PathBuf {
    let stem = place.file_stem().unwrap_or_default().to_string_lossy();
    let extension = place
        .extension()
        .map(|end| format!(".{}", end.to_string_lossy()))
        .unwrap_or_default();
    place.with_file_name(format!("{stem} ({number}){extension}"))
}
