use std::fmt;

use super::{Pick, Query};
use crate::{Action, Step, Target};

/// Text in quotes and on one line, whatever it holds, so that it cannot pose as anything else.
pub fn quote(text: &str) -> String {
    json_line(&text.into())
}

pub fn json_line(value: &serde_json::Value) -> String {
    let json = value.to_string();
    // JSON leaves these line breaks as they are.
    json.replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
        .replace('\u{85}', "\\u0085")
}

fn quote_if_needed(text: &str) -> String {
    let plain = !text.contains(char::is_whitespace)
        && !text.starts_with(['"', '“', '„', '”'])
        && text != "#";
    if plain { text.to_owned() } else { quote(text) }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.pick {
            Pick::Ref(number) => write!(f, "e{number}")?,
            Pick::Role { role, name: None } => f.write_str(role)?,
            Pick::Role {
                role,
                name: Some(name),
            } => write!(f, "{role} {}", quote(name))?,
            Pick::Text(text) => f.write_str(&quote(text))?,
            Pick::Css(selector) => write!(f, "css={}", quote_if_needed(selector))?,
        }
        if let Some(words) = &self.near {
            write!(f, " near {}", quote(words))?;
        }
        self.within
            .as_ref()
            .map_or(Ok(()), |outer| write!(f, " in {outer}"))
    }
}

impl Step {
    /// The step as a step line, without its intent.
    pub fn line(&self) -> String {
        let query =
            |target: &Option<Target>| target.as_ref().map(|t| t.query.clone()).unwrap_or_default();
        let target = query(&self.target);
        // A bare role would take the text that follows it for its name.
        let is_bare_role = super::parse_query(&target).is_ok_and(|q| {
            matches!(
                q,
                Query {
                    pick: Pick::Role { name: None, .. },
                    near: None,
                    within: None
                }
            )
        });
        let with = |text: &str| {
            format!(
                "{target}{} {}",
                if is_bare_role { " \"\"" } else { "" },
                quote(text)
            )
        };
        let (verb, rest) = match &self.action {
            Action::Go { url } => ("go", quote_if_needed(url)),
            Action::Back => ("back", String::new()),
            Action::Reload => ("reload", String::new()),
            Action::Tab { words } => ("tab", quote(words)),
            Action::Click => ("click", target),
            Action::DoubleClick => ("dblclick", target),
            Action::RightClick => ("rightclick", target),
            Action::Hover => ("hover", target),
            Action::Scroll => ("scroll", target),
            Action::Drag => ("drag", format!("{target} to {}", query(&self.destination))),
            Action::Press { key } => ("press", quote_if_needed(key)),
            Action::Fill { text } => ("fill", with(text)),
            Action::Select { label } => ("select", with(label)),
            Action::Check => ("check", target),
            Action::Uncheck => ("uncheck", target),
            Action::Upload { path } => ("upload", with(path)),
            Action::Read { name, form } => (
                "read",
                format!(
                    "{target} as {name}{}",
                    form.as_ref()
                        .map(|form| form.clause(None))
                        .unwrap_or_default()
                ),
            ),
            Action::ReadRows { name, listing } => (
                "read",
                format!(
                    "rows {target} as {name}{}",
                    listing.clauses(self.destination.as_ref())
                ),
            ),
            Action::Each {
                name,
                listing,
                only_new,
            } => {
                let (new, clauses) = (
                    if *only_new { "new " } else { "" },
                    listing.clauses(self.destination.as_ref()),
                );
                ("each", format!("{new}row in {target} as {name}{clauses}"))
            }
            Action::If { gone } => (
                "if",
                format!("{}{target}", if *gone { "gone " } else { "" }),
            ),
            Action::End => ("end", String::new()),
            Action::Call {
                route,
                inputs,
                returns,
            } => {
                let with = inputs
                    .iter()
                    .map(|(name, text)| format!(" with {} {}", quote_if_needed(name), quote(text)));
                let using = returns
                    .iter()
                    .map(|name| format!(" using {}", quote_if_needed(name)));
                (
                    "call",
                    with.chain(using)
                        .fold(quote_if_needed(route), |line, clause| line + &clause),
                )
            }
            Action::Expect { text: Some(text) } => ("expect", with(text)),
            Action::Expect { text: None } => ("expect", target),
            Action::ExpectGone => ("expect", format!("gone {target}")),
            Action::ExpectUrl { part } => ("expect", format!("url {}", quote(part))),
            Action::Print { path } => ("print", quote(path)),
            Action::ReadDownload { name } => ("read", format!("download as {name}")),
            Action::ExpectDownload { text } => ("expect", format!("download {}", quote(text))),
            Action::Wait => ("wait", target),
        };
        let (maybe, mark) = (
            if self.optional { "maybe " } else { "" },
            if self.risky { "!" } else { "" },
        );
        let held = self
            .held_keys
            .as_ref()
            .map(|keys| format!(" with {keys}"))
            .unwrap_or_default();
        let answer = self
            .answer
            .as_ref()
            .map(|text| format!(" answer {}", quote(text)))
            .unwrap_or_default();
        let saved = self
            .save_as
            .as_ref()
            .map(|path| format!(" save as {}", quote(path)))
            .unwrap_or_default();
        format!("{maybe}{verb}{mark} {rest}{held}{answer}{saved}")
            .trim_end()
            .to_owned()
    }
}
