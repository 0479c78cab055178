//! One version of a route, and the keys that name it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{BrowserSetup, Input, Step};

pub const MOST_STEPS: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Route {
    /// Where it starts.
    pub url: String,
    /// The inputs that have a type or a default.
    #[serde(default)]
    pub declared: Vec<Input>,
    pub steps: Vec<Step>,
    /// Requests that the site makes by itself, as `METHOD pattern`. No step waits for them.
    #[serde(default)]
    pub background: Vec<String>,
    #[serde(default, skip_serializing_if = "BrowserSetup::is_usual")]
    #[ts(as = "Option<BrowserSetup>", optional)]
    pub browser: BrowserSetup,
}

/// What a pending repair may do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// It is used, except on a risky step.
    #[default]
    Try,
    /// It is not used until it is approved.
    Ask,
    /// As `try`, and three clean runs approve it, except on a risky step.
    Auto,
}

/// A task as it names a route: case, spacing and end punctuation do not matter.
pub fn task_key(task: &str) -> String {
    let spaced = task
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    spaced
        .trim_end_matches(['.', '!', '?', ',', ';', ':', '…', '。', '？', '！', ' '])
        .to_owned()
}

/// The name that a new route gets: `Download the invoice` gives `download-the-invoice`.
pub fn name_for(task: &str) -> String {
    let lower = task.to_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    let name: String = words.join("-").chars().take(60).collect();
    if name.is_empty() {
        "route".into()
    } else {
        name.trim_end_matches('-').into()
    }
}

/// The host and port of an address, without a port that is the scheme's usual one.
pub fn site_of(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok()?;
    let host = url.host_str().unwrap_or(url.scheme());
    Some(
        url.port()
            .map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_what_does_not_matter() {
        assert_eq!(task_key("  Count   the Refunds?! "), "count the refunds");
        assert_eq!(name_for("Größe: prüfen (v2)"), "größe-prüfen-v2");
        assert_eq!(name_for("???"), "route");
        assert_eq!(
            site_of("https://Shop.example:443/a").as_deref(),
            Some("shop.example")
        );
        assert_eq!(
            site_of("http://127.0.0.1:8000/").as_deref(),
            Some("127.0.0.1:8000")
        );
    }
}
