//! The commands and options for batches, schedules and notifiers. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use crate::run_arguments::RunOptions;

#[derive(Args)]
#[command(next_help_heading = "Batches")]
pub struct Each {
    /// Run once for each row of a CSV, xlsx or JSON Lines file. The same command again resumes it
    #[arg(long, value_name = "FILE", conflicts_with = "steps")]
    pub each: Option<PathBuf>,
    /// How many rows run at once
    #[arg(long, value_name = "N", requires = "each")]
    pub at_once: Option<u32>,
    /// The file has changed: leave out the rows that its last batch has done
    #[arg(long, requires = "each", conflicts_with = "restart")]
    pub resume: bool,
    /// Print the rows as they are read, and run nothing
    #[arg(long, requires = "each", conflicts_with = "csv")]
    pub check: bool,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", requires = "each")]
    pub sheet: Option<String>,
    /// The file's encoding, such as windows-1250
    #[arg(long, value_name = "NAME", requires = "each")]
    pub encoding: Option<String>,
    /// How the file writes numbers and dates where that is not plain, such as de, en-US or en-GB
    #[arg(long, value_name = "TAG", requires = "each")]
    pub language: Option<String>,
    /// Take an empty cell for an empty text
    #[arg(long, requires = "each")]
    pub allow_empty: bool,
}

#[derive(Args)]
pub struct Csv {
    /// Write the results as CSV, to the file or else to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub csv: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum BatchCommand {
    /// List the batches
    List,
    /// Show each row of a batch
    Show {
        id: i64,
        #[command(flatten)]
        csv: Csv,
    },
    /// Run the rows that failed or are to do
    Resume {
        id: i64,
        #[command(flatten)]
        csv: Csv,
    },
    /// Let the rows in progress finish, and begin no other
    Stop { id: i64 },
    /// Say what became of rows that are unknown or failed, or change such a mark
    Mark {
        id: i64,
        outcome: Outcome,
        #[arg(required = true)]
        rows: Vec<u32>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Outcome {
    /// The site has them
    Done,
    /// It has not, so they are run again
    Todo,
}

#[derive(Subcommand)]
pub enum ScheduleCommand {
    /// Run a route at the times of a cron pattern, in local time
    Add {
        route: String,
        /// Minute, hour, day, month and weekday, such as "0 8 * * MON-FRI"; or @hourly, @daily, @weekly, @monthly
        when: String,
        /// Do not make up for a time at which the engine was not running
        #[arg(long)]
        skip_missed: bool,
        /// Rehearse the route and send nothing, so that a break is found before the real run
        #[arg(long)]
        rehearse: bool,
        /// Add the values to a CSV or xlsx file, under its header
        #[arg(long, value_name = "FILE", conflicts_with = "rehearse")]
        append: Option<String>,
        /// Run a batch of the rows of this file that are not done yet
        #[arg(long, value_name = "FILE", conflicts_with = "rehearse")]
        each: Option<String>,
        #[command(flatten)]
        options: RunOptions,
    },
    /// List the schedules, with their next time and last outcome
    List,
    /// Leave out a schedule's times until it is resumed
    Pause { id: i64 },
    /// End a pause
    Resume { id: i64 },
    /// Delete a schedule
    Delete { id: i64 },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ServiceCommand {
    Install,
    Uninstall,
    Status,
}

#[derive(Subcommand)]
pub enum NotifyCommand {
    /// Hand the JSON of `waymark run` on after a run, a batch or a rehearsal of a route
    #[command(group = clap::ArgGroup::new("to").required(true))]
    Add {
        route: String,
        /// POST it to this address, such as a chat's incoming webhook
        #[arg(long, value_name = "URL", group = "to")]
        webhook: Option<String>,
        /// Give it to this shell command on standard input
        #[arg(long, value_name = "LINE", group = "to")]
        command: Option<String>,
        #[arg(long, value_enum, default_value_t = OccasionName::Failure)]
        on: OccasionName,
    },
    /// List the notifiers
    List,
    /// Delete a notifier
    Delete { id: i64 },
    /// List what has been handed to notifiers and added to files, and what is still waiting
    Deliveries,
    /// Try a delivery again now, with the others that have not reached its receiver
    Retry { id: i64 },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum OccasionName {
    /// It broke, stopped or waits for a person
    Failure,
    /// A value differs from the last run's with the same inputs
    Change,
    /// Whatever its outcome
    Always,
}
