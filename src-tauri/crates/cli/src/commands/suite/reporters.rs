//! Which reporters a run has, and where each one writes.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use waymark_api::{Access, ApiError, Result, replace_file};
use waymark_suite::{Folder, Outcome, Results, report};

use super::{github, terminal};
use crate::file_arguments::{Reporter, Reporting};
use crate::output::Output;

/// What coding agents set in the shells that they start, some of which are terminals.
const AGENT_VARIABLES: [&str; 8] = [
    "AI_AGENT",
    "AGENT",
    "CLAUDECODE",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
];

pub struct Reporters(Vec<Reporter>);

fn print(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}

fn takes_stdout(reporter: &Reporter) -> bool {
    match reporter {
        Reporter::List | Reporter::Dot | Reporter::Minimal => true,
        Reporter::Json(file) | Reporter::Junit(file) => file.as_deref() == Some(Path::new("-")),
        Reporter::Github | Reporter::Html => false,
    }
}

impl Reporters {
    pub fn new(reporting: &Reporting, output: Output) -> Result<Self> {
        let is_agent = AGENT_VARIABLES
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
        let asked = reporting
            .reporters
            .iter()
            .cloned()
            .chain(output.json.then(|| Reporter::Json(Some("-".into()))));
        Self::choose(asked.collect(), io::stdout().is_terminal() && !is_agent)
    }

    fn choose(mut chosen: Vec<Reporter>, for_a_person: bool) -> Result<Self> {
        chosen.dedup();
        let printing: Vec<_> = chosen
            .iter()
            .filter(|reporter| takes_stdout(reporter))
            .collect();
        match printing[..] {
            [] => chosen.push(if for_a_person {
                Reporter::List
            } else {
                Reporter::Minimal
            }),
            [Reporter::List | Reporter::Dot | Reporter::Minimal] => {}
            [_] if !chosen.contains(&Reporter::Github) => {}
            _ => {
                return Err(ApiError::invalid(
                    "Two of those reporters would write to standard output. Leave one out, or give it a file.",
                ));
            }
        }
        // The summary is the last line, and may name the others' files.
        chosen.sort_by_key(takes_stdout);
        Ok(Self(chosen))
    }

    pub fn tell(&self, outcome: &Outcome) {
        match self.0.last() {
            Some(Reporter::List) => print(&terminal::list_line(outcome)),
            Some(Reporter::Dot) => print(&terminal::dot(outcome)),
            _ => {}
        }
    }

    pub fn finish(&self, results: &Results, folder: &Folder) -> Result<ExitCode> {
        let report = self
            .0
            .contains(&Reporter::Html)
            .then(|| folder.path("index.html"));
        if matches!(self.0.last(), Some(Reporter::List | Reporter::Dot)) {
            print("\n");
        }
        for reporter in &self.0 {
            match reporter {
                Reporter::List | Reporter::Dot => {
                    print(&terminal::in_full(results, folder, report.as_deref()))
                }
                Reporter::Minimal => print(&terminal::minimal(results, folder, report.as_deref())),
                Reporter::Github => print(&github::annotations(results)),
                Reporter::Html => {
                    drop(folder.write("index.html", report::html(results, folder).as_bytes())?)
                }
                // Every run leaves that one in its folder.
                Reporter::Json(None) => {}
                Reporter::Json(Some(file)) => deliver(file.clone(), &report::json(results))?,
                Reporter::Junit(file) => deliver(
                    file.clone().unwrap_or(folder.path("junit.xml")),
                    &report::junit(results, folder),
                )?,
            }
        }
        Ok(if results.ok {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn deliver(file: PathBuf, text: &str) -> Result<()> {
    if file == Path::new("-") {
        print(text);
        return Ok(());
    }
    replace_file(&file, text, Access::AsUsual).map_err(|error| {
        ApiError::storage(format!(
            "{} cannot be written: {error}. Name another file.",
            file.display()
        ))
    })
}

#[test]
fn one_reporter_has_standard_output() {
    let printing = |names: &[&str], for_a_person| {
        let chosen = Reporters::choose(
            names.iter().map(|name| name.parse().unwrap()).collect(),
            for_a_person,
        );
        chosen.ok().and_then(|Reporters(mut chosen)| chosen.pop())
    };
    assert!(printing(&["junit", "json", "html"], true) == Some(Reporter::List));
    assert!(printing(&["github"], false) == Some(Reporter::Minimal));
    assert!(printing(&["junit=-", "html"], true) == Some(Reporter::Junit(Some("-".into()))));
    assert!(
        printing(&["dot", "json=-"], true).is_none()
            && printing(&["github", "json=-"], true).is_none()
    );
}
