//! Puppeteer's selectors as targets.

use serde::Deserialize;
use waymark_route::syntax::{Pick, Query, parse_query};

/// Each part of a chain lies in the one before it.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Selector {
    One(String),
    Chain(Vec<String>),
}

/// Those that can be written, the ones that a person would write first.
pub fn queries(selectors: &[Selector]) -> Vec<Query> {
    let mut queries: Vec<Query> = Vec::new();
    for query in selectors.iter().filter_map(query) {
        if !queries.contains(&query) && parse_query(&query.to_string()).as_ref() == Ok(&query) {
            queries.push(query);
        }
    }
    queries
}

fn query(selector: &Selector) -> Option<Query> {
    let parts = match selector {
        Selector::One(part) => std::slice::from_ref(part),
        Selector::Chain(parts) => parts,
    };
    // The Recorder names the span or picture inside a control that took the click.
    let is_filling = |part: &&String| {
        ["generic", "image", "none"]
            .iter()
            .any(|role| **part == format!("aria/[role=\"{role}\"]"))
    };
    let mut picks = parts
        .iter()
        .filter(|part| !is_filling(part))
        .map(|part| pick(part));
    picks.try_fold(None, |outer: Option<Query>, pick| {
        Some(Some(Query {
            within: outer.map(Box::new),
            ..pick?.into()
        }))
    })?
}

fn pick(part: &str) -> Option<Pick> {
    Some(match part.split_once('/') {
        Some(("aria", rest)) => match rest
            .strip_suffix("\"]")
            .and_then(|rest| rest.rsplit_once("[role=\""))
        {
            Some((name, role)) => Pick::Role {
                role: role.into(),
                name: Some(name.trim().to_owned()).filter(|name| !name.is_empty()),
            },
            None => Pick::Text(rest.trim().into()),
        },
        Some(("text", words)) => Pick::Text(words.trim().into()),
        // A CSS target looks into shadow roots anyway.
        Some(("pierce", css)) => Pick::Css(css.into()),
        Some(("xpath", path)) => Pick::Css(css_of(path)?),
        _ => Pick::Css(part.into()),
    })
}

/// For the paths that the Recorder writes: from the root or from an attribute, then by tag and place.
fn css_of(xpath: &str) -> Option<String> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let step = |step: &str| {
        let (tag, test) = step
            .strip_suffix(']')
            .and_then(|step| step.split_once('['))
            .unwrap_or((step, ""));
        let tag = if tag == "*" && test.starts_with('@') {
            ""
        } else {
            Some(tag).filter(|tag| is_name(tag))?
        };
        match test.strip_prefix('@').and_then(|test| test.split_once('=')) {
            Some((name, value)) => {
                let is_one_text =
                    value.starts_with(['"', '\'']) && value.matches(['"', '\'']).count() == 2;
                (is_name(name) && is_one_text && !value.contains('\\'))
                    .then(|| format!("{tag}[{name}={value}]"))
            }
            None if test.is_empty() => Some(tag.into()),
            None => Some(format!("{tag}:nth-of-type({})", test.parse::<u32>().ok()?)),
        }
    };
    let steps = xpath
        .strip_prefix("//")
        .or(xpath.strip_prefix('/'))?
        .split('/');
    Some(steps.map(step).collect::<Option<Vec<_>>>()?.join(">"))
}
