//! Downloads: what counts as one, and a safe name for each that no other file has.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Nobody can answer the system's dialog for saving a file, so what a page writes through it becomes a download.
pub const SAVE_PICKER: &str = "if (window.showSaveFilePicker) window.showSaveFilePicker = async ({ suggestedName: name = 'download' } = {}) => ({
    kind: 'file', name, queryPermission: async () => 'granted', requestPermission: async () => 'granted',
    async createWritable() {
        const parts = [], add = (part) => { parts.push(part?.type === 'write' ? part.data : part) };
        const save = () => Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(parts)), download: name }).click();
        return Object.assign(new WritableStream({ write: add, close: save }), { write: async (part) => add(part) });
    },
})";

/// The site suggests the name, so it can choose neither the folder nor a hidden file.
fn safe_name(suggested: &str) -> String {
    let last = suggested.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_safe = |c: char| c.is_alphanumeric() || " ._-+(),@".contains(c);
    let name: String = last
        .chars()
        .map(|c| if is_safe(c) { c } else { '_' })
        .collect();
    let name = name.trim_matches(['.', ' ', '-']);
    let start = name
        .char_indices()
        .map(|(at, _)| at)
        .find(|at| name.len() - at <= 150)
        .unwrap_or(0);
    if name.is_empty() {
        "download".into()
    } else {
        name[start..].into()
    }
}

pub fn keep(arrived: &Path, folder: &Path, suggested: &str) -> io::Result<PathBuf> {
    let name = safe_name(suggested);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    for copy in 1.. {
        let path = folder.join(if copy == 1 {
            name.clone()
        } else {
            format!("{stem} ({copy}){extension}")
        });
        match fs::File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            reserved => {
                return reserved
                    .and_then(|_| fs::rename(arrived, &path))
                    .map(|()| path);
            }
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

#[test]
fn a_suggested_name_stays_in_the_folder() {
    let names = ["../../.bashrc", r"..\a:b.pdf", "..", "Rechnung März.pdf"];
    assert_eq!(
        names.map(safe_name),
        ["bashrc", "a_b.pdf", "download", "Rechnung März.pdf"]
    );
}
