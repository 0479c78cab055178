//! Opens a file that a run downloaded. The window names the run and the value, and never a path.

use std::path::{Component, Path};

use tauri::State;
use waymark_api::{Api, ApiError, Home, Id, Result};

use crate::link::Link;

/// A site chooses a download's name, and opening a program runs it. Other files are shown in their folder.
const DOCUMENTS: [&str; 16] = [
    "pdf", "txt", "csv", "tsv", "json", "png", "jpg", "jpeg", "gif", "webp", "docx", "xlsx",
    "pptx", "odt", "ods", "zip",
];

#[tauri::command]
pub async fn open_download(
    link: State<'_, Link>,
    run: i64,
    name: String,
    cell: Option<(usize, String)>,
    reveal: bool,
) -> Result<()> {
    let run = link.client().await?.get_run(Id { id: run }).await?;
    let (value, folder) = (run.values.get(&name), Home::locate()?.downloads());
    let path = match cell {
        None => value
            .and_then(|value| value.as_str())
            .filter(|_| run.downloads.contains(&name)),
        // What a loop downloads stands in its rows, among texts that a page chose.
        Some((row, column)) => value
            .and_then(|rows| rows[row][column].as_str())
            .filter(|path| lies_in(path, &folder)),
    };
    let path =
        Path::new(path.ok_or_else(|| ApiError::invalid(format!("{name:?} is not a download.")))?);
    if !path.is_file() {
        return Err(ApiError::not_found(format!(
            "{} is no longer there. Run the route again.",
            path.display()
        )));
    }
    let is_document = path.extension().is_some_and(|end| {
        DOCUMENTS
            .iter()
            .any(|known| end.eq_ignore_ascii_case(known))
    });
    let opened = if is_document && !reveal {
        tauri_plugin_opener::open_path(path, None::<&str>)
    } else {
        tauri_plugin_opener::reveal_item_in_dir(path)
    };
    opened.map_err(|error| {
        ApiError::internal(format!("{} could not be opened: {error}.", path.display()))
    })
}

fn lies_in(path: &str, folder: &Path) -> bool {
    let path = Path::new(path);
    path.starts_with(folder) && !path.components().any(|part| part == Component::ParentDir)
}
