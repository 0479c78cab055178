//! `uploads`. It needs no engine, which reads the setting anew for each upload.

use std::path::{Path, PathBuf};

use waymark_api::{ApiError, Home, Result};
use waymark_engine::Settings;

use crate::agent_arguments::UploadsCommand;
use crate::output::{Output, clean};

pub fn run(change: Option<UploadsCommand>, output: Output) -> Result<()> {
    let home = Home::locate()?;
    let mut folders = Settings::of(&home)?.upload_folders;
    if let Some(change) = change {
        apply(change, &mut folders)?;
        Settings::save_upload_folders(&home, &folders)?;
    }
    let open: Vec<_> = [home.downloads()]
        .iter()
        .chain(&folders)
        .map(|folder| folder.display().to_string())
        .collect();
    output.show(&open, || {
        let lines: String = open
            .iter()
            .map(|folder| format!("\n  {}", clean(folder)))
            .collect();
        format!("Agents may upload from:{lines}")
    });
    Ok(())
}

fn apply(change: UploadsCommand, folders: &mut Vec<PathBuf>) -> Result<()> {
    match change {
        UploadsCommand::Allow { folder } if !folder.is_dir() => Err(ApiError::invalid(format!(
            "{} is not a folder. Name one that exists.",
            folder.display()
        ))),
        UploadsCommand::Allow { folder } => {
            let folder = resolved(&folder);
            folders.retain(|known| *known != folder);
            folders.push(folder);
            Ok(())
        }
        UploadsCommand::Forbid { folder } => {
            let (folder, before) = (resolved(&folder), folders.len());
            folders.retain(|known| resolved(known) != folder);
            if folders.len() < before {
                return Ok(());
            }
            Err(ApiError::not_found(format!(
                "{} was not allowed by name. `waymark uploads` lists the folders.",
                folder.display()
            )))
        }
    }
}

/// A folder that is gone can still be forbidden.
fn resolved(folder: &Path) -> PathBuf {
    folder
        .canonicalize()
        .or_else(|_| std::path::absolute(folder))
        .unwrap_or_else(|_| folder.into())
}
