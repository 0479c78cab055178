//! `run --each`, and `batch`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::Duration;

use console::style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;
use waymark_api::*;
use waymark_route::words::clip;

use super::csv::Destination;
use super::jobs;
use crate::arguments::Run;
use crate::chore_arguments::{BatchCommand, Each, Outcome};
use crate::connection::connect;
use crate::output::{Output, aside, clean, table};
use crate::words::{count, moment, pairs, with_status, word};

pub async fn start(
    Run {
        route,
        restart,
        dry_run,
        options,
        csv,
        each,
        append,
        ..
    }: Run,
    output: Output,
) -> Result<ExitCode> {
    let Each {
        each,
        at_once,
        resume,
        check,
        sheet,
        encoding,
        language,
        allow_empty,
    } = each;
    let csv = Destination::of(csv, each.as_deref(), output)?;
    let Call {
        task: route,
        inputs,
        profile,
        origin,
        folder,
        secrets,
        ..
    } = jobs::call(route, options);
    let earlier = match (restart, resume) {
        (true, _) => EarlierRows::Repeat,
        (_, true) => EarlierRows::Keep,
        _ => EarlierRows::Ask,
    };
    let file = each.unwrap_or_default().display().to_string();
    let start = StartBatch {
        route,
        file,
        text: None,
        inputs,
        profile,
        at_once,
        dry_run,
        earlier,
        sheet,
        encoding,
        language,
        allow_empty,
        origin,
        folder,
        secrets,
        append,
        previewed: None,
    };
    let client = connect().await?;
    if !check {
        return follow(&client, client.start_batch(start).await?, csv, output).await;
    }
    let preview = client.preview_batch(start).await?;
    tell(&preview.remarks);
    let row = |row: &BatchRow| [row.row.to_string(), pairs(&row.inputs)];
    output.show(&preview, || {
        table(["Row", "Inputs"], preview.rows.iter().map(row))
    });
    Ok(ExitCode::SUCCESS)
}

pub async fn run(command: BatchCommand, output: Output) -> Result<ExitCode> {
    let client = connect().await?;
    match command {
        BatchCommand::List => {
            let batches = client.list_batches(Nothing {}).await?;
            output.show(&batches, || match batches.as_slice() {
                [] => "No batches yet. Start one with `waymark run ROUTE --each FILE`.".into(),
                batches => table(
                    ["Id", "Started", "Route", "State", "Done", "File"],
                    batches.iter().map(listed),
                ),
            });
        }
        BatchCommand::Show { id, csv } => {
            let (csv, batch) = (
                Destination::of(csv, None, output)?,
                client.get_batch(Id { id }).await?,
            );
            let is_listed = matches!(csv, Destination::Nowhere);
            report(&client, &batch, is_listed, csv, output).await?;
        }
        BatchCommand::Resume { id, csv } => {
            let file = client.get_batch(Id { id }).await?.summary.file;
            let csv = Destination::of(csv, Some(file.as_ref()), output)?;
            return follow(
                &client,
                client
                    .resume_batch(ResumeBatch {
                        id,
                        secrets: Secrets::of_this_process(),
                    })
                    .await?,
                csv,
                output,
            )
            .await;
        }
        BatchCommand::Stop { id } => {
            client.stop_batch(Id { id }).await?;
            report(
                &client,
                &client.await_batch(Id { id }).await?,
                false,
                Destination::Nowhere,
                output,
            )
            .await?;
        }
        BatchCommand::Mark { id, outcome, rows } => {
            let (marked, done) = (count(rows.len() as u32, "row"), outcome == Outcome::Done);
            let batch = client
                .settle_rows(SettleRows {
                    batch: id,
                    rows,
                    done,
                })
                .await?;
            output.show(&batch, || match outcome {
                Outcome::Done => format!("Marked {marked} as done."),
                Outcome::Todo => {
                    format!("Marked {marked} as to do. `waymark batch resume {id}` goes on.")
                }
            });
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn listed(batch: &BatchSummary) -> [String; 6] {
    let state = word(batch.state) + if batch.dry_run { ", dry run" } else { "" };
    let done = format!("{}/{}", batch.done, batch.total);
    [
        batch.id.to_string(),
        moment(batch.started_at),
        clean(&batch.route),
        state,
        done,
        clean(&batch.file),
    ]
}

fn tell(remarks: &[String]) {
    remarks
        .iter()
        .for_each(|remark| aside(style(clean(remark)).for_stderr().dim()));
}

async fn follow(
    client: &Client,
    started: StartedBatch,
    csv: Destination,
    output: Output,
) -> Result<ExitCode> {
    tell(&started.remarks);
    let (id, bar) = (
        started.batch.id,
        Bar::new(&started.batch, !output.json && io::stderr().is_terminal()),
    );
    let (mut events, mut is_stopping) = (client.subscribe().await?, false);
    let mut end = std::pin::pin!(client.await_batch(Id { id }));
    let ended = loop {
        tokio::select! {
            ended = &mut end => break ended,
            Some(event) = events.next() => match event {
                Event::Batch { batch } if batch.id == id && !is_stopping => bar.show(&batch),
                _ => {}
            },
            Ok(()) = tokio::signal::ctrl_c() => {
                if std::mem::replace(&mut is_stopping, true) {
                    return Err(ApiError::disconnected("Interrupted. The rows in progress finish in the engine."));
                }
                bar.0.set_message("finishing the rows in progress");
                // It fails if the batch has just ended.
                let _ = client.stop_batch(Id { id }).await;
            }
        }
    };
    drop(bar);
    let batch = ended.map_err(|error| match error.code {
        ErrorCode::Disconnected => ApiError::disconnected(format!(
            "The engine ended during batch {id}. The same command resumes it, and repeats no finished row."
        )),
        _ => error,
    })?;
    let is_listed =
        matches!(csv, Destination::Nowhere) && batch.rows.iter().any(|row| !row.values.is_empty());
    report(client, &batch, is_listed, csv, output).await?;
    Ok(batch.summary.status().exit_code().into())
}

async fn report(
    client: &Client,
    batch: &BatchDetail,
    with_rows: bool,
    csv: Destination,
    output: Output,
) -> Result<()> {
    let status = batch.summary.status();
    let row = |row: &BatchRow| {
        let cause = row
            .cause
            .as_deref()
            .filter(|_| row.state != RowState::Rehearsed || row.values.is_empty());
        let result = cause.map_or_else(|| pairs(&row.values), clean);
        [
            row.row.to_string(),
            word(row.state),
            clip(&pairs(&row.inputs), 60),
            clip(&result, 200),
        ]
    };
    let mut value = json!(batch);
    value["status"] = json!(status);
    csv.show(output, &value, || {
        let rows = with_rows.then(|| {
            table(
                ["Row", "State", "Inputs", "Result"],
                batch.rows.iter().map(row),
            ) + "\n\n"
        });
        rows.unwrap_or_default() + &with_status(status, &batch.text)
    });
    csv.write(
        client,
        Results::Batch {
            id: batch.summary.id,
        },
    )
    .await
}

struct Bar(ProgressBar);

impl Bar {
    fn new(batch: &BatchSummary, is_shown: bool) -> Self {
        let target = if is_shown {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        let look =
            ProgressStyle::with_template("  {bar:32.cyan/dim} {pos}/{len} rows, {eta} left  {msg}");
        let bar = ProgressBar::with_draw_target(Some(batch.total.into()), target);
        let bar = Self(bar.with_style(look.unwrap_or_else(|_| ProgressStyle::default_bar())));
        bar.show(batch);
        // Rows that were done earlier say nothing about the pace.
        bar.0.reset_eta();
        bar.0.enable_steady_tick(Duration::from_millis(250));
        bar
    }

    fn show(&self, batch: &BatchSummary) {
        let troubles = [(batch.failed, "failed"), (batch.unknown, "unknown")];
        let troubles = troubles
            .iter()
            .filter(|(rows, _)| *rows > 0)
            .map(|(rows, what)| format!("{rows} {what}"));
        self.0.set_message(troubles.collect::<Vec<_>>().join(", "));
        self.0
            .set_position((batch.done + batch.failed + batch.unknown).into());
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
