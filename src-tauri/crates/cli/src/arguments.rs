//! The commands and their options. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use waymark_route::Policy;

use crate::agent_arguments::AgentCommand;
use crate::chore_arguments::{BatchCommand, Csv, Each, ScheduleCommand, ServiceCommand};
use crate::file_arguments::{Export, Import, Merge, Test};
use crate::run_arguments::RunOptions;

const CLOSING: &str =
    "ROUTE is a route's name or its task. To see Waymark at work, run `waymark demo`.

Exit codes: 0 done, 1 broken or stopped, 2 a wrong command, 3 waiting for a person.";

/// Learn a browser task once, replay it with no model.
#[derive(Parser)]
#[command(name = "waymark", version, after_help = CLOSING)]
pub struct Arguments {
    /// Answer in JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Client(ClientCommand),
    /// Be the engine, in the foreground. Other commands start one when they need it
    Serve,
}

#[derive(Subcommand)]
pub enum ClientCommand {
    /// Do the steps of a file and save them as a route
    Learn(Learn),
    /// Replay a route
    Run(Box<Run>),
    /// Do a route up to its first write, show that write, and drop it
    Rehearse(Rehearse),
    /// Look at, resume and stop what `run --each` has started
    #[command(subcommand)]
    Batch(BatchCommand),
    /// Run routes by the clock
    #[command(subcommand)]
    Schedule(ScheduleCommand),
    /// Tell a webhook or a command how a route's runs end
    #[command(subcommand)]
    Notify(crate::chore_arguments::NotifyCommand),
    /// Have the engine start when you log in, so that schedules outlive a reboot
    Service { command: ServiceCommand },
    /// List the routes
    List,
    /// Show a route's steps, checks and ranked locators
    Show {
        route: String,
        /// An older version
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Show a route's versions, runs and repairs
    History {
        route: String,
        /// How many of the newest runs
        #[arg(long, value_name = "N", default_value_t = 20)]
        runs: u32,
    },
    /// Save an old version of a route as its newest
    Restore { route: String, version: u32 },
    /// Say what a route's pending repairs may do
    Policy { route: String, policy: PolicyName },
    /// Name the read-only route that shows whether a write took effect, or show which does
    Proof(Proof),
    /// Delete a route
    Delete { route: String },
    /// Take back a deletion, by the id that `delete` printed
    Undelete { id: i64 },
    /// Write a route as a route file or a Playwright test
    Export(Export),
    /// Add a route from a route file or a recording of Chrome's Recorder
    Import(Import),
    /// Run route files as a regression suite
    Test(Box<Test>),
    /// Make one result of the shards of a suite
    Merge(Merge),
    /// List the pending repairs
    Repairs {
        /// Only those of this route
        route: Option<String>,
        /// Also those that have been decided
        #[arg(long)]
        all: bool,
    },
    /// Show a repair and make it part of its route
    Approve {
        id: i64,
        /// Also the pending repairs of the same control in other routes
        #[arg(long)]
        all: bool,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// Turn a repair down and keep the old step
    Reject { id: i64 },
    /// Keep the passwords that steps name as {{secret:NAME}}
    #[command(subcommand)]
    Secret(Secret),
    /// Sign in by hand in a real window. The profile keeps the login
    Login {
        url: String,
        /// The browser profile
        #[arg(long, value_name = "NAME")]
        profile: Option<String>,
    },
    /// Name the route that signs in when a run meets the site's sign-in page
    SignInRoute {
        /// Leave it out, and give --site, to have none
        #[arg(required_unless_present = "site")]
        route: Option<String>,
        /// The site that it signs in for, if not its own
        #[arg(long)]
        site: Option<String>,
    },
    /// List the sites, with their sign-in routes and which profiles are signed in
    Sites,
    /// Let a route's loops take every row as new again
    Forget { route: String },
    /// Say what became of a loop's rows that are unknown
    Mark {
        route: String,
        outcome: crate::chore_arguments::Outcome,
        /// The rows' keys, as the run named them
        #[arg(required = true)]
        keys: Vec<String>,
        /// The profile that ran them, if several did
        #[arg(long)]
        profile: Option<String>,
    },
    /// Watch routes being learned, healed, repaired, refused, rehearsed and stopped on a built-in site
    Demo,
    /// Check the home, the engine, the database, the key and the browser
    Doctor,
    #[command(flatten)]
    Agents(AgentCommand),
    /// Serve MCP on standard input and output
    Mcp,
    /// Put the newest backup in the place of a damaged database, which is kept
    Recover,
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the man page, or write a page for each command into a folder
    Man { folder: Option<PathBuf> },
    /// End the engine and its browsers
    Stop,
}

#[derive(Args)]
pub struct Learn {
    /// The job in plain words
    pub task: String,
    /// Where it starts
    #[arg(long)]
    pub url: String,
    /// A file with one step on each line; - is standard input
    #[arg(long, value_name = "FILE")]
    pub steps: PathBuf,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(Args)]
pub struct Run {
    pub route: String,
    /// Start from the first step, even if a risky step of the last run may have taken effect. With --each: run every row again
    #[arg(long, conflicts_with = "steps")]
    pub restart: bool,
    /// Repair the broken step with the lines of this file; - is standard input
    #[arg(long, value_name = "FILE")]
    pub steps: Option<PathBuf>,
    /// Stop before the first step that is risky or changes data
    #[arg(long, conflicts_with_all = ["steps", "restart"])]
    pub dry_run: bool,
    /// Add the values to a CSV or xlsx file, under its header
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    pub append: Option<String>,
    #[command(flatten)]
    pub options: RunOptions,
    #[command(flatten)]
    pub csv: Csv,
    #[command(flatten)]
    pub each: Each,
}

#[derive(Args)]
pub struct Rehearse {
    /// Without --input, it gets the inputs and the profile of its last clean run
    #[arg(required_unless_present = "all")]
    pub route: Option<String>,
    /// Every route, one after another
    #[arg(long, conflicts_with_all = ["route", "inputs"])]
    pub all: bool,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("change"))]
pub struct Proof {
    pub route: String,
    /// The route that, given the same inputs, ends done only if the change exists
    #[arg(long, value_name = "ROUTE", group = "change")]
    pub by: Option<String>,
    /// Have no proof
    #[arg(long, group = "change")]
    pub remove: bool,
    /// The step that writes, if the route has several
    #[arg(long, value_name = "N", requires = "change")]
    pub step: Option<u32>,
}

#[derive(Subcommand)]
pub enum Secret {
    /// Store a secret, read from standard input or a hidden prompt
    Set {
        #[command(flatten)]
        secret: SecretName,
        /// It is the seed of one-time codes, which steps type as {{totp:NAME}}
        #[arg(long)]
        totp: bool,
        /// Store no value, and run this command for it whenever it is needed, such as "pass show shop"
        #[arg(long, value_name = "LINE")]
        command: Option<String>,
    },
    /// List the names of the secrets
    List,
    /// Delete a secret
    Delete(SecretName),
}

#[derive(Args)]
pub struct SecretName {
    pub name: String,
    /// The only site that it is typed into, such as example.com
    #[arg(long)]
    pub site: String,
    /// For this profile alone, in place of the site's
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
}

impl SecretName {
    pub fn stored_name(&self) -> String {
        self.profile.as_ref().map_or_else(
            || self.name.clone(),
            |profile| format!("{}@{profile}", self.name),
        )
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PolicyName {
    /// They are used, except on a risky step
    Try,
    /// They are not used until they are approved
    Ask,
    /// As try, and three clean runs approve them
    Auto,
}

impl From<PolicyName> for Policy {
    fn from(name: PolicyName) -> Self {
        match name {
            PolicyName::Try => Self::Try,
            PolicyName::Ask => Self::Ask,
            PolicyName::Auto => Self::Auto,
        }
    }
}
