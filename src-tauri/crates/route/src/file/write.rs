//! From a route to its file's text.

use super::read::parse_step;
use super::{FORMAT, RouteFile, details};
use crate::syntax::{Line, quote};
use crate::{Action, Input, Policy, Step, name_for};

pub(super) const INDENT: &str = "    ";

impl RouteFile {
    pub fn text(&self) -> String {
        let mut lines = vec![version_line(), format!("task {}", quote(&self.task))];
        lines.extend(
            (self.name != name_for(&self.task)).then(|| format!("name {}", word(&self.name))),
        );
        lines.extend(
            self.aliases
                .iter()
                .map(|alias| format!("alias {}", quote(alias))),
        );
        lines.push(format!("url {}", word(&self.route.url)));
        lines.extend(match self.policy {
            Policy::Try => None,
            Policy::Ask => Some("policy ask".into()),
            Policy::Auto => Some("policy auto".into()),
        });
        lines.extend(self.route.browser.line());
        lines.extend(self.route.declared.iter().map(Input::line));
        lines.extend(self.tags.iter().map(|tag| format!("tag {}", word(tag))));
        lines.extend(
            self.with
                .iter()
                .map(|(name, value)| format!("with {name} {}", quote(value))),
        );
        lines.extend(
            self.route
                .background
                .iter()
                .map(|request| background_line(request)),
        );
        let (mut stands_apart, mut depth) = (true, 0usize);
        for step in &self.route.steps {
            depth = depth.saturating_sub((step.action == Action::End).into());
            let margin = "  ".repeat(depth);
            depth += usize::from(step.action.opens_block());
            let details = detail_lines(step);
            if std::mem::replace(&mut stands_apart, !details.is_empty()) || stands_apart {
                lines.push(String::new());
            }
            lines.push(format!("{margin}{}", step_line(step)));
            lines.extend(details.iter().map(|line| format!("{margin}{INDENT}{line}")));
        }
        lines.join("\n") + "\n"
    }
}

pub(super) fn version_line() -> String {
    format!("waymark route {FORMAT}")
}

pub(super) fn background_line(request: &str) -> String {
    format!("background {}", quote(request))
}

fn word(text: &str) -> String {
    let is_plain = !text.is_empty()
        && !text.contains(|c: char| c.is_whitespace() || "\"“”„".contains(c))
        && text != "#";
    if is_plain { text.into() } else { quote(text) }
}

/// With its intent, unless that is the one that Waymark would write.
pub(super) fn step_line(step: &Step) -> String {
    let intent = step.intent.trim().replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'),
        " ",
    );
    if intent.is_empty() || step.intent == step.default_intent() {
        step.line()
    } else {
        format!("{}  # {intent}", step.line())
    }
}

pub(super) fn detail_lines(step: &Step) -> Vec<String> {
    let Ok(Line::Do(instruction)) = parse_step(&step_line(step)) else {
        return details::write(step, step);
    };
    let intent = instruction
        .intent
        .clone()
        .unwrap_or_else(|| step.default_intent());
    details::write(
        step,
        &Step {
            intent,
            ..Step::unseen(step.id, &instruction)
        },
    )
}
