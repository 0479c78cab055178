//! Export and import. A file brings steps, and never a secret's place, an approval or a tool for agents.

use std::collections::HashSet;
use std::path::Path;

use waymark_api::{
    ApiError, ExportFormat, ExportRoute, Exported, ImportPreview, ImportRoute, Imported, Result,
};
use waymark_convert::{Source, to_playwright};
use waymark_route::file::{EXTENSION, RouteFile};
use waymark_route::{Policy, Reach, Route, site_of};
use waymark_store::Store;

use crate::{Settings, catalogue};

/// Hiding anything shorter would garble the route.
const SHORTEST_HIDDEN: usize = 4;

pub fn export(store: &Store, ExportRoute { route, format }: &ExportRoute) -> Result<Exported> {
    let saved = store.find_route(route)?;
    let summary = store.route_summary(saved.id)?;
    let (task, name, aliases, policy) = (saved.task, saved.name, summary.aliases, saved.policy);
    let mut file = RouteFile {
        task,
        name,
        aliases,
        policy,
        route: saved.route,
        ..RouteFile::default()
    };
    let mut notes = hide_secrets(store, &mut file)?;
    notes.extend(
        file.route
            .calls()
            .filter(|_| *format == ExportFormat::Route)
            .map(|name| format!("It calls {name}. Export that too.")),
    );
    if summary.pending_repairs > 0 {
        notes.push("Its pending repairs are left out. Approve them, and export it again.".into());
    }
    let mut exported = export_file(&file, *format);
    exported.notes.extend(notes);
    Ok(exported)
}

pub fn export_file(file: &RouteFile, format: ExportFormat) -> Exported {
    match format {
        ExportFormat::Route => Exported {
            file_name: format!("{}.{EXTENSION}", file.name),
            text: file.text(),
            notes: Vec::new(),
        },
        ExportFormat::Playwright => {
            let script = to_playwright(file);
            Exported {
                file_name: format!("{}.spec.ts", file.name),
                text: script.text,
                notes: script.notes,
            }
        }
    }
}

/// A route may hold a text that became a secret only after it was learned.
fn hide_secrets(store: &Store, file: &mut RouteFile) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for site in file.route.reach().sites {
        for (name, value) in store
            .secrets(&site)?
            .into_iter()
            .filter(|(_, value)| value.chars().count() >= SHORTEST_HIDDEN)
        {
            let (before, slot) = (
                file.route.clone(),
                format!(
                    "{{{{secret:{}}}}}",
                    name.split('@').next().unwrap_or_default()
                ),
            );
            // A password such as "password" is in its own slot.
            let hide = |text: &str| {
                text.split(&slot)
                    .map(|part| part.replace(&value, &slot))
                    .collect::<Vec<_>>()
                    .join(&slot)
            };
            for step in &mut file.route.steps {
                step.map_seen(&hide);
                step.intent = hide(&step.intent);
                if let waymark_route::Action::Fill { text } = &mut step.action
                    && *text == value
                {
                    text.clone_from(&slot);
                }
            }
            if file.route != before {
                notes.push(format!("The route held the value of the secret {name}. The file has {slot} in its place."));
            }
        }
    }
    Ok(notes)
}

/// Also says which of the routes that it calls this home lacks.
fn reach_through_calls(store: &Store, route: &Route) -> (Reach, Vec<String>) {
    let (mut reach, mut notes, mut met) = (route.reach(), Vec::new(), HashSet::new());
    let mut waiting: Vec<_> = route.calls().map(String::from).collect();
    while let Some(name) = waiting.pop() {
        match met.insert(name.clone()).then(|| store.find_route(&name)) {
            Some(Ok(called)) => {
                reach.take_in(called.route.reach());
                waiting.extend(called.route.calls().map(String::from));
            }
            Some(Err(_)) => notes.push(format!(
                "It calls {name}, which this home does not have. Import that too."
            )),
            None => {}
        }
    }
    (reach, notes)
}

/// A file that has been read and checked. Nothing is stored yet.
pub struct ImportedFile {
    file: RouteFile,
    /// The site, name and value of each password that the file had in plain sight.
    passwords: Vec<(String, String, String)>,
    left_out: Vec<String>,
    notes: Vec<String>,
}

impl ImportedFile {
    pub fn read(store: &Store, settings: &Settings, import: &ImportRoute) -> Result<Self> {
        let wrong = |problem: &str| {
            ApiError::invalid(format!(
                "{}: {}.",
                import.file_name,
                problem.trim_end_matches('.')
            ))
        };
        let stem = Path::new(&import.file_name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let mut source = Source::read(&import.text, &stem).map_err(|problem| wrong(&problem))?;
        let route = &source.file.route;
        catalogue::check_route(route, settings).map_err(|error| wrong(&error.message))?;
        let (mut passwords, mut notes) = (Vec::<(String, String, String)>::new(), Vec::new());
        for password in source.passwords() {
            let mut known = store.secrets(&password.site)?;
            known.extend(
                passwords
                    .iter()
                    .filter(|(site, ..)| *site == password.site)
                    .map(|(_, name, value)| (name.clone(), value.clone())),
            );
            let same = known
                .iter()
                .find(|(_, value)| value == password.text)
                .map(|(name, _)| name.clone());
            let mut names = std::iter::once("password".to_owned())
                .chain((2..).map(|number| format!("password_{number}")));
            let name = same
                .or_else(|| names.find(|name| known.iter().all(|(taken, _)| taken != name)))
                .unwrap_or_default();
            let value = std::mem::replace(password.text, format!("{{{{secret:{name}}}}}"));
            notes.push(format!(
                "The file holds a password. It is kept as the secret {name} of {}, and not in the route.",
                password.site
            ));
            passwords.push((password.site, name, value));
        }
        if source.file.policy == Policy::Auto {
            source.file.policy = Policy::Try;
            notes.push("It asks for the policy auto, which approves its own repairs. A file cannot set that.".into());
        }
        Ok(Self {
            file: source.file,
            passwords,
            left_out: source.left_out,
            notes,
        })
    }

    pub fn preview(&self, store: &Store) -> Result<ImportPreview> {
        let (file, (reach, not_here)) = (&self.file, reach_through_calls(store, &self.file.route));
        let sites = store.list_sites()?;
        let is_there = |name: &String| {
            let on_its_sites = sites
                .iter()
                .filter(|site| reach.sites.contains(&site.site))
                .flat_map(|site| &site.secrets);
            on_its_sites
                .chain(self.passwords.iter().map(|(_, name, _)| name))
                .any(|known| known == name)
        };
        let known = store.route_for(&site_of(&file.route.url).unwrap_or_default(), &file.task)?;
        let for_tests = (!file.with.is_empty() || !file.tags.is_empty()).then(|| {
            "Its `with` and `tag` lines are for `waymark test`, and stay in the file.".to_owned()
        });
        Ok(ImportPreview {
            task: file.task.clone(),
            url: file.route.url.clone(),
            lines: file.route.steps.iter().map(|step| step.line()).collect(),
            missing_secrets: reach
                .secrets
                .iter()
                .filter(|name| !is_there(name))
                .cloned()
                .collect(),
            replaces: known
                .filter(|known| !known.route.does_the_same_as(&file.route))
                .map(|known| known.name),
            notes: self
                .left_out
                .iter()
                .chain(&self.notes)
                .cloned()
                .chain(not_here)
                .chain(for_tests)
                .collect(),
            reach,
        })
    }

    fn keep_passwords(&self, store: &Store) -> Result<()> {
        Ok(self
            .passwords
            .iter()
            .try_for_each(|(site, name, value)| store.set_secret(site, name, value))?)
    }

    pub fn import(self, store: &Store, replace: bool) -> Result<Imported> {
        let preview = self.preview(store)?;
        if let Some(name) = preview.replaces.as_ref().filter(|_| !replace) {
            return Err(ApiError::conflict(format!(
                "The route {name} has that task on that site, with other steps. Import with --replace to make the file \
                 its next version, or change the file's task."
            )));
        }
        self.keep_passwords(store)?;
        let known = store.route_for(
            &site_of(&self.file.route.url).unwrap_or_default(),
            &self.file.task,
        )?;
        let saved = store.save_imported(&self.file)?;
        let unchanged = known.is_some_and(|known| known.version == saved.version);
        Ok(Imported {
            name: saved.name,
            version: saved.version,
            unchanged,
            preview,
        })
    }

    /// As a route file. What it lacks is written at its end, where a review sees it.
    pub fn convert(self, store: &Store) -> Result<Exported> {
        self.keep_passwords(store)?;
        let mut exported = export_file(&self.file, ExportFormat::Route);
        let comments = self
            .left_out
            .iter()
            .map(|note| format!("\n# {}", note.replace(char::is_control, " ")));
        exported
            .text
            .extend(comments.chain((!self.left_out.is_empty()).then(|| "\n".into())));
        Ok(Exported {
            notes: [self.left_out, self.notes].concat(),
            ..exported
        })
    }
}
