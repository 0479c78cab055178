//! The data folder. Each home has its own engine.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::{ApiError, Result};

const LONGEST_PROFILE_NAME: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home {
    root: PathBuf,
}

impl Home {
    /// Opens `WAYMARK_HOME`, or else the platform's usual data folder.
    pub fn locate() -> Result<Self> {
        if let Some(root) = std::env::var_os("WAYMARK_HOME").filter(|root| !root.is_empty()) {
            return Self::at(root);
        }
        let usual = usual_root().ok_or_else(|| {
            ApiError::storage(
                "This user has no data folder. Set WAYMARK_HOME to a folder that you can write to.",
            )
        })?;
        Self::at(usual)
    }

    /// A program finds it without `WAYMARK_HOME`.
    pub fn is_usual(&self) -> bool {
        usual_root().is_some_and(|usual| {
            waymark_system::real_path(&usual).is_ok_and(|usual| usual == self.root)
        })
    }

    /// Opens the home in this folder, which is made if it is missing.
    pub fn at(root: impl AsRef<Path>) -> Result<Self> {
        let root = root.as_ref();
        Self::prepare(root).map_err(|error| unwritable(root, &error))
    }

    fn prepare(root: &Path) -> io::Result<Self> {
        waymark_system::private_folder(root)?;
        let home = Self {
            root: waymark_system::real_path(root)?,
        };
        // A folder that was there before may be open to others, so what is inside guards itself.
        for folder in [home.runtime(), home.profiles(), home.downloads()] {
            waymark_system::private_folder(&folder)?;
        }
        home.open_lock()?;
        Ok(home)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn database(&self) -> PathBuf {
        self.root.join("waymark.db")
    }

    pub fn key_file(&self) -> PathBuf {
        self.root.join("secret.key")
    }

    /// The bearer token of the HTTP endpoint.
    pub fn token_file(&self) -> PathBuf {
        self.root.join("endpoint.token")
    }

    pub fn settings(&self) -> PathBuf {
        self.root.join("settings.json")
    }

    /// What the browser last said of itself.
    pub fn browser_version(&self) -> PathBuf {
        self.runtime().join("browser.json")
    }

    pub fn log(&self) -> PathBuf {
        self.root.join("engine.log")
    }

    pub fn downloads(&self) -> PathBuf {
        self.root.join("downloads")
    }

    /// The folder that holds every browser profile.
    pub fn profiles(&self) -> PathBuf {
        self.root.join("profiles")
    }

    /// The folder that holds the copies of profiles in which rehearsals run.
    pub fn rehearsals(&self) -> PathBuf {
        self.root.join("rehearsals")
    }

    /// The folder of one browser profile. It is not made here.
    pub fn profile(&self, name: &str) -> Result<PathBuf> {
        let plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.@ ".contains(c));
        if !plain
            || name.is_empty()
            || name.len() > LONGEST_PROFILE_NAME
            || name.trim_matches(['.', ' ']) != name
        {
            return Err(ApiError::invalid(format!(
                "{name:?} cannot name a profile. Use up to {LONGEST_PROFILE_NAME} letters, digits, dashes and \
                 underscores, such as \"work\"."
            )));
        }
        Ok(self.profiles().join(name))
    }

    /// The profiles that have been used, in alphabetical order.
    pub fn profile_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.profiles())
            .into_iter()
            .flatten()
            .flatten();
        let folders = entries.filter(|entry| entry.path().is_dir());
        let mut names: Vec<_> = folders
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort();
        names
    }

    /// Where the engine listens: a Unix socket or a named pipe.
    pub fn socket(&self) -> Result<PathBuf> {
        waymark_system::address(&self.runtime()).map_err(|error| unwritable(&self.root, &error))
    }

    pub fn lock(&self) -> PathBuf {
        self.runtime().join("engine.lock")
    }

    /// Takes the engine's lock, unless it is taken. It ends with the file or the process, so a crash leaves none.
    pub fn try_lock(&self) -> Result<Option<File>> {
        let file = self
            .open_lock()
            .map_err(|error| unwritable(&self.root, &error))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(unwritable(&self.root, &error)),
        }
    }

    fn open_lock(&self) -> io::Result<File> {
        waymark_system::private_file()
            .create(true)
            .write(true)
            .truncate(false)
            .open(self.lock())
    }

    fn runtime(&self) -> PathBuf {
        self.root.join("run")
    }
}

fn usual_root() -> Option<PathBuf> {
    Some(
        directories::ProjectDirs::from("", "", "waymark")?
            .data_local_dir()
            .into(),
    )
}

pub(crate) fn unwritable(root: &Path, error: &io::Error) -> ApiError {
    ApiError::storage(format!(
        "Waymark cannot keep its data in {}: {error}. Set WAYMARK_HOME to a folder that you can write to.",
        root.display()
    ))
}
