//! The commands for agents and for setting them up. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use waymark_mcp::setup::McpClient;

use crate::run_arguments::RunOptions;

#[derive(Subcommand)]
pub enum AgentCommand {
    /// Learn, replay or repair as an agent does, one call at a time
    Do(Do),
    /// Search the routes and what is known about sites
    Find { words: Vec<String> },
    /// Open a page for a person to sign in through the studio's live view
    SignIn {
        url: String,
        /// The browser profile, which holds logins
        #[arg(long, value_name = "NAME")]
        profile: Option<String>,
    },
    /// Offer a route to agents as a tool of its own
    Publish { route: String },
    /// Take a route's tool back
    Unpublish { route: String },
    /// Forget another wording of a route's task
    Unalias { route: String, wording: String },
    /// Print the set-up for an MCP client, or write it into the client's file
    Connect(Connect),
    /// Show or change the MCP endpoint over HTTP
    Endpoint {
        #[command(subcommand)]
        change: Option<EndpointCommand>,
    },
    /// List or change the folders that agents may upload from
    Uploads {
        #[command(subcommand)]
        change: Option<FoldersCommand>,
    },
    /// List or change the folders that agents may save files to
    Saves {
        #[command(subcommand)]
        change: Option<FoldersCommand>,
    },
    /// Print a skill file that teaches an agent `waymark do`
    Skill,
}

#[derive(Args)]
pub struct Do {
    /// The job in plain words, or a route's name
    pub task: String,
    /// Step lines, such as 'click "Save"'; - reads them from standard input
    #[arg(value_name = "STEP")]
    pub steps: Vec<String>,
    /// Where it starts
    #[arg(long)]
    pub url: Option<String>,
    /// Save the route once these steps have passed
    #[arg(long)]
    pub save: bool,
    /// The route that TASK means; the wording becomes its alias
    #[arg(long, value_name = "NAME")]
    pub route: Option<String>,
    /// Ask for the result of the run that `waiting` named
    #[arg(long, value_name = "N")]
    pub run: Option<i64>,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(Args)]
pub struct Connect {
    #[arg(value_parser = client_names())]
    pub client: McpClient,
    /// Merge it into the client's file, and keep all else there
    #[arg(long)]
    pub write: bool,
    /// Through the endpoint, instead of standard input and output
    #[arg(long)]
    pub http: bool,
    /// Another file than the user's own, such as a project's
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum EndpointCommand {
    /// Listen on loopback, now and whenever the engine runs
    On {
        /// Default: the one it had last, or a free one
        #[arg(long)]
        port: Option<u16>,
    },
    /// Stop listening
    Off,
    /// Print the bearer token
    Token,
    /// Replace the token, and end the sessions that used it
    Renew,
}

#[derive(Subcommand)]
pub enum FoldersCommand {
    /// Allow this folder and all that is below it
    Allow { folder: PathBuf },
    /// Take that back
    Forbid { folder: PathBuf },
}

fn client_names() -> impl TypedValueParser<Value = McpClient> {
    PossibleValuesParser::new(McpClient::ALL.map(McpClient::word)).try_map(|word| {
        McpClient::ALL
            .into_iter()
            .find(|client| client.word() == word)
            .ok_or("no such client")
    })
}
