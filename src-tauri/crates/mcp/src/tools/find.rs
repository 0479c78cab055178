//! The tool that searches and shows routes and what is known about sites.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::json;
use waymark_api::{Found, RouteSummary, SiteKnowledge};

use super::arguments::{Arguments, schema, with_example};
use super::run;

pub const NAME: &str = "waymark_find";

const DESCRIPTION: &str =
    "Search saved routes. A route's name shows its steps; a site, its facts and pages.";
const LONGEST_REPLY: usize = 4000;
const LONGEST_LINE: usize = 300;

pub fn definition() -> Tool {
    Tool::new(
        NAME,
        DESCRIPTION,
        schema(json!({ "words": { "type": "string" } }), &[] as &[&str]),
    )
    .with_annotations(ToolAnnotations::new().read_only(true))
}

pub fn read(given: JsonObject) -> Result<String, String> {
    with_example(r#"{"words": "invoice"}"#, || {
        Ok(Arguments::new(given, &["words"])?
            .text("words")?
            .unwrap_or_default())
    })
}

/// The reply to a search, as an agent reads it.
///
/// What a page may have worded is quoted, and every line starts with a word of Waymark's.
pub fn describe(found: &Found) -> String {
    let (named, mut lines) = (found.named.as_ref(), Vec::new());
    if let Some(route) = named {
        lines.extend([
            route_line(&route.summary),
            format!("starts at {}", json!(route.url)),
        ]);
        lines.extend(route.details.iter().zip(1..).map(|(step, number)| {
            let repair = step
                .pending_repair
                .map(|id| format!(" # repair {id} is pending, and may run in its place"));
            format!("step {number}: {}{}", step.line, repair.unwrap_or_default())
        }));
    }
    lines.extend(found.routes.iter().skip(named.iter().len()).map(route_line));
    lines.extend(found.sites.iter().flat_map(site_lines));
    if lines.is_empty() {
        return "ok: nothing matches. A call with a task and a url learns a new route.".into();
    }
    let mut reply = String::from("ok");
    for (shown, line) in lines.iter().enumerate() {
        if reply.len() >= LONGEST_REPLY {
            let more = named.map_or("use more words".into(), |route| {
                format!("`waymark show {}`", route.summary.name)
            });
            return format!("{reply}\n+{} lines: {more}", lines.len() - shown);
        }
        reply.push('\n');
        reply.extend(
            line.chars()
                .filter(|c| !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}'))
                .take(LONGEST_LINE),
        );
        reply.extend(line.chars().nth(LONGEST_LINE).map(|_| '…'));
    }
    reply
}

fn route_line(route: &RouteSummary) -> String {
    format!(
        "route {} on {}: {}",
        run::signature(route),
        route.site,
        json!(route.task)
    )
}

fn site_lines(
    SiteKnowledge {
        site,
        facts,
        secrets,
        pages,
    }: &SiteKnowledge,
) -> Vec<String> {
    let mut lines = vec![format!("site {site}")];
    lines.extend(facts.iter().map(|fact| format!("fact {}", json!(fact))));
    lines.extend(
        secrets
            .iter()
            .map(|name| format!("secret {{{{secret:{name}}}}}")),
    );
    lines.extend(
        pages
            .iter()
            .map(|page| format!("page {} {}", json!(page.title), page.path)),
    );
    lines
}
