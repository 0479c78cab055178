//! What a person hands in to be imported: a route file, or a recording.

use waymark_route::file::RouteFile;
use waymark_route::template::slots;
use waymark_route::{Action, Step, site_of};

use crate::recorder::{self, Converted};

const PASSWORD_WORDS: [&str; 8] = [
    "password",
    "passwd",
    "pwd",
    "passcode",
    "passphrase",
    "passwort",
    "mot de passe",
    "contraseña",
];

#[derive(Debug)]
pub struct Source {
    pub file: RouteFile,
    /// The steps of a recording that the route lacks, and why.
    pub left_out: Vec<String>,
    /// For each step, the address that was opened last.
    pub(crate) pages: Vec<String>,
}

/// A text in plain sight that a step types into what is called a password field.
pub struct Password<'a> {
    pub site: String,
    pub text: &'a mut String,
}

impl Source {
    /// `task` is for one that names none.
    pub fn read(text: &str, task: &str) -> Result<Self, String> {
        let json = text.trim_start_matches('\u{feff}').trim_start();
        if json.starts_with(['{', '[']) {
            let Converted {
                file,
                left_out,
                pages,
            } = recorder::read(json, task)?;
            return Ok(Self {
                file,
                left_out,
                pages,
            });
        }
        let file = RouteFile::read(text, task).map_err(|error| error.to_string())?;
        let pages = file.route.steps.iter().scan(&file.route.url, |page, step| {
            if let Action::Go { url } = &step.action
                && site_of(url).is_some()
            {
                *page = url;
            }
            Some(page.clone())
        });
        Ok(Self {
            pages: pages.collect(),
            file,
            left_out: Vec::new(),
        })
    }

    pub fn passwords(&mut self) -> impl Iterator<Item = Password<'_>> {
        let steps = self
            .file
            .route
            .steps
            .iter_mut()
            .zip(&self.pages)
            .filter(|(step, _)| names_a_password(step));
        steps.filter_map(|(step, page)| match &mut step.action {
            Action::Fill { text } if !text.is_empty() && slots(text).is_empty() => Some(Password {
                site: site_of(page)?,
                text,
            }),
            _ => None,
        })
    }
}

fn names_a_password(step: &Step) -> bool {
    let Some((sketch, target)) = step.sketch.as_ref().zip(step.target.as_ref()) else {
        return step.types_password();
    };
    // What a field lies in may be a form for passwords, and hold a user name too.
    let own_name = |query: &String| {
        query
            .rsplit(['>'])
            .next()
            .unwrap_or_default()
            .to_lowercase()
    };
    let mut names = sketch
        .alternatives
        .iter()
        .chain([&target.query])
        .map(own_name);
    names.any(|name| PASSWORD_WORDS.iter().any(|word| name.contains(word)))
}
