//! The tool that learns, replays and repairs.

use rmcp::model::{JsonObject, Tool};
use serde_json::json;
use waymark_api::{Call, RouteSummary};

use super::arguments::{Arguments, missing, schema, with_example};

pub const NAME: &str = "waymark_run";
pub const LONGEST_ROUTE_LIST: usize = 1000;
pub const EXAMPLE: &str = r#"{"task": "Find a book", "url": "https://example.com", "steps": "fill e3 \"{{title}}\"\npress Enter", "inputs": {"title": "Emma"}, "save": true}"#;

const DESCRIPTION: &str = r#"Do a browser task. Call with task and url. The reply's first word:
done: the saved route ran; values follow.
new, ok: learning. Send steps, many at once; save:true with the last.
broken: send one action to replace that step, `insert STEP` to add one before it, or `drop`; the route goes on.
waiting: needs a person or time; ask again with run.
stopped: the site failed. error: fix the call."#;

const STEPS: &str = r#"One a line; ` # why` may follow. T: a ref (e12), button "Save", "text" or css=…, then optionally `in T` or `near "words"`.
go URL|back|reload|tab "words"
click T [with KEY] [answer "x"]|dblclick T|rightclick T|hover T|scroll T|drag T to T|press KEY
fill T "text"|select T "label"|check T|uncheck T|upload T "path": any widget
read T as name [number|date|attribute "href"]: then usable as {{name}}
read rows T as name [columns "A" "B"] [where "Col" is "x"] [more] [limit N]: a table or cards; more follows pages
each [new] row in T as name [same options] … end|if [gone] T … end|call ROUTE [with input "x"]
input NAME number|date "DD.MM.YYYY"|choice "a" "b"|file [default "x"]
expect T ["text"]|expect gone T|expect url "part"|wait T (steps wait by themselves)
look [T|"words"|from eN]: view or search the page
text [T|2]: main text as Markdown, in parts|screenshot
click! press!: cannot be taken back
maybe STEP: skipped if absent
undo: drop the last step|try [with input "x"]: rehearse once saved
restart|relearn: replay from the start|learn anew
In text: {{input}}, {{secret:name}}, {{totp:name}}
Long jobs keep a Ledger that outlives your context: plan "a" "b"|now "subgoal"|note [site] "fact"|avoid "warning"|checkpoint NAME|return NAME|ledger ["words"]: show or search it"#;

const ROUTES_HEADING: &str = "\nSaved routes, as name(inputs); pass the name as task:";

pub fn definition(most_used: &[RouteSummary]) -> Tool {
    let properties = json!({
        "task": { "type": "string", "description": "The job in plain words, or a route's name. Reuse the wording." },
        "url": { "type": "string", "description": "Start page" },
        "steps": { "type": "string", "description": STEPS },
        "save": { "type": "boolean" },
        "inputs": { "type": "object", "description": "Values of {{input}}s" },
        "profile": { "type": "string", "description": "Browser profile (logins)" },
        "route": { "type": "string", "description": "An offered route that task means" },
        "run": { "type": "integer" },
        "each": { "type": "string", "description": "Replay per row: a CSV/xlsx path, or a JSON array of inputs" },
    });
    Tool::new(
        NAME,
        format!("{DESCRIPTION}{}", route_list(most_used)),
        schema(properties, &["task"]),
    )
}

/// As many of the most used as fit. Their order is the alphabet's, so that a run seldom spoils a prompt cache.
pub fn route_list(most_used: &[RouteSummary]) -> String {
    let mut chosen: Vec<&RouteSummary> = Vec::new();
    for route in most_used {
        chosen.push(route);
        if by_site(&chosen).chars().count() > LONGEST_ROUTE_LIST {
            chosen.pop();
        }
    }
    if chosen.is_empty() {
        String::new()
    } else {
        by_site(&chosen)
    }
}

fn by_site(routes: &[&RouteSummary]) -> String {
    let mut routes = routes.to_vec();
    routes.sort_by_key(|route| (&route.site, &route.name));
    let line = |of_site: &[&RouteSummary]| {
        let signatures: Vec<_> = of_site.iter().map(|route| signature(route)).collect();
        format!("\n{}: {}", of_site[0].site, signatures.join(" "))
    };
    ROUTES_HEADING.to_owned()
        + &routes
            .chunk_by(|a, b| a.site == b.site)
            .map(line)
            .collect::<String>()
}

/// Names hold only letters, digits, dashes and underscores, so no page can speak through them.
pub fn signature(route: &RouteSummary) -> String {
    match route.inputs.as_slice() {
        [] => route.name.clone(),
        inputs => format!("{}({})", route.name, inputs.join(",")),
    }
}

pub fn read(given: JsonObject) -> Result<Call, String> {
    with_example(EXAMPLE, || {
        let mut given = Arguments::new(
            given,
            &[
                "task", "url", "steps", "save", "inputs", "profile", "route", "run", "each",
            ],
        )?;
        let (task, route, run) = (
            given.text("task")?,
            given.text("route")?,
            given.run_number("run")?,
        );
        // A route without a wording is asked for by its name.
        let (task, same_as) = if task.is_some() {
            (task, route)
        } else {
            (route, None)
        };
        Ok(Call {
            task: task
                .or(run.map(|_| String::new()))
                .ok_or_else(|| missing("task"))?,
            same_as,
            url: given.text("url")?,
            steps: given.lines("steps")?,
            save: given.flag("save")?.unwrap_or(false),
            inputs: given.inputs("inputs")?.unwrap_or_default(),
            profile: given.text("profile")?,
            run,
            each: given.rows("each")?,
            ..Call::default()
        })
    })
}
