//! Does single steps in a window: `learn` one for the first time, or `replay` a saved one.

mod act;
mod calm;
mod failure;
mod fields;
mod find;
mod learn;
mod mend;
mod obstacles;
mod onward;
mod point;
mod progress;
mod read;
mod replay;
mod sign_in;
mod sketch;
mod typed;
mod vault;
mod witness;

use std::path::PathBuf;
use std::sync::Arc;

pub use failure::{Failure, Outcome, Trouble, unreachable};
pub use learn::{Learned, Lesson};
pub use mend::Mend;
pub use progress::Progress;
pub use replay::{Passed, Terms};
pub use vault::Vault;
use waymark_api::Inputs;
use waymark_browser::Window;
use waymark_route::check::{Observation, Traffic};
use waymark_route::view::Viewer;

use crate::Shared;

/// Where the paths of uploads are looked for, and whether the user's list of folders applies.
#[derive(Debug, Clone, Default)]
pub struct Uploads {
    pub folder: Option<PathBuf>,
    pub restricted: bool,
}

pub struct Driver {
    shared: Arc<Shared>,
    pub window: Window,
    pub viewer: Viewer,
    pub vault: Vault,
    pub inputs: Inputs,
    /// The inputs that steps have used, whose values are followed into later steps.
    pub followed: Inputs,
    pub uploads: Uploads,
    /// `Route::background`.
    pub background: Vec<String>,
    /// When each action was sent, the opening of the first page included.
    action_times: Vec<f64>,
    /// The fields that have been set and not yet submitted.
    typed: Vec<typed::Typed>,
    translated: bool,
    /// What followed the last action whose check failed.
    unmet: Option<Observation>,
}

impl Driver {
    pub fn new(shared: Arc<Shared>, window: Window, inputs: Inputs, uploads: Uploads) -> Self {
        Self {
            vault: Vault::new(shared.clone()),
            shared,
            window,
            viewer: Viewer::default(),
            inputs,
            followed: Inputs::new(),
            uploads,
            background: Vec::new(),
            action_times: Vec::new(),
            typed: Vec::new(),
            translated: false,
            unmet: None,
        }
    }

    /// Writes what is too large for a reply into the home, and returns the path.
    pub fn write_file(&self, name: &str, extension: &str, bytes: &[u8]) -> std::io::Result<String> {
        let folder = self.shared.home.downloads().with_file_name("results");
        std::fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{name}-{}.{extension}", waymark_browser::now() as u64));
        std::fs::write(&path, bytes).map(|()| path.display().to_string())
    }

    fn traffic(&self) -> Traffic<'_> {
        Traffic { background: &self.background }
    }

    fn acted_at(&self) -> f64 {
        self.action_times.last().copied().unwrap_or_default()
    }
}
