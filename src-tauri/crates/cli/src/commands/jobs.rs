//! `learn` and `run`.

use std::process::ExitCode;

use waymark_api::{Api, Call, Dialect, Origin, Purpose, Result, Results, Status};

use super::csv::Destination;
use crate::arguments::{Learn, Run};
use crate::connection::connect;
use crate::output::Output;
use crate::run_arguments::RunOptions;
use crate::{input, progress, words};

pub async fn learn(
    Learn {
        task,
        url,
        steps,
        options,
    }: Learn,
    output: Output,
) -> Result<ExitCode> {
    let steps = Some(input::steps(&steps)?);
    send(
        Call {
            url: Some(url),
            steps,
            save: true,
            purpose: Purpose::Learn,
            ..call(task, options)
        },
        Destination::Nowhere,
        output,
    )
    .await
}

pub async fn run(
    Run {
        route,
        restart,
        steps,
        dry_run,
        options,
        csv,
        append,
        ..
    }: Run,
    output: Output,
) -> Result<ExitCode> {
    let csv = Destination::of(csv, None, output)?;
    let steps = if restart {
        Some("restart".into())
    } else {
        steps.as_deref().map(input::steps).transpose()?
    };
    send(
        Call {
            steps,
            dry_run,
            append,
            purpose: Purpose::Replay,
            ..call(route, options)
        },
        csv,
        output,
    )
    .await
}

pub fn call(task: String, RunOptions { inputs, profile }: RunOptions) -> Call {
    let folder = std::env::current_dir()
        .ok()
        .map(|folder| folder.display().to_string());
    Call {
        task,
        inputs: inputs.into_iter().collect(),
        profile,
        folder,
        origin: Origin::Cli,
        dialect: Dialect::Shell,
        secrets: waymark_api::Secrets::of_this_process(),
        ..Call::default()
    }
}

async fn send(call: Call, csv: Destination, output: Output) -> Result<ExitCode> {
    let (client, task) = (connect().await?, call.task.clone());
    let reply = progress::follow(&client, &task, output, client.call(call)).await?;
    csv.show(output, &reply, || words::reply(&reply));
    // The values of a run that did not finish would pass for all there are.
    if let (Status::Done | Status::Ok, Some(id)) = (reply.status, reply.run) {
        csv.write(&client, Results::Run { id, value: None }).await?;
    }
    Ok(reply.status.exit_code().into())
}
