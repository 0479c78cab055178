//! A route that a person has made a tool of its own.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};
use waymark_api::{Call, Inputs, PublishedRoute, Purpose, RouteSummary};
use waymark_route::{Input, InputKind};

use super::arguments::{Arguments, missing, schema, with_example};
use super::run;

const PROFILE: &str = "profile";

pub fn definition(
    PublishedRoute {
        tool,
        route,
        typed_inputs,
        reads,
        writes,
        risky,
        ..
    }: &PublishedRoute,
) -> Tool {
    let mut description = format!("{}, on {}.", route.task.trim_end_matches('.'), route.site);
    if !reads.is_empty() {
        description += &format!(" Returns {}.", reads.join(", "));
    }
    if *risky {
        description += " It cannot be taken back.";
    }
    description += &format!(
        " Unless it answers done, go on with {}, task {}.",
        run::NAME,
        route.name
    );
    let properties = parameters(route).into_iter().map(|name| {
        (
            name.to_owned(),
            property(typed_inputs.iter().find(|input| input.name == name)),
        )
    });
    let required: Vec<_> = typed_inputs
        .iter()
        .filter(|input| input.default.is_none())
        .map(|input| &input.name)
        .collect();
    let hints = ToolAnnotations::new()
        .read_only(!writes && !risky)
        .destructive(*risky);
    Tool::new(
        tool.clone(),
        description,
        schema(properties.collect(), &required),
    )
    .with_annotations(hints)
}

pub fn property(input: Option<&Input>) -> Value {
    let mut property = match input.map(|input| &input.kind) {
        Some(InputKind::Number) => json!({ "type": "number" }),
        Some(InputKind::Choice { options }) => json!({ "type": "string", "enum": options }),
        Some(InputKind::Date { .. }) => {
            json!({ "type": "string", "description": "2026-11-30, yesterday, last month" })
        }
        Some(InputKind::File) => json!({ "type": "string", "description": "A file's path" }),
        _ => json!({ "type": "string" }),
    };
    if let Some(default) = input.and_then(|input| input.default.as_ref()) {
        let number = default
            .parse::<serde_json::Number>()
            .ok()
            .filter(|_| property["type"] == "number");
        property["default"] = number.map_or_else(|| json!(default), Value::Number);
    }
    property
}

pub fn read(
    PublishedRoute {
        route,
        typed_inputs,
        ..
    }: &PublishedRoute,
    given: JsonObject,
) -> Result<Call, String> {
    let example: JsonObject = route
        .inputs
        .iter()
        .map(|name| (name.clone(), json!("…")))
        .collect();
    with_example(&json!(example).to_string(), || {
        let mut given = Arguments::new(given, &parameters(route))?;
        let mut inputs = Inputs::new();
        for Input { name, default, .. } in typed_inputs {
            inputs.insert(
                name.clone(),
                given
                    .input(name)?
                    .or(default.clone())
                    .ok_or_else(|| missing(name))?,
            );
        }
        let profile = given.text(PROFILE)?;
        Ok(Call {
            task: route.name.clone(),
            inputs,
            profile,
            purpose: Purpose::Replay,
            ..Call::default()
        })
    })
}

/// An input named `profile` takes that argument for itself.
fn parameters(route: &RouteSummary) -> Vec<&str> {
    route
        .inputs
        .iter()
        .map(String::as_str)
        .filter(|name| *name != PROFILE)
        .chain([PROFILE])
        .collect()
}
