//! What a driver carries from one step to the next.

use std::sync::Arc;

use waymark_api::Inputs;
use waymark_browser::{Contents, Element, Window};
use waymark_route::Step;
use waymark_route::check::Traffic;
use waymark_route::rows::Row;
use waymark_route::view::Viewer;

use super::gate::Sent;
use crate::file_access::FileAccess;
use crate::secrets::Vault;
use crate::shared::Shared;

/// A field that a step has set, and that has not been submitted.
pub(super) struct Typed {
    /// With this run's inputs in it.
    pub step: Step,
    pub element: Element,
    /// What it held afterwards.
    pub held: Contents,
    /// Absent if a person set it.
    pub sent: Option<Sent>,
}

/// What a step has typed or chosen, which a write may carry.
pub(super) struct Entered {
    pub element: waymark_route::view::NodeId,
    pub label: String,
    pub template: String,
    pub option_value: Option<String>,
    pub is_file: bool,
}

impl Entered {
    /// As a page gets it, which is told a file's name and not its path.
    pub fn text(&self, inputs: &Inputs) -> String {
        let text = waymark_route::template::with_inputs(&self.template, inputs);
        match std::path::Path::new(&text).file_name() {
            Some(name) if self.is_file => name.to_string_lossy().into(),
            _ => text,
        }
    }
}

/// A list whose pages a step has turned.
pub(super) struct Turned {
    pub columns: Vec<String>,
    pub first_address: String,
    pub first_rows: Vec<Row>,
    /// What it was last seen to show.
    pub rows: Vec<Row>,
}

pub struct Driver {
    pub(super) shared: Arc<Shared>,
    pub window: Window,
    pub viewer: Viewer,
    pub vault: Vault,
    pub inputs: Inputs,
    /// The inputs that steps have used, whose values are followed into later steps.
    pub followed: Inputs,
    /// The names in `inputs` that steps have given a value, and not the caller.
    pub(super) bound: Vec<String>,
    pub files: FileAccess,
    /// `Route::background`.
    pub background: Vec<String>,
    /// The writes that steps have been seen to cause. However late and often they come, they are no polls.
    pub(super) own_writes: Vec<String>,
    /// When each action was sent, the opening of the first page included.
    pub(super) action_times: Vec<f64>,
    pub(super) typed: Vec<Typed>,
    pub(super) entered: Vec<Entered>,
    /// The elements that steps have acted on.
    pub(super) worked: Vec<Element>,
    /// Stands over the current step's writes.
    pub(super) guard: Option<(
        waymark_browser::WriteGuard,
        waymark_route::check::Inspection,
    )>,
    /// When the page will have done what it put off as fields were set.
    pub(super) deferred_until: f64,
    /// The fields that a secret has been typed into.
    pub(super) secret_fields: Vec<Element>,
    pub(super) turned: Vec<Turned>,
    /// The path of the last file that a step has brought or made.
    pub(super) last_download: Option<String>,
    /// The names that steps were taught without their figures.
    pub(super) varying: Vec<String>,
    /// The other cells of the open loops' rows, under names of their own.
    pub row_cells: Inputs,
    /// The site is in another language than it was learned in.
    pub(super) translated: bool,
}

impl Driver {
    pub fn new(shared: Arc<Shared>, window: Window, inputs: Inputs, files: FileAccess) -> Self {
        Self {
            vault: Vault::new(shared.clone()),
            shared,
            window,
            inputs,
            files,
            viewer: Viewer::default(),
            followed: Inputs::new(),
            bound: Vec::new(),
            background: Vec::new(),
            own_writes: Vec::new(),
            action_times: Vec::new(),
            typed: Vec::new(),
            entered: Vec::new(),
            worked: Vec::new(),
            secret_fields: Vec::new(),
            turned: Vec::new(),
            last_download: None,
            varying: Vec::new(),
            row_cells: Inputs::new(),
            guard: None,
            deferred_until: 0.0,
            translated: false,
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

    /// The inputs that the caller gave.
    pub fn given_names(&self) -> impl Iterator<Item = &String> {
        self.inputs.keys().filter(|name| !self.bound.contains(name))
    }

    /// A loop's key stands for its row at once, before any step has used it.
    pub fn enter_row(&mut self, name: &str, key: &str) {
        // Another row's file must not pass for this one's.
        if self.inputs.insert(name.into(), key.into()).as_deref() != Some(key) {
            self.last_download = None;
        }
        self.followed.insert(name.into(), key.into());
    }

    /// Forgets all that steps have found since the inputs were these.
    pub fn return_to(&mut self, inputs: &Inputs) {
        self.inputs = inputs.clone();
        self.entered.clear();
        self.followed = inputs
            .clone()
            .into_iter()
            .filter(|(name, _)| self.followed.contains_key(name))
            .collect();
    }

    pub fn unbind(&mut self, name: &str) {
        self.inputs.remove(name);
        self.followed.remove(name);
        self.row_cells
            .retain(|cell, _| !cell.starts_with(&format!("{name}_cell_")));
    }

    /// Goes on in a page that another driver has worked in.
    pub fn take_over_from(&mut self, other: &Self) {
        self.vault.take_in(&other.vault);
        self.action_times.extend(&other.action_times);
        self.secret_fields
            .extend(other.secret_fields.iter().cloned());
        self.typed.clear();
        self.last_download = other.last_download.clone().or(self.last_download.take());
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

    pub(super) fn traffic(&self) -> Traffic<'_> {
        Traffic {
            background: &self.background,
        }
    }

    pub(super) fn acted_at(&self) -> f64 {
        self.action_times.last().copied().unwrap_or_default()
    }
}
