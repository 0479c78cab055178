//! Does single steps in a window: `learn` one for the first time, or `replay` a saved one.

mod act;
mod calm;
mod codes;
mod environment;
mod failure;
mod fields;
mod files;
mod find;
mod learn;
mod lists;
mod mend;
mod obstacles;
mod onward;
mod pager;
mod point;
mod progress;
mod read;
mod replay;
mod rows;
mod sign_in;
mod sketch;
mod typed;
mod vault;
mod watch;
mod witness;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

pub use codes::{UsedCodes, check_seed};
pub use environment::Environment;
pub use failure::{Failure, Outcome, Trouble, unreachable};
pub use learn::{Learned, Lesson};
pub use lists::Sought;
pub use mend::Mend;
pub use progress::Progress;
pub use replay::{Passed, Terms};
pub use rows::{Pages, limit_reached};
pub use vault::Vault;
use waymark_api::Inputs;
use waymark_browser::{Contents, Glance, Window};
use waymark_route::check::{Observation, Traffic};
use waymark_route::view::{NodeId, Viewer};

use crate::Shared;

/// Where the paths of uploads are looked for, and whether the user's list of folders applies.
#[derive(Debug, Clone, Default)]
pub struct Uploads {
    pub folder: Option<PathBuf>,
    pub restricted: bool,
}

impl Uploads {
    pub fn file(&self, settings: &crate::Settings, path: &str) -> Result<String, String> {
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

pub struct Driver {
    shared: Arc<Shared>,
    pub window: Window,
    pub viewer: Viewer,
    pub vault: Vault,
    pub inputs: Inputs,
    /// The inputs that steps have used, whose values are followed into later steps.
    pub followed: Inputs,
    /// The names in `inputs` that steps have given a value, and not the caller.
    bound: Vec<String>,
    pub uploads: Uploads,
    /// `Route::background`.
    pub background: Vec<String>,
    /// When each action was sent, the opening of the first page included.
    action_times: Vec<f64>,
    /// The fields that have been set and not yet submitted.
    typed: Vec<typed::Typed>,
    /// The field that has just been seen to hold its value, so that it need not be asked again.
    just_set: Option<(NodeId, Contents)>,
    /// The same for one that has just been found, and when that was.
    just_found: Option<(NodeId, Instant, Glance)>,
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
            bound: Vec::new(),
            uploads,
            background: Vec::new(),
            action_times: Vec::new(),
            typed: Vec::new(),
            just_set: None,
            just_found: None,
            translated: false,
            unmet: None,
        }
    }

    /// Lets later steps use a value as `{{name}}`. One that the caller gave is never replaced.
    pub fn bind(&mut self, name: &str, text: String) {
        if !self.inputs.contains_key(name) {
            self.bound.push(name.into());
        }
        if self.bound.iter().any(|bound| bound == name) {
            self.followed
                .entry(name.into())
                .and_modify(|followed| followed.clone_from(&text));
            self.inputs.insert(name.into(), text);
        }
    }

    /// A loop's key stands for its row at once, before any step has used it.
    pub fn enter_row(&mut self, name: &str, key: &str) {
        self.inputs.insert(name.into(), key.into());
        self.followed.insert(name.into(), key.into());
    }

    /// Forgets all that steps have found since the inputs were these.
    pub fn return_to(&mut self, inputs: &Inputs) {
        self.inputs = inputs.clone();
        self.followed = inputs
            .clone()
            .into_iter()
            .filter(|(name, _)| self.followed.contains_key(name))
            .collect();
    }

    pub fn unbind(&mut self, name: &str) {
        self.inputs.remove(name);
        self.followed.remove(name);
    }

    /// Goes on in a page that another driver has worked in.
    pub fn take_over_from(&mut self, other: &Self) {
        self.vault.take_in(&other.vault);
        self.action_times.extend(&other.action_times);
        self.typed.clear();
    }

    /// Writes what is too large for a reply into the home, and returns the path.
    pub fn write_file(&self, name: &str, extension: &str, bytes: &[u8]) -> std::io::Result<String> {
        let folder = self.shared.home.downloads().with_file_name("results");
        waymark_api::private_folder(&folder)?;
        let path = folder.join(format!(
            "{name}-{}.{extension}",
            waymark_browser::now() as u64
        ));
        std::fs::write(&path, bytes).map(|()| path.display().to_string())
    }

    fn traffic(&self) -> Traffic<'_> {
        Traffic {
            background: &self.background,
        }
    }

    fn acted_at(&self) -> f64 {
        self.action_times.last().copied().unwrap_or_default()
    }
}
