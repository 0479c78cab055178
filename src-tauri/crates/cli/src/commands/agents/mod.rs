//! The commands for agents and for setting them up.

mod endpoint;
mod folders;
mod setup;

use std::path::Path;
use std::process::ExitCode;

use serde_json::json;
use waymark_api::{AliasRef, Api, Call, Origin, Result, Search, SetPublished, Status};

use super::jobs;
use crate::agent_arguments::{AgentCommand, Do};
use crate::connection::connect;
use crate::output::{Output, block, clean};
use crate::{input, words};

const SKILL: &str = include_str!("skill.md");

pub async fn run(command: AgentCommand, output: Output) -> Result<ExitCode> {
    use AgentCommand::*;
    match command {
        Do(job) => return send(call(job)?, output).await,
        SignIn { url, profile } => return send(Call::sign_in(url, profile), output).await,
        Find { words } => find(words.join(" "), output).await?,
        Publish { route } => publish(route, true, output).await?,
        Unpublish { route } => publish(route, false, output).await?,
        Unalias { route, wording } => unalias(route, wording, output).await?,
        Connect(wanted) => setup::run(wanted, output).await?,
        Endpoint { change } => return endpoint::run(change, output).await,
        Uploads { change } => folders::run(waymark_engine::FolderUse::Upload, change, output)?,
        Saves { change } => folders::run(waymark_engine::FolderUse::Save, change, output)?,
        Skill => output.show(&json!({ "text": SKILL }), || SKILL.trim_end().into()),
    }
    Ok(ExitCode::SUCCESS)
}

fn call(
    Do {
        task,
        steps,
        url,
        save,
        route,
        run,
        options,
    }: Do,
) -> Result<Call> {
    let steps = match steps.as_slice() {
        [] => None,
        [only] if only == "-" => Some(input::steps(Path::new(only))?),
        lines => Some(lines.join("\n")),
    };
    Ok(Call {
        url,
        steps,
        save,
        same_as: route,
        run,
        ..jobs::call(task, options)
    })
}

async fn send(call: Call, output: Output) -> Result<ExitCode> {
    let call = Call {
        origin: Origin::Agent,
        patience_ms: Some(waymark_mcp::PATIENCE_MS),
        ..call
    };
    let reply = connect().await?.call(call).await?;
    output.show(&reply, || words::reply(&reply));
    Ok(reply.status.exit_code().into())
}

async fn find(words: String, output: Output) -> Result<()> {
    let text = waymark_mcp::describe_found(&connect().await?.search(Search { words }).await?);
    output.show(&json!({ "status": Status::Ok, "text": text }), || {
        block(&text)
    });
    Ok(())
}

async fn publish(route: String, published: bool, output: Output) -> Result<()> {
    let route = connect()
        .await?
        .set_published(SetPublished { route, published })
        .await?;
    output.show(&route, || match (published, route.retired) {
        (true, false) => format!("Agents now see {} as a tool of its own.", route.name),
        (true, true) => format!(
            "{} is retired. Agents will see its tool once it is learned again.",
            route.name
        ),
        (false, _) => format!(
            "{} is no longer a tool of its own. Agents can still run it by name.",
            route.name
        ),
    });
    Ok(())
}

async fn unalias(route: String, wording: String, output: Output) -> Result<()> {
    let route = connect()
        .await?
        .remove_alias(AliasRef {
            route,
            wording: wording.clone(),
        })
        .await?;
    output.show(&route, || {
        format!("\"{}\" no longer means {}.", clean(&wording), route.name)
    });
    Ok(())
}
