//! Which files an agent may hand to a site.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use waymark_api::{Access, ApiError, Home, replace_file};

use crate::settings::Settings;

/// Where the paths of uploads are looked for, and whether the user's list of folders applies.
#[derive(Debug, Clone, Default)]
pub struct Uploads {
    pub folder: Option<PathBuf>,
    pub restricted: bool,
}

impl Uploads {
    pub fn file(&self, settings: &Settings, path: &str) -> Result<String, String> {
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
        file.map(|file| file.display().to_string())
            .ok_or_else(|| format!("there is no file {}. Check the path", path.display()))
    }
}

impl Settings {
    /// Changes that one key of the file.
    pub fn save_upload_folders(home: &Home, folders: &[PathBuf]) -> Result<(), ApiError> {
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
            settings.insert("upload_folders".into(), serde_json::to_value(folders)?);
            replace_file(
                &path,
                &(serde_json::to_string_pretty(&settings)? + "\n"),
                Access::AsBefore,
            )
        };
        save().map_err(|error| {
            ApiError::storage(format!(
                "{} cannot be changed: {error}. Edit upload_folders by hand.",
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
        // Read anew, so that allowing a folder needs no restart.
        let allowed = Self::of(home)
            .map_err(|error| error.message)?
            .upload_folders;
        let real = path
            .canonicalize()
            .map_err(|error| format!("{shown} cannot be uploaded: {error}."))?;
        let lies_in = |folder: &Path| {
            folder
                .canonicalize()
                .is_ok_and(|folder| real.starts_with(folder))
        };
        if !lies_in(&home.downloads()) {
            if lies_in(home.root()) {
                return Err(format!(
                    "{shown} is part of Waymark's own data, which is never uploaded."
                ));
            }
            if !allowed.iter().any(|folder| lies_in(folder)) {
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
        // Windows resolves to a `\\?\` path, which other programs refuse.
        Ok(real
            .to_str()
            .and_then(|text| text.strip_prefix(r"\\?\"))
            .filter(|rest| !rest.starts_with("UNC"))
            .map_or(real.clone(), PathBuf::from))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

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
        let refusal = |path: &Path| settings.may_upload(path).unwrap_err();
        assert!(settings.may_upload(&invoice).is_ok());
        assert!(refusal(&letter).contains("waymark uploads allow"));

        Settings::save_upload_folders(&home, &[inside.path().into()]).unwrap();
        assert!(settings.may_upload(&letter).is_ok());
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
