//! Copies what sites have stored in a profile.

use std::path::Path;
use std::{fs, io};

/// The beginnings of the names that hold it, in the profile's own folder.
const STORAGE: [&str; 7] = [
    "Preferences",
    "Local Storage",
    "LocalStorage",
    "IndexedDB",
    "Service Worker",
    "WebStorage",
    "File System",
];
const COOKIES: [&str; 2] = ["Cookies", "Network"];
/// The first has the key of the cookies on Windows.
const BESIDE_IT: [&str; 2] = ["Local State", crate::cookies::FILE];
/// A lock belongs to the running browser, and a cache can be large and fills again.
const LEFT_OUT: [&str; 2] = ["LOCK", "CacheStorage"];

/// A running browser writes its cookies down too seldom, so ask it for them with [`crate::Browser::copy_cookies`].
pub fn copy_profile(from: &Path, to: &Path, with_cookies: bool) -> io::Result<()> {
    let is_wanted = |name: &str| {
        let mut wanted = STORAGE
            .iter()
            .chain(COOKIES.iter().filter(|_| with_cookies));
        wanted.any(|start| name.starts_with(start))
    };
    copy_folder(from, to, &|name| BESIDE_IT.contains(&name))?;
    copy_folder(&from.join("Default"), &to.join("Default"), &is_wanted)
}

fn copy_folder(from: &Path, to: &Path, is_wanted: &dyn Fn(&str) -> bool) -> io::Result<()> {
    fs::create_dir_all(to)?;
    let Some(entries) = unless_gone(fs::read_dir(from))? else {
        return Ok(());
    };
    for entry in entries {
        let entry = entry?;
        if !is_wanted(&entry.file_name().to_string_lossy()) {
            continue;
        }
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy, &|name| !LEFT_OUT.contains(&name))?;
        } else {
            unless_gone(fs::copy(entry.path(), copy))?;
        }
    }
    Ok(())
}

/// A profile that was never used has no folder, and a running browser removes files as it goes.
fn unless_gone<T>(done: io::Result<T>) -> io::Result<Option<T>> {
    match done {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        done => done.map(Some),
    }
}
