//! `uploads` and `saves`. They need no engine, which reads its settings anew.

use std::path::{Path, PathBuf};

use waymark_api::{ApiError, Home, Result};
use waymark_engine::{FolderUse, Settings};

use crate::agent_arguments::FoldersCommand;
use crate::output::{Output, clean};

pub fn run(purpose: FolderUse, change: Option<FoldersCommand>, output: Output) -> Result<()> {
    let home = Home::locate()?;
    let mut folders = Settings::of(&home)?.folders(purpose).to_vec();
    if let Some(change) = change {
        apply(change, &mut folders)?;
        Settings::set_folders(&home, purpose, &folders)?;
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
        format!(
            "Agents may {}:{lines}",
            if purpose == FolderUse::Save {
                "save files to"
            } else {
                "upload from"
            }
        )
    });
    Ok(())
}

fn apply(change: FoldersCommand, folders: &mut Vec<PathBuf>) -> Result<()> {
    match change {
        FoldersCommand::Allow { folder } if !folder.is_dir() => Err(ApiError::invalid(format!(
            "{} is not a folder. Name one that exists.",
            folder.display()
        ))),
        FoldersCommand::Allow { folder } => {
            let folder = resolved(&folder);
            folders.retain(|known| *known != folder);
            folders.push(folder);
            Ok(())
        }
        FoldersCommand::Forbid { folder } => {
            let (folder, before) = (resolved(&folder), folders.len());
            folders.retain(|known| resolved(known) != folder);
            if folders.len() < before {
                return Ok(());
            }
            Err(ApiError::not_found(format!(
                "{} was not allowed by name. The command without `forbid` lists the folders.",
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
