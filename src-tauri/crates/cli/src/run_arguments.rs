//! The options of every command that runs a route.

use clap::Args;

#[derive(Args)]
pub struct RunOptions {
    /// The value of {{NAME}}; may be repeated
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub inputs: Vec<(String, String)>,
    /// The browser profile, which holds logins
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => Err("write it as NAME=VALUE, such as month=2026-11"),
    }
}
