//! How a batch stands, in words and as CSV.

use waymark_api::*;
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_sheet::{Record, records_of, to_csv};
use waymark_store::Store;

/// Of each kind.
const MOST_ROWS_LISTED: usize = 20;

/// `repair` says how to mend a row that waits on its page, which starting again would give up.
pub fn text(batch: &BatchSummary, rows: &[BatchRow], repair: Option<String>) -> String {
    let BatchSummary {
        id,
        total,
        done,
        failed,
        unknown,
        kept,
        ..
    } = *batch;
    let verb = if batch.dry_run {
        "passed the dry run"
    } else {
        "done"
    };
    let others = [
        (failed, "failed"),
        (unknown, "unknown"),
        (total - done - failed - unknown, "to do"),
    ];
    let others: String = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(n, what)| format!(", {n} {what}"))
        .collect();
    let mut lines = vec![format!(
        "{}: batch {id}: {done} of {total} rows {verb}{others}",
        batch.status().word()
    )];
    lines.extend(batch.cause.as_ref().map(|cause| {
        format!(
            "{}: {cause}",
            if batch.state == BatchState::Running {
                "It goes on"
            } else {
                "It ended early"
            }
        )
    }));
    if kept == total {
        lines.push(format!(
            "Nothing was sent: all {total} of them had been done before. A restart sends them again"
        ));
    } else if kept > 0 {
        lines.push(format!(
            "{kept} of them had been done before, and did not run again"
        ));
    }
    for (state, word) in [
        (RowState::Unknown, "is unknown"),
        (RowState::Failed, "failed"),
    ] {
        let mut listed = rows.iter().filter(|row| row.state == state);
        lines.extend(listed.by_ref().take(MOST_ROWS_LISTED).map(|row| {
            let inputs: Vec<_> = cells_of(row)
                .take(3)
                .map(|(_, text)| quote(&clip(text, 40)))
                .collect();
            let cause = clip(row.cause.as_deref().unwrap_or_default(), 300);
            format!("row {} ({}) {word}: {cause}", row.row, inputs.join(", "))
        }));
        lines.extend(
            Some(listed.count())
                .filter(|more| *more > 0)
                .map(|more| format!("+{more}: waymark batch show {id}")),
        );
    }
    if unknown > 0 {
        lines.push(format!(
            "An unknown row may have taken effect, and is not run again. Look at the site, then say which it is: waymark batch mark {id} done|todo ROW"
        ));
    }
    if let Some(repair) = repair {
        lines.push(repair);
    } else if batch.state != BatchState::Running && done + unknown < total && !batch.dry_run {
        lines
            .push("Start it again in the same way to run the rows that failed or are to do".into());
    }
    lines.join("\n")
}

/// `reply` is the one that the row's run broke with. It has the step, and the controls that came nearest.
pub fn way_to_repair(batch: &BatchSummary, row: u32, reply: &str) -> String {
    let mut lines: Vec<_> = reply
        .lines()
        .skip_while(|line| !line.starts_with("the step: "))
        .collect();
    // Its advice is for a run of its own.
    lines.pop();
    format!(
        "Row {row} waits on its page. Repair it in the studio, or send one line in its step's place (steps, or waymark run {} --steps -); the batch then goes on\n{}",
        batch.route,
        lines.join("\n")
    )
}

/// The file's cells in their order, and then the inputs that were given for all rows.
fn cells_of(row: &BatchRow) -> impl Iterator<Item = (&str, &str)> {
    let of_file = row.columns.iter().map(|(name, text)| {
        (
            name.as_str(),
            text.as_ref()
                .or(row.inputs.get(name))
                .map_or("", String::as_str),
        )
    });
    let is_apart = |(name, _): &(&String, _)| {
        !row.columns
            .iter()
            .any(|(own, text)| own == *name && text.is_none())
    };
    of_file.chain(
        row.inputs
            .iter()
            .filter(is_apart)
            .map(|(name, text)| (name.as_str(), text.as_str())),
    )
}

/// Without what its rows have read.
pub fn reply(batch: &BatchSummary, rows: &[BatchRow]) -> Reply {
    Reply {
        status: batch.status(),
        text: text(batch, rows, None),
        values: Values::new(),
        route: Some(batch.route.clone()),
        run: None,
        held: Vec::new(),
        bad_data: None,
    }
}

/// For a batch that did not begin.
pub fn refusal(error: &ApiError) -> Reply {
    let status = error.status();
    Reply {
        status,
        text: format!("{}: {error}", status.word()),
        values: Values::new(),
        route: None,
        run: None,
        held: Vec::new(),
        bad_data: None,
    }
}

pub fn changed_file(batch: &BatchSummary, overlap: usize, origin: Origin) -> ApiError {
    let choice = match origin {
        Origin::Cli => "Add --resume to leave them out, or --restart to run them again",
        Origin::Agent => {
            "Send steps \"resume\" to leave them out, or \"restart\" to run them again"
        }
        _ => "Leave them out, or run them again",
    };
    ApiError::conflict(format!(
        "The rows have changed since batch {}, which has sent {overlap} of them already. {choice}. Nothing was run.",
        batch.id
    ))
}

/// One for each row, or for each row of a table that it read.
pub fn records(rows: &[BatchRow]) -> Vec<Record> {
    let of_row = |row: &BatchRow| {
        let mut leading = Record::from_iter([
            ("row".into(), row.row.into()),
            ("status".into(), serde_json::json!(row.state)),
            ("cause".into(), row.cause.clone().into()),
        ]);
        cells_of(row).for_each(|(name, text)| waymark_sheet::add(&mut leading, name, &text.into()));
        records_of(&leading, &row.values)
            .into_iter()
            .map(|mut record| {
                record.extend(
                    row.bad_data
                        .map(|kind| ("bad_data".into(), kind.word().into())),
                );
                record
            })
            .collect::<Vec<_>>()
    };
    rows.iter().flat_map(of_row).collect()
}

pub fn csv(store: &Store, of: Results) -> Result<String> {
    Ok(to_csv(&match of {
        Results::Batch { id } => records(&store.batch_rows(store.batch(id)?.id)?),
        Results::Run { id, value } => {
            let mut values = store.run(id)?.values;
            values.retain(|name, _| value.as_ref().is_none_or(|wanted| wanted == name));
            records_of(&Record::new(), &values)
        }
    }))
}
