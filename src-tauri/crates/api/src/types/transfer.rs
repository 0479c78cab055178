//! Routes on their way into a home, and out of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use waymark_route::Reach;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Route,
    Playwright,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ExportRoute {
    pub route: String,
    pub format: ExportFormat,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Exported {
    /// A name to save it under.
    pub file_name: String,
    pub text: String,
    /// What the text lacks.
    pub notes: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportRoute {
    /// For messages, and as the task of a file that names none.
    pub file_name: String,
    /// A route file, or the JSON of Chrome's Recorder.
    pub text: String,
    /// It may become the next version of the route that has its task on its site.
    pub replace: bool,
}

/// A recording holds the passwords that were typed.
impl std::fmt::Debug for ImportRoute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ImportRoute")
            .field("file_name", &self.file_name)
            .finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportPreview {
    pub task: String,
    pub url: String,
    /// Its steps as step lines.
    pub lines: Vec<String>,
    pub reach: Reach,
    /// Those of `reach.secrets` that no site of `reach.sites` has in this home.
    pub missing_secrets: Vec<String>,
    /// The name of the route that has its task on its site, with other steps.
    pub replaces: Option<String>,
    /// What is left out or changed on the way in.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Imported {
    /// The route's name.
    pub name: String,
    pub version: u32,
    /// The route had the file's steps already, so it got no new version.
    pub unchanged: bool,
    #[serde(flatten)]
    pub preview: ImportPreview,
}
