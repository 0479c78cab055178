//! Reads the text file that a person has chosen in a dialog.

use std::path::PathBuf;

use tauri::AppHandle;
use tauri_plugin_fs::FsExt;
use waymark_api::{ApiError, Result, text_of};

#[tauri::command]
pub async fn read_text(app: AppHandle, path: PathBuf) -> Result<String> {
    let refuse =
        |why: String| ApiError::invalid(format!("{} cannot be read: {why}.", path.display()));
    if !app.fs_scope().is_allowed(&path) {
        return Err(refuse("it was not chosen in a dialog".into()));
    }
    std::fs::File::open(&path)
        .and_then(text_of)
        .map_err(|error| refuse(error.to_string()))
}
