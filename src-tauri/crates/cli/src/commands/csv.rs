//! `--csv`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use waymark_api::{Api, ApiError, Client, Result, Results, save_csv};

use crate::chore_arguments::Csv;
use crate::output::{Output, aside, block};

pub enum Destination {
    Nowhere,
    StandardOutput,
    File(PathBuf),
}

impl Destination {
    /// Refuses before the run what would fail after it. `source` is the file that a batch reads.
    pub fn of(Csv { csv }: Csv, source: Option<&Path>, output: Output) -> Result<Self> {
        let Some(path) = csv else {
            return Ok(Self::Nowhere);
        };
        if path == Path::new("-") {
            let clash = || {
                ApiError::invalid("--json and --csv both want standard output. Give --csv a file.")
            };
            return if output.json {
                Err(clash())
            } else {
                Ok(Self::StandardOutput)
            };
        }
        let refuse = |why: &str| {
            ApiError::invalid(format!(
                "{} {why}. Give --csv another file.",
                path.display()
            ))
        };
        let full = std::path::absolute(&path).map_err(|_| refuse("is no path"))?;
        if full.exists() && !full.is_file() || !full.parent().is_some_and(Path::is_dir) {
            return Err(refuse("is not a file in a folder that exists"));
        }
        if source
            .and_then(|source| source.canonicalize().ok())
            .is_some_and(|source| full.canonicalize().ok() == Some(source))
        {
            return Err(refuse("holds the rows"));
        }
        Ok(Self::File(full))
    }

    /// As [`Output::show`], but out of the way of a CSV on standard output.
    pub fn show(&self, output: Output, value: &impl Serialize, text: impl FnOnce() -> String) {
        match self {
            Self::StandardOutput => aside(
                console::strip_ansi_codes(&text())
                    .lines()
                    .filter(|line| !is_value(line))
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            _ => output.show(value, text),
        }
    }

    pub async fn write(&self, client: &Client, of: Results) -> Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::File(path) => save_csv(path, &client.get_csv(of).await?),
            Self::StandardOutput => {
                let csv = client.get_csv(of).await?;
                let text = if io::stdout().is_terminal() {
                    block(&csv) + "\n"
                } else {
                    csv
                };
                let _ = io::stdout().write_all(text.as_bytes());
                Ok(())
            }
        }
    }
}

fn is_value(line: &str) -> bool {
    line.split_once(" = ")
        .is_some_and(|(name, _)| !name.contains(' '))
}
