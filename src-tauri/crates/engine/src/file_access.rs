//! Which files a job may hand to a site, and where it may save what it gets.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};
use waymark_api::{Access, ApiError, Home, replace_file};

use waymark_system::paths::for_other_programs;

use crate::settings::Settings;

/// Where relative paths start, and whether the user's lists of folders apply.
#[derive(Debug, Clone, Default)]
pub struct FileAccess {
    pub folder: Option<PathBuf>,
    pub restricted: bool,
    /// Downloads stay where they arrive, as those of a dry run do.
    pub saves_nothing: bool,
}

/// What agents may do with a folder.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FolderUse {
    Upload,
    Save,
}

impl FileAccess {
    /// The full path for a file that is to be saved. The error names the fix.
    pub fn place_for(&self, settings: &Settings, path: &str) -> Result<PathBuf, String> {
        let home = settings.home.as_ref().ok_or("files cannot be saved here")?;
        let path = match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(own)) => own.join(rest),
            _ => self
                .folder
                .clone()
                .unwrap_or_else(|| home.downloads())
                .join(path),
        };
        let real = resolved(&path).ok_or_else(|| {
            format!(
                "{} is no place for a file. Name a folder that can be written to",
                path.display()
            )
        })?;
        if !lies_in(&real, &home.downloads()) {
            if lies_in(&real, home.root()) {
                return Err(format!(
                    "{} is part of Waymark's own data. Save the file elsewhere",
                    path.display()
                ));
            }
            if self.restricted
                && !settings
                    .save_folders
                    .iter()
                    .any(|folder| lies_in(&real, folder))
            {
                let folder = real
                    .ancestors()
                    .find(|above| above.is_dir())
                    .unwrap_or(&real)
                    .display();
                return Err(format!(
                    "{} is in no folder that agents may save to. Ask the user to run: waymark saves allow \"{folder}\"",
                    path.display()
                ));
            }
        }
        Ok(path)
    }

    pub fn to_upload(&self, settings: &Settings, path: &str) -> Result<String, String> {
        let path = self
            .folder
            .as_ref()
            .map_or_else(|| path.into(), |folder| folder.join(path));
        let path = if self.restricted {
            settings.may_upload(&path)?
        } else {
            path
        };
        let file = path.canonicalize().ok().filter(|file| file.is_file());
        file.map(|file| for_other_programs(&file).display().to_string())
            .ok_or_else(|| format!("there is no file {}. Check the path", path.display()))
    }
}

/// With the links in its existing part followed. `None` if that is no folder, or the rest leads upwards.
fn resolved(path: &Path) -> Option<PathBuf> {
    let existing = path
        .ancestors()
        .find(|above| above.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let is_plain = rest
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    (is_plain && (existing == path || existing.is_dir()))
        .then_some(existing.canonicalize().ok()?.join(rest))
}

fn lies_in(real: &Path, folder: &Path) -> bool {
    folder
        .canonicalize()
        .is_ok_and(|folder| real.starts_with(folder))
}

impl Settings {
    pub fn folders(&self, purpose: FolderUse) -> &[PathBuf] {
        match purpose {
            FolderUse::Upload => &self.upload_folders,
            FolderUse::Save => &self.save_folders,
        }
    }

    /// Changes that one key of the file.
    pub fn set_folders(
        home: &Home,
        purpose: FolderUse,
        folders: &[PathBuf],
    ) -> Result<(), ApiError> {
        let key = match purpose {
            FolderUse::Upload => "upload_folders",
            FolderUse::Save => "save_folders",
        };
        let path = home.settings();
        let save = || -> std::io::Result<()> {
            let text = if path.exists() {
                std::fs::read_to_string(&path)?
            } else {
                String::new()
            };
            let text = text.trim_start_matches('\u{feff}').trim();
            let mut settings: Map<String, Value> = if text.is_empty() {
                Map::new()
            } else {
                serde_json::from_str(text)?
            };
            settings.insert(key.into(), serde_json::to_value(folders)?);
            replace_file(
                &path,
                &(serde_json::to_string_pretty(&settings)? + "\n"),
                Access::AsBefore,
            )
        };
        save().map_err(|error| {
            ApiError::storage(format!(
                "{} cannot be changed: {error}. Edit {key} by hand.",
                path.display()
            ))
        })
    }

    /// The file's real path, if an agent may upload it. The error names the fix.
    pub fn may_upload(&self, path: &Path) -> Result<PathBuf, String> {
        let shown = path.display();
        let Some(home) = &self.home else {
            return Err(format!(
                "{shown} is in no folder that agents may upload from."
            ));
        };

        let real = path
            .canonicalize()
            .map_err(|error| format!("{shown} cannot be uploaded: {error}."))?;
        let lies_in = |folder: &Path| lies_in(&real, folder);
        if !lies_in(&home.downloads()) {
            if lies_in(home.root()) {
                return Err(format!(
                    "{shown} is part of Waymark's own data, which is never uploaded."
                ));
            }
            if !self.upload_folders.iter().any(|folder| lies_in(folder)) {
                let folder = real.parent().unwrap_or(&real).display();
                return Err(format!(
                    "{shown} is in no folder that agents may upload from. Ask the user to run: \
                     waymark uploads allow \"{folder}\""
                ));
            }
        }
        if !real.is_file() {
            return Err(format!("{shown} is not a file. Name one file."));
        }
        Ok(for_other_programs(&real))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_agent_saves_only_into_allowed_folders() {
        let inside = tempfile::tempdir().unwrap();
        let home = Home::at(inside.path().join("home")).unwrap();
        let agent = FileAccess {
            folder: Some(inside.path().into()),
            restricted: true,
            ..FileAccess::default()
        };
        let place = |path: &str| agent.place_for(&Settings::of(&home).unwrap(), path);
        assert!(
            place("bills/a.pdf")
                .unwrap_err()
                .contains("waymark saves allow")
        );
        Settings::set_folders(&home, FolderUse::Save, &[inside.path().into()]).unwrap();
        assert_eq!(place("bills/a.pdf"), Ok(inside.path().join("bills/a.pdf")));
        assert!(
            place("home/settings.json")
                .unwrap_err()
                .contains("own data")
        );
        assert!(place("bills/../../a.pdf").is_err() && place("../a.pdf").is_err());
        #[cfg(unix)]
        {
            let outside = tempfile::tempdir().unwrap();
            std::os::unix::fs::symlink(outside.path(), inside.path().join("link")).unwrap();
            assert!(place("link/new/a.pdf").unwrap_err().contains("no folder"));
        }
    }

    #[test]
    fn only_allowed_folders_and_downloads_are_open() {
        let (inside, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let home = Home::at(inside.path().join("home")).unwrap();
        let (letter, private, invoice) = (
            inside.path().join("a"),
            outside.path().join("b"),
            home.downloads().join("c"),
        );
        for file in [&letter, &private, &invoice, &home.key_file()] {
            fs::write(file, "x").unwrap();
        }
        let settings = Settings::of(&home).unwrap();
        let refusal = |path: &Path| Settings::of(&home).unwrap().may_upload(path).unwrap_err();
        assert!(settings.may_upload(&invoice).is_ok());
        assert!(refusal(&letter).contains("waymark uploads allow"));

        Settings::set_folders(&home, FolderUse::Upload, &[inside.path().into()]).unwrap();
        assert!(Settings::of(&home).unwrap().may_upload(&letter).is_ok());
        assert!(refusal(&home.downloads().join("../secret.key")).contains("own data"));
        assert!(refusal(inside.path()).contains("not a file"));
        assert!(refusal(&inside.path().join("missing")).contains("cannot be uploaded"));
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(&private, inside.path().join("link")).unwrap();
            assert!(refusal(&inside.path().join("link")).contains("no folder"));
        }
    }
}
