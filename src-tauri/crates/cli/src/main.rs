//! `waymark`: the command line, the MCP server and the engine in one program.

mod agent_arguments;
mod arguments;
mod chore_arguments;
mod commands;
mod connection;
mod file_arguments;
mod input;
mod output;
mod progress;
mod run_arguments;
mod words;

use std::process::ExitCode;

use clap::Parser;
use waymark_api::{ApiError, Home, Result};

use crate::arguments::{Arguments, Command};
use crate::output::Output;

fn main() -> ExitCode {
    let Arguments { json, command } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error)
            if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") =>
        {
            let text = error.to_string();
            return Output { json: true }
                .fail(&ApiError::invalid(text.trim_start_matches("error:").trim()));
        }
        Err(error) => error.exit(),
    };
    let output = Output { json };
    run(command, output).unwrap_or_else(|error| output.fail(&error))
}

fn run(command: Command, output: Output) -> Result<ExitCode> {
    let command = match command {
        // The engine builds a runtime of its own.
        Command::Serve => {
            return waymark_host::serve(Home::locate()?).map(|()| ExitCode::SUCCESS);
        }
        Command::Client(command) => command,
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime
        .map_err(|error| ApiError::internal(format!("The system refuses a runtime: {error}.")))?;
    let code = runtime.block_on(commands::run(command, output));
    // Dropping it would wait for a read of standard input that may never end.
    runtime.shutdown_background();
    code
}
