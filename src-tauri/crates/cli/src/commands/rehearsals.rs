//! `rehearse`.

use std::process::ExitCode;

use console::style;
use serde_json::{Value, json};
use waymark_api::{Api, Call, Client, Nothing, Purpose, Reply, Result, Status};

use super::jobs;
use crate::arguments::Rehearse;
use crate::connection::connect;
use crate::output::{Output, clean, indent};
use crate::{progress, words};

pub async fn run(Rehearse { route, options, .. }: Rehearse, output: Output) -> Result<ExitCode> {
    let (client, is_all) = (connect().await?, route.is_none());
    let call = Call {
        rehearse: true,
        purpose: Purpose::Replay,
        ..jobs::call(route.unwrap_or_default(), options)
    };
    if is_all {
        return rehearse_all(&client, call, output).await;
    }
    let reply = rehearse(&client, call, output).await?;
    output.show(&as_json(&reply), || words::reply(&reply));
    Ok(reply.status.exit_code().into())
}

async fn rehearse(client: &Client, call: Call, output: Output) -> Result<Reply> {
    let task = call.task.clone();
    progress::follow(client, &task, output, client.call(call)).await
}

async fn rehearse_all(client: &Client, call: Call, output: Output) -> Result<ExitCode> {
    let (mut replies, mut failed) = (Vec::new(), Vec::new());
    for route in client.list_routes(Nothing {}).await? {
        let call = Call {
            task: route.name.clone(),
            ..call.clone()
        };
        let reply = rehearse(client, call, output).await?;
        output.say(format!(
            "{}\n{}\n",
            style(clean(&route.name)).bold(),
            indent(&words::reply(&reply), 2)
        ));
        if reply.status.exit_code() != 0 {
            failed.push(route.name.clone());
        }
        replies.push(Reply {
            route: Some(route.name),
            ..reply
        });
    }
    let all = words::count(replies.len() as u32, "route");
    let (status, text) = match failed.len() {
        0 => (Status::Ok, format!("ok: {all} rehearsed")),
        count => (
            Status::Broken,
            format!("broken: {count} of {all} failed: {}", failed.join(", ")),
        ),
    };
    let held: Vec<_> = replies.iter().flat_map(|reply| &reply.held).collect();
    let routes: Vec<_> = replies.iter().map(as_json).collect();
    output.show(
        &json!({ "status": status, "text": text, "held": held, "routes": routes }),
        || clean(&text),
    );
    Ok(status.exit_code().into())
}

/// Other replies leave `held` out where it is empty.
fn as_json(reply: &Reply) -> Value {
    let mut shown = json!(reply);
    shown["held"] = json!(reply.held);
    shown
}
