//! How a batch stands, in words and as CSV.

use waymark_api::*;
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_sheet::{Record, records_of, to_csv};
use waymark_store::Store;

/// Of each kind.
const MOST_ROWS_LISTED: usize = 20;

pub fn text(batch: &BatchSummary, rows: &[BatchRow]) -> String {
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
    lines.extend(
        batch
            .cause
            .as_ref()
            .map(|cause| format!("It ended early: {cause}")),
    );
    if kept > 0 {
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
            let inputs: Vec<_> = row
                .inputs
                .values()
                .take(3)
                .map(|value| quote(&clip(value, 40)))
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
    if batch.state != BatchState::Running && done + unknown < total && !batch.dry_run {
        lines
            .push("Start it again in the same way to run the rows that failed or are to do".into());
    }
    lines.join("\n")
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
        let leading = Record::from_iter([
            ("row".into(), row.row.into()),
            ("status".into(), serde_json::json!(row.state)),
            ("cause".into(), row.cause.clone().into()),
        ]);
        let inputs = row
            .inputs
            .iter()
            .map(|(name, value)| (name.clone(), value.as_str().into()))
            .collect();
        records_of(&leading, &inputs)
            .into_iter()
            .flat_map(|leading| records_of(&leading, &row.values))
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
