//! The one folder that a run's results, evidence and reports lie in.

use std::fs;
use std::path::{Component, Path, PathBuf};

use waymark_api::{ApiError, Result, Trace};

use crate::{RESULTS_FORMAT, Results};

pub const RESULTS: &str = "results.json";
pub const EVIDENCE: &str = "evidence";
/// It shows that what has Waymark's names here is Waymark's to delete.
const MARK: &str = ".waymark-results";
const REPLACED: [&str; 4] = [RESULTS, EVIDENCE, "junit.xml", "index.html"];

pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// Removes what an earlier run has left, so that none of it is taken for this one's.
    pub fn clear(&self) -> Result<()> {
        let is_ours = self.path(MARK).exists() || self.results().is_ok();
        for path in REPLACED
            .map(|name| self.path(name))
            .into_iter()
            .filter(|path| path.exists())
        {
            if !is_ours {
                return Err(ApiError::conflict(format!(
                    "{} is not Waymark's, and would be replaced. Give --output another folder.",
                    path.display()
                )));
            }
            if path.is_dir() {
                fs::remove_dir_all(&path)
            } else {
                fs::remove_file(&path)
            }
            .map_err(|error| unwritable(&path, &error))?;
        }
        self.write(MARK, b"").map(drop)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Returns the name.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let path = self.path(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(&self.root))
            .and_then(|()| fs::write(&path, bytes));
        written
            .map(|()| name.into())
            .map_err(|error| unwritable(&path, &error))
    }

    pub fn keep_results(&self, results: &Results) -> Result<()> {
        self.write(RESULTS, crate::json::json(results).as_bytes())
            .map(drop)
    }

    pub fn results(&self) -> Result<Results> {
        let path = self.path(RESULTS);
        let wrong = |problem: String| ApiError::invalid(format!("{} {problem}.", path.display()));
        let bytes = fs::read(&path).map_err(|error| {
            wrong(format!(
                "cannot be read: {error}. Name a folder that `waymark test` wrote"
            ))
        })?;
        let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if let Some(newer) = json["waymark_results"]
            .as_u64()
            .filter(|version| *version > RESULTS_FORMAT.into())
        {
            return Err(wrong(format!(
                "has results of version {newer}. Upgrade Waymark"
            )));
        }
        serde_json::from_value(json).map_err(|_| {
            wrong("is damaged, or is not from `waymark test`. Run that shard again".into())
        })
    }

    pub(crate) fn trace(&self, name: &str) -> Option<Trace> {
        waymark_engine::open_trace(&self.path(Some(name).filter(|name| is_evidence(name))?)).ok()
    }
}

/// Results may come from another machine, and must not point out of their folder.
pub fn is_evidence(name: &str) -> bool {
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c));
    is_plain
        && Path::new(name).starts_with(EVIDENCE)
        && Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}

fn unwritable(path: &Path, error: &std::io::Error) -> ApiError {
    ApiError::storage(format!(
        "{} cannot be written: {error}. Give --output another folder.",
        path.display()
    ))
}

#[test]
fn only_its_own_files_are_cleared() {
    let root = tempfile::tempdir().unwrap();
    let folder = Folder::at(root.path());
    fs::write(folder.path("index.html"), "a person's page").unwrap();
    assert!(
        folder
            .clear()
            .unwrap_err()
            .message
            .contains("is not Waymark's")
    );
    fs::rename(folder.path("index.html"), folder.path("mine.html")).unwrap();
    folder.clear().unwrap();
    folder.write("evidence/a/1/page.txt", b"old").unwrap();
    folder.clear().unwrap();
    assert!(folder.path("mine.html").exists() && !folder.path(EVIDENCE).exists());
    assert_eq!(
        [
            "evidence/a/1.jpg",
            "evidence/../x",
            "/evidence/a",
            "https://a.test/"
        ]
        .map(is_evidence),
        [true, false, false, false]
    );
}
