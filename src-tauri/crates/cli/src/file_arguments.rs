//! The commands that work on route files. The comments here are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueEnum, value_parser};
use waymark_suite::{Shard, Tracing};

use crate::run_arguments::name_and_value;

#[derive(Args)]
pub struct Export {
    /// A route, or the path of a .route file
    pub route: String,
    /// A file or a folder. Default: standard output
    #[arg(long, value_name = "FILE")]
    pub to: Option<PathBuf>,
    /// As a Playwright test, which is also what a FILE ending in .ts gets
    #[arg(long)]
    pub playwright: bool,
}

#[derive(Args)]
pub struct Import {
    /// A route file, or the JSON of Chrome's Recorder; - is standard input
    pub file: PathBuf,
    /// Only show what it will touch
    #[arg(long)]
    pub dry_run: bool,
    /// Make it the next version of the route that has its task on its site
    #[arg(long)]
    pub replace: bool,
    /// Write it as a route file, and add no route to the home
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dry_run", "replace"])]
    pub to: Option<PathBuf>,
}

#[derive(Args)]
pub struct Test {
    /// Route files, and folders to search for them. Default: this folder
    pub paths: Vec<PathBuf>,
    /// Only tests whose task or path has these words; may be repeated
    #[arg(long, short, value_name = "WORDS")]
    pub grep: Vec<String>,
    /// Only tests with this tag; may be repeated
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// No tests with this tag; may be repeated
    #[arg(long = "skip-tag", value_name = "TAG")]
    pub skipped_tags: Vec<String>,
    /// Only the i-th of n parts of the suite
    #[arg(long, value_name = "i/n")]
    pub shard: Option<Shard>,
    /// Name the tests, and run none
    #[arg(long)]
    pub list: bool,
    /// Run this route first. Every test starts with its cookies and storage
    #[arg(long, value_name = "FILE")]
    pub sign_in: Option<PathBuf>,
    /// Use this scheme, host and port in place of each route's own
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The value of {{NAME}} in the tests that take it; may be repeated
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub inputs: Vec<(String, String)>,
    /// Use the remote browser at this DevTools address
    #[arg(long, value_name = "URL")]
    pub cdp: Option<String>,
    /// How many tests run at a time. Default: one for each core, from 2 to 8
    #[arg(long, short = 'j', value_name = "N", value_parser = value_parser!(u16).range(1..=64))]
    pub workers: Option<u16>,
    /// How often a failed test is run again, from its first step
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=20))]
    pub retries: u32,
    /// Begin no more tests after the first failure, or after N
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    pub bail: Option<NonZeroUsize>,
    /// Write what was learned and healed into the files of the tests that pass
    #[arg(long, short)]
    pub update: bool,
    /// Which attempts keep a picture of each step, the console and the requests
    #[arg(long, value_name = "WHEN", default_value = "first-retry")]
    pub trace: TraceWhen,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Merge {
    /// The shards' folders, or a folder that holds them
    #[arg(required = true)]
    pub folders: Vec<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Reporting {
    /// list, dot, minimal, github, html, json[=FILE] or junit[=FILE], with commas between; FILE - is standard output
    #[arg(long = "reporter", value_name = "NAMES", value_delimiter = ',')]
    pub reporters: Vec<Reporter>,
    /// The folder for results, evidence and reports
    #[arg(long, value_name = "FOLDER", default_value = "waymark-results")]
    pub output: PathBuf,
    /// Fail if a test is flaky or healed
    #[arg(long)]
    pub strict: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TraceWhen {
    Off,
    FirstRetry,
    OnFailure,
    On,
}

impl From<TraceWhen> for Tracing {
    fn from(when: TraceWhen) -> Self {
        match when {
            TraceWhen::Off => Self::Off,
            TraceWhen::FirstRetry => Self::FirstRetry,
            TraceWhen::OnFailure => Self::OnFailure,
            TraceWhen::On => Self::On,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Reporter {
    List,
    Dot,
    Minimal,
    Github,
    Html,
    Json(Option<PathBuf>),
    Junit(Option<PathBuf>),
}

impl FromStr for Reporter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, file) = text
            .split_once('=')
            .map_or((text, None), |(name, file)| (name, Some(file.into())));
        Ok(match (name.trim().to_lowercase().as_str(), file) {
            ("list", None) => Self::List,
            ("dot", None) => Self::Dot,
            ("minimal", None) => Self::Minimal,
            ("github", None) => Self::Github,
            ("html", None) => Self::Html,
            ("json", file) => Self::Json(file),
            ("junit", file) => Self::Junit(file),
            _ => {
                return Err(
                    "the reporters are list, dot, minimal, github, html, json[=FILE] and junit[=FILE]",
                );
            }
        })
    }
}
