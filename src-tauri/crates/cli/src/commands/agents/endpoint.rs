//! `endpoint`. Only `endpoint token` prints the token.

use std::process::ExitCode;

use serde_json::json;
use waymark_api::{ApiError, Endpoint, HostApi, Nothing, Result, SetEndpoint};

use crate::agent_arguments::EndpointCommand;
use crate::connection::connect;
use crate::output::{Output, clean};

const IS_OFF: &str = "The endpoint is off. `waymark endpoint on` turns it on.";

pub async fn run(change: Option<EndpointCommand>, output: Output) -> Result<ExitCode> {
    let client = connect().await?;
    let endpoint = match change {
        None => client.get_endpoint(Nothing {}).await?,
        Some(EndpointCommand::On { port }) => {
            client.set_endpoint(SetEndpoint { on: true, port }).await?
        }
        Some(EndpointCommand::Off) => {
            client
                .set_endpoint(SetEndpoint {
                    on: false,
                    port: None,
                })
                .await?
        }
        Some(EndpointCommand::Renew) => {
            let renewed = client.renew_token(Nothing {}).await?;
            output.say("The old token no longer works. `waymark connect CLIENT --http --write` hands out the new one.");
            renewed
        }
        Some(EndpointCommand::Token) => {
            let endpoint = client.get_endpoint(Nothing {}).await?;
            let token = endpoint
                .token
                .clone()
                .ok_or_else(|| not_listening(&endpoint))?;
            output.show(&json!({ "token": token }), || token.clone());
            return Ok(ExitCode::SUCCESS);
        }
    };
    let Endpoint {
        on,
        url,
        token_file,
        problem,
        ..
    } = &endpoint;
    output.show(
        &json!({ "on": on, "url": url, "token_file": token_file, "problem": problem }),
        || match url {
            Some(url) => format!(
                "The endpoint listens at {url}\nIts token is in {}",
                clean(token_file)
            ),
            None => not_listening(&endpoint).message,
        },
    );
    Ok(if problem.is_some() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

pub fn not_listening(endpoint: &Endpoint) -> ApiError {
    ApiError::conflict(endpoint.problem.as_deref().unwrap_or(IS_OFF))
}
