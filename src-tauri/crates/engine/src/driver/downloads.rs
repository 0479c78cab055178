//! Files that steps bring or make: where they are put, and what they say.

use std::path::Path;

use serde_json::Value;
use waymark_route::check::{Download, Observation};
use waymark_route::syntax::quote;
use waymark_route::{Action, Cause, Step, Trouble};

use super::files::{check_file, text_of_file};
use super::read::says;
use super::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use crate::saving::save_copy;

impl Driver {
    /// Refuses before the action what would fail after it.
    pub fn check_saved_path(&self, step: &Step) -> Outcome<()> {
        let place = step
            .saved_path()
            .map(|path| self.files.place_for(&self.shared.settings(), path));
        place.transpose().map(drop).map_err(Failure::misuse)
    }

    pub(super) fn check_download(&self, step: &Step, seen: &Observation) -> Outcome<()> {
        match &seen.download {
            Some(Download::Saved { path }) => check_file(step, path),
            _ if step.save_as.is_some() => {
                Err(Failure::unmet(Cause::NoDownload).expecting("it brings a file to save"))
            }
            _ => Ok(()),
        }
    }

    /// Returns the path where it lies in the end.
    pub(super) fn keep_download(
        &mut self,
        step: &Step,
        seen: &Observation,
    ) -> Outcome<Option<Value>> {
        match &seen.download {
            Some(Download::Saved { path }) => {
                self.put_away(path, step.save_as.as_deref()).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn put_away(&mut self, file: &str, wanted: Option<&str>) -> Outcome<Value> {
        // A test's files end with its suite.
        let wanted = wanted.filter(|_| !self.files.saves_nothing && self.shared.context.is_none());
        let path = match wanted {
            None => file.into(),
            Some(wanted) => {
                let mut place = self
                    .files
                    .place_for(&self.shared.settings(), wanted)
                    .map_err(Failure::misuse)?;
                if wanted.ends_with(std::path::is_separator) {
                    place.push(Path::new(file).file_name().unwrap_or_default());
                }
                let saved = save_copy(Path::new(file), &place).map_err(|error| {
                    let (path, error) = (
                        place.display().to_string(),
                        format!("{error}. It is kept as {file}"),
                    );
                    Failure::new(Trouble::Site, Cause::NotSaved { path, error })
                })?;
                if saved != Path::new(file) {
                    let _ = std::fs::remove_file(file);
                }
                saved.display().to_string()
            }
        };
        Ok(self.last_download.insert(path).as_str().into())
    }

    pub(super) async fn do_file_step(
        &mut self,
        action: &Action,
        progress: &Progress,
    ) -> Outcome<Option<Value>> {
        if let Action::Print { path } = action {
            return self.print(path, progress).await.map(Some);
        }
        let path = self
            .last_download
            .clone()
            .ok_or_else(|| Failure::new(Trouble::Absent, Cause::NoDownload))?;
        let text = text_of_file(&path).await?;
        match action {
            Action::ExpectDownload { text: expected } => {
                let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                let text = spaced(&text);
                if says(&text, &spaced(expected))
                    && !is_only_in_longer_numbers(&text, &spaced(expected))
                {
                    return Ok(None);
                }
                Err(
                    Failure::new(Trouble::Absent, Cause::FileSays { path, text })
                        .expecting(format!("the download says {}", quote(expected))),
                )
            }
            _ => Ok(Some(text.trim().into())),
        }
    }

    async fn print(&mut self, path: &str, progress: &Progress) -> Outcome<Value> {
        self.await_aftermath(progress).await?;
        if let Some(blocker) = self.quiet().await?.blocker() {
            return Err(blocker);
        }
        let file = self
            .write_file("page", "pdf", &self.window.pdf().await?)
            .map_err(|error| {
                Failure::new(
                    Trouble::Site,
                    Cause::NotSaved {
                        path: path.into(),
                        error: error.to_string(),
                    },
                )
            })?;
        self.put_away(&file, Some(path))
    }
}

/// `INV-30-2` is another invoice than `INV-30`.
fn is_only_in_longer_numbers(text: &str, expected: &str) -> bool {
    let (text, expected) = (text.to_lowercase(), expected.to_lowercase());
    let goes_on = |own: Option<char>, beyond: Vec<char>| {
        own.is_some_and(|own| own.is_ascii_digit())
            && matches!(beyond[..], ['-' | '/' | '_', '0'..='9'])
    };
    let mut places = text.match_indices(&expected).peekable();
    places.peek().is_some()
        && places.all(|(at, _)| {
            goes_on(
                expected.chars().next(),
                text[..at].chars().rev().take(2).collect(),
            ) || goes_on(
                expected.chars().last(),
                text[at + expected.len()..].chars().take(2).collect(),
            )
        })
}

#[test]
fn a_number_is_not_found_in_a_longer_one() {
    let is_missed = |text| is_only_in_longer_numbers(text, "INV-30");
    assert!(is_missed("Invoice inv-30-2") && is_only_in_longer_numbers("2026/30", "30"));
    assert!(!is_missed("INV-30-2 replaces INV-30.") && !is_missed("INV-30 - 2 items"));
}
