//! `export` and `import`.

use std::path::Path;

use console::style;
use serde_json::json;
use waymark_api::{
    Access, Api, ApiError, ExportFormat, ExportRoute, Exported, ImportPreview, ImportRoute, Result,
    replace_file,
};
use waymark_route::file::{EXTENSION, RouteFile};

use crate::connection::connect;
use crate::file_arguments::{Export, Import};
use crate::input;
use crate::output::{Output, aside, clean, columns, indent};
use crate::words::count;

pub async fn export(
    Export {
        route,
        to,
        playwright,
    }: Export,
    output: Output,
) -> Result<()> {
    let is_script = to
        .as_deref()
        .and_then(Path::extension)
        .is_some_and(|extension| extension == "ts");
    let format = if playwright || is_script {
        ExportFormat::Playwright
    } else {
        ExportFormat::Route
    };
    let path = Path::new(&route);
    let exported = if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
    {
        let file = RouteFile::read(
            &input::file(path)?,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        );
        waymark_engine::export_file(
            &file.map_err(|error| ApiError::invalid(format!("{route}: {error}.")))?,
            format,
        )
    } else {
        connect()
            .await?
            .export_route(ExportRoute { route, format })
            .await?
    };
    deliver(&exported, to.as_deref(), output)
}

fn deliver(exported: &Exported, to: Option<&Path>, output: Output) -> Result<()> {
    match to.filter(|to| *to != Path::new("-")) {
        None => output.show(exported, || exported.text.trim_end().into()),
        Some(to) => {
            let is_folder = to.is_dir() || to.to_string_lossy().ends_with(std::path::is_separator);
            let path = if is_folder {
                to.join(&exported.file_name)
            } else {
                to.into()
            };
            // Nobody named this file, and it may hold comments and tags of its own.
            if is_folder && std::fs::read(&path).is_ok_and(|old| old != exported.text.as_bytes()) {
                let path = path.display();
                return Err(ApiError::invalid(format!(
                    "{path} exists and differs. To replace it, use `--to {path}`."
                )));
            }
            replace_file(&path, &exported.text, Access::AsUsual).map_err(|error| {
                ApiError::invalid(format!(
                    "{} cannot be written: {error}. Name another file.",
                    path.display()
                ))
            })?;
            output.show(&json!({ "file": path, "notes": exported.notes }), || {
                format!("Wrote {}.", path.display())
            });
        }
    }
    exported
        .notes
        .iter()
        .filter(|_| !output.json)
        .for_each(|note| aside(clean(note)));
    Ok(())
}

pub async fn import(
    Import {
        file,
        dry_run,
        replace,
        to,
    }: Import,
    output: Output,
) -> Result<()> {
    let file_name = if file == Path::new("-") {
        "standard input".into()
    } else {
        file.display().to_string()
    };
    let import = ImportRoute {
        text: input::file(&file)?,
        file_name,
        replace,
    };
    let client = connect().await?;
    if to.is_some() {
        return deliver(&client.convert_import(import).await?, to.as_deref(), output);
    }
    if dry_run {
        let preview = client.preview_import(import).await?;
        output.show(&preview, || {
            format!(
                "{}\n{}\nNothing was imported.",
                style(clean(&preview.task)).bold(),
                describe(&preview)
            )
        });
        return Ok(());
    }
    let imported = client.import_route(import).await?;
    output.show(&imported, || {
        let (name, version, reach) = (
            &imported.name,
            imported.version,
            describe(&imported.preview),
        );
        match imported.unchanged {
            true => format!("{name} has these steps already, as version {version}.\n{reach}"),
            false => format!("Imported {name} as version {version}.\n{reach}"),
        }
    });
    Ok(())
}

fn describe(preview: &ImportPreview) -> String {
    let reach = &preview.reach;
    let secret = |name: &String| {
        if preview.missing_secrets.contains(name) {
            format!("{name} (not stored yet)")
        } else {
            name.clone()
        }
    };
    let unlearned = (reach.unlearned > 0)
        .then(|| format!(", {} to be learned on the first run", reach.unlearned));
    let lists = [
        (
            "steps",
            vec![count(preview.lines.len() as u32, "step") + &unlearned.unwrap_or_default()],
        ),
        ("sites", reach.sites.clone()),
        ("secrets", reach.secrets.iter().map(secret).collect()),
        ("uploads", reach.files.clone()),
        ("saves", reach.saves.clone()),
        ("calls", reach.calls.clone()),
        ("risky", reach.risky.clone()),
    ];
    let replaces = preview
        .replaces
        .clone()
        .map(|name| ("replaces", vec![name]));
    let rows = lists.into_iter().chain(replaces).flat_map(|(name, items)| {
        let items = if items.is_empty() {
            vec!["none".into()]
        } else {
            items
        };
        (0..).zip(items).map(move |(at, item)| {
            [
                style(if at == 0 { name } else { "" }).dim().to_string(),
                clean(&item),
            ]
        })
    });
    let table = indent(&columns(&rows.collect::<Vec<_>>()), 2);
    preview
        .notes
        .iter()
        .fold(table, |text, note| format!("{text}\n{}", clean(note)))
}
