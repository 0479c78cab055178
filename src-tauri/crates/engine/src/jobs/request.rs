//! Reads a call: which job it is for, and whether it can be done at all. Nothing has moved yet.

use std::hash::BuildHasher;
use std::path::PathBuf;
use std::sync::Arc;

use waymark_api::{Call, DEFAULT_PROFILE, Dialect, Inputs, Origin, Purpose};
use waymark_browser::Chord;
use waymark_route::syntax::{Line, parse_lines, quote};
use waymark_route::template::{is_name, url_with_inputs};
use waymark_route::words::clip;
use waymark_route::{Action, BrowserSetup, Step, site_of, task_key};
use waymark_store::SavedRoute;

use super::pace::Pace;
use super::reply::{nearest_routes, offers};
use super::status::Key;
use crate::file_access::FileAccess;
use crate::secrets::Environment;
use crate::shared::Shared;

const LONGEST_TASK: usize = 300;
const MOST_INPUTS: usize = 100;

#[derive(Clone)]
pub struct Request {
    pub key: Key,
    pub task: String,
    /// Where to start, as the caller wrote it. Absent for a saved route's own start.
    pub url: Option<String>,
    pub saved: Option<SavedRoute>,
    /// The route that this task had before it was retired.
    pub retired: Option<SavedRoute>,
    pub lines: Vec<(usize, Line)>,
    pub save: bool,
    pub inputs: Inputs,
    pub origin: Origin,
    pub dialect: Dialect,
    pub purpose: Purpose,
    pub files: FileAccess,
    /// It sends nothing, as a rehearsal does not either.
    pub dry_run: bool,
    pub rehearse: bool,
    /// For the rehearsal that follows a `save`: whether its inputs are others than the route was learned with.
    pub trial: Option<bool>,
    /// For a row of a batch.
    pub pace: Option<Arc<Pace>>,
    /// The full path of the file that its values are added to.
    pub append: Option<String>,
    pub environment: Environment,
    /// A task that is being learned, or another route, has asked for it.
    pub is_inner: bool,
    /// It is run to see whether a write took effect, so it may well not find what it looks for.
    pub is_proof: bool,
    /// The run whose record it goes on with, after a write that has been proved.
    pub takes_up: Option<i64>,

    /// Two calls with the same one are the same call.
    pub signature: String,
}

impl Request {
    /// `open` lists the jobs that have a window.
    pub fn read(
        shared: &Shared,
        mut call: Call,
        open: impl FnOnce() -> Vec<Key>,
    ) -> Result<Self, String> {
        let dialect = call.dialect;
        let task = call.task.split_whitespace().collect::<Vec<_>>().join(" ");
        if task_key(&task).is_empty() || task.chars().count() > LONGEST_TASK {
            return Err(format!(
                "task must say the job in at most {LONGEST_TASK} characters, or name a route"
            ));
        }
        if call.inputs.len() > MOST_INPUTS || call.inputs.keys().any(|name| !is_name(name)) {
            return Err(format!(
                "inputs takes at most {MOST_INPUTS} values, named with letters, digits and _"
            ));
        }

        let lines = parse_lines(call.steps.as_deref().unwrap_or_default())
            .map_err(|error| error.to_string())?;
        for (number, line) in &lines {
            check_line(shared, line).map_err(|problem| format!("line {number}: {problem}"))?;
            if matches!(line, Line::Try(_)) && !call.save && call.purpose != Purpose::Learn {
                return Err(format!(
                    "line {number}: try rehearses the route once it is saved. Send it with {}",
                    dialect.argument("save")
                ));
            }
            // The start address may need it before the line has its turn.
            if let Line::Input(input) = line {
                let value = input.value(
                    call.inputs.get(&input.name).map(String::as_str),
                    crate::today(),
                );
                call.inputs.insert(
                    input.name.clone(),
                    value.map_err(|problem| format!("line {number}: {problem}"))?,
                );
            }
        }

        if call.append.is_some() && call.origin == Origin::Agent {
            return Err("only a person can have rows added to a file".into());
        }
        let append = call
            .append
            .as_deref()
            .map(|file| crate::deliveries::file_to_append_to(file, call.folder.as_deref()))
            .transpose()?;
        let written = call
            .url
            .as_deref()
            .map(str::trim)
            .filter(|url| !url.is_empty())
            .map(with_scheme);
        let parsed = written
            .as_ref()
            .map(|url| {
                shared
                    .settings()
                    .check_url(&url_with_inputs(url, &call.inputs))
            })
            .transpose()?;
        let site = parsed.as_ref().and_then(|url| site_of(url.as_str()));
        let route = match (&call.same_as, call.purpose) {
            (_, Purpose::SignIn) if site.is_none() => {
                return Err(format!(
                    "give {}: the page to sign in on",
                    dialect.argument("url")
                ));
            }
            (_, Purpose::SignIn) => None,
            (Some(name), _) if !name.is_empty() => Some(confirm_alias(
                shared,
                &task,
                name,
                site.as_deref(),
                dialect,
            )?),
            _ => find_route(shared, &task, site.as_deref(), dialect)?,
        };
        let (retired, saved) = if route.as_ref().is_some_and(|route| route.retired) {
            (route, None)
        } else {
            (None, route)
        };
        if (call.dry_run || call.rehearse) && (call.purpose != Purpose::Replay || !lines.is_empty())
        {
            return Err(
                "a dry run or a rehearsal replays a saved route, and takes no steps".into(),
            );
        }
        if saved.is_none() && call.purpose == Purpose::Replay {
            return Err(match &retired {
                Some(route) => format!(
                    "{} is retired. Learn it anew with `waymark learn`",
                    route.name
                ),
                None => format!(
                    "there is no route {}. See `waymark list`.{}",
                    quote(&task),
                    nearest_routes(shared, &task, site.as_deref(), "The nearest")
                ),
            });
        }
        let known = saved.as_ref().or(retired.as_ref());
        let profile = profile_for(call.profile, known);
        shared
            .home
            .profile(&profile)
            .map_err(|error| error.message)?;
        let task = known.map_or(task, |route| route.task.clone());
        let site = site.or_else(|| Some(known?.site.clone())).map_or_else(
            || site_being_learned(shared, open(), &task, &profile, dialect),
            Ok,
        )?;
        let is_bare = parsed.is_some_and(|url| {
            url.path() == "/" && url.query().is_none() && url.fragment().is_none()
        });

        // No task's key ends in a full stop, so a sign-in is never taken for a task of that name.
        let key = Key {
            profile,
            site,
            task: task_key(&task)
                + if call.purpose == Purpose::SignIn {
                    "."
                } else {
                    ""
                },
            worker: if call.rehearse { Key::REHEARSAL } else { 0 },
        };
        let url = written.filter(|_| !is_bare || known.is_none() || call.purpose == Purpose::Learn);
        Ok(Self {
            signature: format!(
                "{key:?} {url:?} {:?} {:?} {} {}",
                call.inputs,
                call.steps,
                call.save,
                if call.rehearse {
                    "rehearse"
                } else if call.dry_run {
                    "true"
                } else {
                    "false"
                }
            ),
            dry_run: call.dry_run || call.rehearse,
            rehearse: call.rehearse,
            trial: None,
            pace: None,
            append,
            files: FileAccess {
                folder: call.folder.map(PathBuf::from),
                restricted: call.origin == Origin::Agent,
                saves_nothing: false,
            },
            environment: Environment::new(call.secrets, call.origin, &key.site, &key.profile),
            is_inner: false,
            is_proof: false,
            takes_up: None,
            key,
            task,
            url,
            saved,
            retired,
            lines,
            save: call.save,
            inputs: call.inputs,
            origin: call.origin,
            dialect,
            purpose: call.purpose,
        })
    }

    /// For a route that this one's calls.
    pub fn within(&self, called: SavedRoute, inputs: Inputs) -> Self {
        Self {
            saved: Some(called),
            retired: None,
            url: None,
            lines: Vec::new(),
            inputs,
            is_inner: true,
            trial: None,
            takes_up: None,
            ..self.clone()
        }
    }

    /// Whether the route's notifiers hear of it. A batch tells of its rows once, and whoever tries a route out is looking at it.
    pub fn is_news(&self) -> bool {
        let is_tried_out = self.trial.is_some()
            || self.dry_run && (!self.rehearse || self.origin == Origin::Studio);
        !self.is_inner && !self.is_proof && !is_tried_out && self.origin != Origin::Batch
    }

    /// The signature in a form that can be stored.
    pub fn digest(&self) -> i64 {
        std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default()
            .hash_one(&self.signature) as i64
    }

    /// The browser that the task is learned in: as a line says, or as its route had it.
    pub fn browser(&self) -> BrowserSetup {
        let written = self.lines.iter().find_map(|(_, line)| {
            if let Line::Browser(setup) = line {
                Some(setup)
            } else {
                None
            }
        });
        let earlier = self
            .saved
            .as_ref()
            .or(self.retired.as_ref())
            .map(|saved| &saved.route.browser);
        written.or(earlier).cloned().unwrap_or_default()
    }

    pub fn start_url(&self) -> Option<String> {
        self.url.clone().or_else(|| {
            Some(
                self.saved
                    .as_ref()
                    .or(self.retired.as_ref())?
                    .route
                    .url
                    .clone(),
            )
        })
    }
}

/// A route that was recorded stays in its profile unless another is named.
pub fn profile_for(named: Option<String>, route: Option<&SavedRoute>) -> String {
    named
        .filter(|name| !name.is_empty())
        .or_else(|| route?.profile.clone())
        .unwrap_or_else(|| DEFAULT_PROFILE.into())
}

/// People leave the scheme out. This machine's own sites rarely have a certificate.
pub fn with_scheme(url: &str) -> String {
    let has_scheme = url.split_once(':').is_some_and(|(scheme, rest)| {
        !scheme.contains(['/', '[']) && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    let is_local = ["localhost", "127.", "[::1]"]
        .iter()
        .any(|host| url.starts_with(host));
    if has_scheme || url.starts_with("{{") {
        url.into()
    } else {
        format!("http{}://{url}", if is_local { "" } else { "s" })
    }
}

fn check_line(shared: &Shared, line: &Line) -> Result<(), String> {
    let (Line::Do(instruction) | Line::Insert(instruction)) = line else {
        return Ok(());
    };
    match &instruction.action {
        Action::Press { key } => Chord::parse(key).map(drop),
        Action::Go { url }
            if !url.starts_with(['/', '?', '#'])
                && !url.starts_with("{{")
                && !url.contains("secret:") =>
        {
            shared.settings().check_url(url).map(drop)
        }
        _ => {
            let mut step = Step::unseen(0, instruction);
            // Refs are in order here; they are turned into fingerprints.
            step.target
                .iter_mut()
                .chain(&mut step.destination)
                .for_each(|target| target.query = "button".into());
            step.validate()
        }
    }
}

fn find_route(
    shared: &Shared,
    task: &str,
    site: Option<&str>,
    dialect: Dialect,
) -> Result<Option<SavedRoute>, String> {
    let store = &shared.store;
    let failed = |error: waymark_store::StoreError| error.to_string();
    let named = store
        .route_named(task)
        .map_err(failed)?
        .filter(|route| site.is_none_or(|site| site == route.site));
    if let Some(site) = site {
        return Ok(store.route_for(site, task).map_err(failed)?.or(named));
    }
    let mut routes = store.routes_for_task(task).map_err(failed)?;
    routes.sort_by_key(|route| route.retired);
    match routes.as_slice() {
        // A task of one word is also the name of its first route, and must not hide the others.
        [_, second, ..]
            if !second.retired && named.as_ref().is_none_or(|route| route.name != task) =>
        {
            let listed: Vec<_> = routes
                .iter()
                .take(8)
                .map(|route| format!("{} on {}", route.name, route.site))
                .collect();
            Err(format!(
                "several routes have that task. Give {} of these names: {}",
                dialect.either("url, or one", "one"),
                listed.join(", ")
            ))
        }
        _ => Ok(named.or(routes.into_iter().next())),
    }
}

/// The route that an agent says its wording means. From now on the wording names it.
fn confirm_alias(
    shared: &Shared,
    task: &str,
    name: &str,
    site: Option<&str>,
    dialect: Dialect,
) -> Result<SavedRoute, String> {
    let store = &shared.store;
    let route = store.route_named(name).map_err(|error| error.to_string())?;
    let route = route.ok_or_else(|| {
        format!(
            "there is no route named {}.{}",
            quote(&clip(name, 80)),
            offers(shared, task, site, dialect)
        )
    })?;
    if let Some(site) = site.filter(|site| *site != route.site) {
        return Err(format!(
            "{name} is a route of {}, not of {site}. Leave out {} or {}",
            route.site,
            dialect.argument("url"),
            dialect.argument("route")
        ));
    }
    if task != name {
        store
            .add_alias(route.id, task)
            .map_err(|error| error.to_string())?;
        shared.emit(waymark_api::Event::Routes);
    }
    Ok(route)
}

fn site_being_learned(
    shared: &Shared,
    open: Vec<Key>,
    task: &str,
    profile: &str,
    dialect: Dialect,
) -> Result<String, String> {
    let stored = shared.store.list_jobs().unwrap_or_default().into_iter();
    let stored = stored.map(|job| Key {
        profile: job.key.profile,
        site: job.key.site,
        task: task_key(&job.key.task),
        worker: 0,
    });
    let is_it = |key: &Key| key.task == task_key(task) && key.profile == profile;
    let mut sites: std::collections::BTreeSet<_> = open
        .into_iter()
        .chain(stored)
        .filter(is_it)
        .map(|key| key.site)
        .collect();
    match (sites.pop_first(), sites.is_empty()) {
        (Some(site), true) => Ok(site),
        (Some(_), false) => Err(format!(
            "that task is being learned on several sites. Give {}",
            dialect.argument("url")
        )),
        _ => Err(format!(
            "there is no route {}. Give {} to learn it.{}",
            quote(&clip(task, 80)),
            dialect.argument("url"),
            offers(shared, task, None, dialect)
        )),
    }
}
