//! `completions` and `man`, made from the commands' own help.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use waymark_api::{ApiError, Result};

use crate::arguments::Arguments;
use crate::output::Output;

fn show(bytes: &[u8], output: Output) {
    let text = String::from_utf8_lossy(bytes);
    output.show(&json!({ "text": text }), || text.trim_end().into());
}

pub fn completions(shell: Shell, output: Output) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "waymark", &mut script);
    show(&script, output);
}

pub fn man(folder: Option<PathBuf>, output: Output) -> Result<()> {
    let failed = |error| {
        ApiError::invalid(format!(
            "The man pages cannot be written: {error}. Name a folder that can be."
        ))
    };
    let Some(folder) = folder else {
        let mut page = Vec::new();
        return clap_mangen::Man::new(Arguments::command())
            .render(&mut page)
            .map(|()| show(&page, output))
            .map_err(failed);
    };
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
        .map_err(failed)?;
    output.show(&json!({ "folder": folder.to_string_lossy() }), || {
        format!("The man pages are in {}.", folder.display())
    });
    Ok(())
}
