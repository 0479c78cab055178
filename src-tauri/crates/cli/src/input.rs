//! What the commands read: step files, secrets and answers.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use console::Term;
use waymark_api::{ApiError, Result, text_of};

/// `-` is standard input.
pub fn steps(path: &Path) -> Result<String> {
    let (name, text) = if path == Path::new("-") {
        ("standard input".into(), text_of(io::stdin()))
    } else {
        (
            path.display().to_string(),
            File::open(path).and_then(text_of),
        )
    };
    let text = text.map_err(|error| {
        ApiError::invalid(format!("The steps cannot be read from {name}: {error}."))
    })?;
    if text.trim().is_empty() {
        return Err(ApiError::invalid(format!(
            "There are no steps in {name}. Write one on each line: click \"Save\""
        )));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// `-` is standard input.
pub fn file(path: &Path) -> Result<String> {
    let text = if path == Path::new("-") {
        text_of(io::stdin())
    } else {
        File::open(path).and_then(text_of)
    };
    text.map_err(|error| ApiError::invalid(format!("{} cannot be read: {error}.", path.display())))
}

pub fn secret(name: &str) -> Result<String> {
    let value = if io::stdin().is_terminal() {
        let terminal = Term::stderr();
        terminal
            .write_str(&format!("Value of {name} (hidden): "))
            .and_then(|()| terminal.read_secure_line())
    } else {
        text_of(io::stdin())
    };
    let value =
        value.map_err(|error| ApiError::invalid(format!("The secret cannot be read: {error}.")))?;
    // The line end that `echo` adds is no part of it, but spaces may be.
    Ok(value
        .strip_suffix("\r\n")
        .or(value.strip_suffix('\n'))
        .unwrap_or(&value)
        .into())
}

/// Nothing if there is no terminal to ask on.
pub fn confirm(question: &str) -> Option<bool> {
    if !io::stdin().is_terminal() {
        return None;
    }
    let mut answer = String::new();
    Term::stderr()
        .write_str(&format!("{question} [y/N] "))
        .and_then(|()| io::stdin().read_line(&mut answer))
        .ok()?;
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
