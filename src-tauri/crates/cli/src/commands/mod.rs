//! Each command asks the engine and prints its answer.

mod agents;
mod batches;
mod csv;
mod demo;
mod engine;
mod history;
mod jobs;
mod manual;
mod notify;
mod proofs;
mod rehearsals;
mod repairs;
mod routes;
mod schedules;
mod secrets;
mod show;
mod sites;
mod suite;
mod transfer;

use std::process::ExitCode;

use waymark_api::Result;

use crate::arguments::{ClientCommand, Secret};
use crate::output::Output;

pub async fn run(command: ClientCommand, output: Output) -> Result<ExitCode> {
    use ClientCommand::*;
    match command {
        Learn(learn) => return jobs::learn(learn, output).await,
        Run(run) if run.each.each.is_some() => return batches::start(*run, output).await,
        Run(run) => return jobs::run(*run, output).await,
        Rehearse(rehearse) => return rehearsals::run(rehearse, output).await,
        Batch(command) => return batches::run(command, output).await,
        Schedule(command) => schedules::run(command, output).await,
        Notify(command) => notify::run(command, output).await,
        Service { command } => schedules::service(command, output).await,
        Approve { id, all, yes } => return repairs::approve(id, all, yes, output).await,
        Agents(command) => return agents::run(command, output).await,
        Test(test) => return suite::test(*test, output).await,
        Merge(merge) => return suite::merge(merge, output),
        Demo => return demo::play(output).await,
        Doctor => return Ok(engine::doctor(output).await),
        List => routes::list(output).await,
        Show { route, version } => show::show(route, version, output).await,
        History { route, runs } => history::history(route, runs, output).await,
        Restore { route, version } => routes::restore(route, version, output).await,
        Policy { route, policy } => routes::set_policy(route, policy.into(), output).await,
        Proof(proof) => proofs::run(proof, output).await,
        Delete { route } => routes::delete(route, output).await,
        Undelete { id } => routes::undelete(id, output).await,
        Export(export) => transfer::export(export, output).await,
        Import(import) => transfer::import(import, output).await,
        Repairs { route, all } => repairs::list(route, all, output).await,
        Reject { id } => repairs::reject(id, output).await,
        Login { url, profile } => sites::login(url, profile, output).await,
        SignInRoute { route, site } => sites::set_sign_in(route, site, output).await,
        Sites => sites::list(output).await,
        Mark {
            route,
            outcome,
            keys,
            profile,
        } => {
            let done = outcome == crate::chore_arguments::Outcome::Done;
            routes::mark_rows(
                waymark_api::MarkRows {
                    route,
                    profile,
                    keys,
                    done,
                },
                output,
            )
            .await
        }
        Forget { route } => routes::forget_rows(route, output).await,
        Secret(self::Secret::Set {
            secret,
            totp,
            command,
        }) => secrets::set(secret, totp, command, output).await,
        Secret(self::Secret::List) => secrets::list(output).await,
        Secret(self::Secret::Delete(secret)) => secrets::delete(secret, output).await,
        Mcp => waymark_mcp::serve_stdio().await,
        Recover => engine::recover(output).await,
        Completions { shell } => {
            manual::completions(shell, output);
            Ok(())
        }
        Man { folder } => manual::man(folder, output),
        Stop => engine::stop(output).await,
    }?;
    Ok(ExitCode::SUCCESS)
}
