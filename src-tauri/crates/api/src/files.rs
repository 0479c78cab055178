//! Changing a file that other programs read.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Who may read a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A new one is its owner's alone.
    AsBefore,
    /// As before, and a new one is as any other that its user makes.
    AsUsual,
    Owner,
}

/// A reader sees the old text or the new, never a part. A symbolic link stays one.
pub fn replace_file(path: &Path, contents: impl AsRef<[u8]>, access: Access) -> io::Result<()> {
    let path = if path.is_symlink() {
        path.canonicalize()?
    } else {
        std::path::absolute(path)?
    };
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let before = fs::metadata(&path).ok().map(|found| found.permissions());
    // Renaming would get past that.
    if before.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    fs::create_dir_all(folder)?;
    let usual = |path: &Path| fs::File::create_new(path);
    let mut file = match access {
        Access::AsUsual => tempfile::Builder::new().make_in(folder, usual)?,
        _ => tempfile::NamedTempFile::new_in(folder)?,
    };
    file.write_all(contents.as_ref())?;
    if let (Some(permissions), Access::AsBefore | Access::AsUsual) = (before, access) {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
}

/// With a byte order mark, without which Excel takes the file for one in the system's old encoding.
pub fn save_csv(path: &Path, csv: &str) -> crate::Result<()> {
    replace_file(path, format!("\u{feff}{csv}"), Access::AsBefore).map_err(|error| {
        crate::ApiError::storage(format!(
            "{} cannot be written: {error}. Choose another file.",
            path.display()
        ))
    })
}
