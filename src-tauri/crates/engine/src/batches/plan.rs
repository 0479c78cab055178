//! Reads a batch's file and checks every row, before the browser moves.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use waymark_api::*;
use waymark_route::typed::column;
use waymark_route::{Input, InputKind};
use waymark_sheet::{Column, Wanted};

use crate::jobs::{CheckedRoute, Jobs};

const LARGEST_FILE: u64 = 32 << 20;
const MOST_ROWS: usize = 20_000;
const USUAL_AT_ONCE: u32 = 3;
const MOST_PROBLEMS_TOLD: usize = 10;

pub struct Plan {
    pub checked: CheckedRoute,
    /// With the file's full path.
    pub options: StartBatch,
    /// As they are stored and shown, which is without passwords.
    pub rows: Vec<BatchRow>,
    /// What each of them runs with.
    pub inputs: Vec<Inputs>,
    pub at_once: u32,
    pub remarks: Vec<String>,
}

impl Plan {
    pub async fn make(jobs: &Arc<Jobs>, start: StartBatch) -> Result<Self> {
        let jobs = jobs.clone();
        let made = tokio::task::spawn_blocking(move || Self::read(&jobs, start)).await;
        made.map_err(|_| ApiError::invalid("The file is damaged. Save it again as CSV or xlsx."))?
    }

    fn read(jobs: &Jobs, mut options: StartBatch) -> Result<Self> {
        let mut checked = jobs.check_route(call_of(&options))?;
        let route = &checked.saved.route;
        // Between two changes the site keeps something for the session, such as a basket, that rows would share.
        let at_once = options.at_once.unwrap_or(if checked.changes > 1 {
            1
        } else {
            USUAL_AT_ONCE
        });
        if !(1..=MOST_AT_ONCE).contains(&at_once) {
            return Err(ApiError::invalid(format!(
                "From 1 to {MOST_AT_ONCE} rows can run at once."
            )));
        }
        let column = |Input { name, default, .. }| Column {
            required: default.is_none() && !options.inputs.contains_key(&name),
            name,
        };
        let wanted = Wanted {
            columns: route.typed_inputs().into_iter().map(column).collect(),
            allow_empty: options.allow_empty,
            sheet: options.sheet.clone(),
            encoding: options.encoding.clone(),
            most_rows: MOST_ROWS,
        };
        if wanted.columns.is_empty() {
            return Err(ApiError::invalid(format!(
                "{} takes no inputs, so every row would do the same. Write {{{{name}}}} in the steps that differ.",
                checked.saved.name
            )));
        }
        let named = options.file.clone();
        let refuse =
            |problem: String| ApiError::invalid(format!("{named}: {problem}. Nothing was run."));
        let bytes = match &options.text {
            Some(text) => text.clone().into_bytes(),
            None => {
                let path = locate(jobs, &options)?;
                options.file = path.display().to_string();
                load(&path).map_err(refuse)?
            }
        };
        let mut sheet = waymark_sheet::read(&bytes, &wanted).map_err(refuse)?;
        for input in route.typed_inputs() {
            make_plain(&mut sheet.rows, &input, &options).map_err(refuse)?;
        }
        if let Some(file) = &mut options.append {
            *file = crate::deliveries::file_to_append_to(file, options.folder.as_deref())
                .map_err(refuse)?;
            if Path::new(file)
                .canonicalize()
                .is_ok_and(|file| Path::new(&options.file).canonicalize().ok() == Some(file))
            {
                return Err(refuse(
                    "it holds the rows. Add the results to another file".into(),
                ));
            }
        }
        let (mut rows, mut inputs, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for row in sheet.rows {
            let given: Inputs = options
                .inputs
                .clone()
                .into_iter()
                .chain(row.cells)
                .collect();
            problems.extend(
                checked
                    .check(&jobs.shared, &given)
                    .err()
                    .map(|problem| format!("row {}: {problem}", row.number)),
            );
            rows.push(BatchRow {
                bad_data: None,
                columns: row.layout,
                row: row.number,
                inputs: checked.without_passwords(&given),
                state: RowState::Pending,
                cause: None,
                run: None,
                values: Values::new(),
            });
            inputs.push(given);
        }
        if problems.len() > MOST_PROBLEMS_TOLD {
            let more = problems.split_off(MOST_PROBLEMS_TOLD).len();
            problems.push(format!("and {more} more rows"));
        }
        if !problems.is_empty() {
            return Err(refuse(problems.join("\n")));
        }
        if options
            .previewed
            .take()
            .is_some_and(|previewed| previewed != digest_of(&inputs))
        {
            return Err(ApiError::invalid(format!(
                "{named} has changed since its rows were shown. Look at them again. Nothing was run."
            )));
        }
        Ok(Self {
            checked,
            options,
            rows,
            inputs,
            at_once,
            remarks: sheet.remarks,
        })
    }

    /// Rows that came as text may hold passwords, so only the fact is kept.
    pub fn stored_options(&self) -> StartBatch {
        let inputs = self.checked.without_passwords(&self.options.inputs);
        let text = self.options.text.as_ref().map(|_| String::new());
        StartBatch {
            inputs,
            text,
            secrets: Secrets::default(),
            ..self.options.clone()
        }
    }
}

/// Rewrites a column of numbers or dates as the input takes them.
fn make_plain(
    rows: &mut [waymark_sheet::Row],
    Input { name, kind, .. }: &Input,
    options: &StartBatch,
) -> Result<(), String> {
    let typed = rows.iter_mut().filter(|row| !row.numbers.contains(name));
    let mut cells: Vec<_> = typed
        .filter_map(|row| Some((row.number, row.cells.get_mut(name)?)))
        .collect();
    let (texts, language): (Vec<_>, _) = (
        cells.iter().map(|(_, text)| text.as_str()).collect(),
        options.language.as_deref(),
    );
    let (plain, choices) = match kind {
        InputKind::Number => (column::numbers(&texts, language), "en or de"),
        InputKind::Date { format } => (column::dates(&texts, format, language), "en-US or en-GB"),
        _ => return Ok(()),
    };
    let fix = match options.origin {
        Origin::Cli => format!("Add --language {choices}"),
        Origin::Studio => "Choose how the file writes numbers and dates".into(),
        _ => "Write it so that it reads in one way only".into(),
    };
    let plain = plain
        .map_err(|doubt| format!("row {}: {name} {}. {fix}", cells[doubt.at].0, doubt.problem))?;
    cells
        .iter_mut()
        .zip(plain)
        .for_each(|((_, cell), plain)| **cell = plain);
    Ok(())
}

pub fn digest_of(inputs: &[Inputs]) -> String {
    format!(
        "{:x}",
        BuildHasherDefault::<DefaultHasher>::default().hash_one(inputs)
    )
}

/// What the calls of all rows have in common.
pub fn call_of(options: &StartBatch) -> Call {
    Call {
        task: options.route.clone(),
        profile: options.profile.clone(),
        dry_run: options.dry_run,
        origin: options.origin,
        purpose: Purpose::Replay,
        folder: options.folder.clone(),
        secrets: options.secrets.clone(),
        ..Call::default()
    }
}

fn locate(jobs: &Jobs, options: &StartBatch) -> Result<PathBuf> {
    let path = Path::new(options.folder.as_deref().unwrap_or_default()).join(&options.file);
    if path.is_relative() {
        return Err(ApiError::invalid(format!(
            "{:?} is not a full path. Give the file with its folder.",
            options.file
        )));
    }
    // Its rows are typed into a site, which is as good as uploading it.
    if options.origin == Origin::Agent {
        return jobs
            .shared
            .settings()
            .may_upload(&path)
            .map_err(ApiError::invalid);
    }
    Ok(path.components().collect())
}

fn load(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error: std::io::Error| format!("it cannot be read: {error}");
    // Opening a pipe would wait for ever.
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err("it is not a file".into());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!("it is over {} MB. Split it", LARGEST_FILE >> 20));
    }
    Ok(bytes)
}
