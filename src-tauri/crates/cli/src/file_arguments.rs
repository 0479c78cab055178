//! The commands that work on route files. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::Args;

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
