//! A route that a person has made a tool of its own.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use waymark_api::{Call, Inputs, PublishedRoute, Purpose, RouteSummary};
use waymark_route::{Input, InputKind};

use super::arguments::{Arguments, missing, schema, with_example};
use super::run;

const PROFILE: &str = "profile";
/// Of a key, less room for a number that tells it from another.
const LONGEST_KEY: usize = 60;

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
    let keys = keys_of(route);
    let input_named = |name: &str| typed_inputs.iter().find(|input| input.name == name);
    let properties = keys.iter().map(|(key, name)| {
        let mut property = property(input_named(name));
        if key != name {
            property["title"] = json!(name);
        }
        (key.clone(), property)
    });
    let required = typed_inputs.iter().filter(|input| input.default.is_none());
    let required: Vec<_> = required
        .filter_map(|input| keys.iter().find(|(_, name)| *name == input.name))
        .map(|(key, _)| key)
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
    let keys = keys_of(route);
    let of_inputs = keys
        .iter()
        .filter(|(_, name)| route.inputs.iter().any(|input| input == name));
    let example: JsonObject = of_inputs
        .map(|(key, _)| (key.clone(), json!("…")))
        .collect();
    // An input's own name is taken too.
    let named = |(given, value)| {
        (
            keys.iter()
                .find(|(key, _)| *key == given)
                .map_or(given, |(_, name)| (*name).into()),
            value,
        )
    };
    with_example(&json!(example).to_string(), || {
        let mut given = Arguments::new(given.into_iter().map(named).collect(), &parameters(route))?;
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

/// Each parameter's key, and its name. Some clients refuse every tool of a request for one key that is not plain ASCII.
fn keys_of(route: &RouteSummary) -> Vec<(String, &str)> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (names, mut keys) = (parameters(route), Vec::<(String, &str)>::new());
    for name in &names {
        let plain: String = name
            .nfd()
            .filter(|c| !is_combining_mark(*c))
            .map(|c| if is_plain(c) { c } else { '_' })
            .take(LONGEST_KEY)
            .collect();
        let is_free = |key: &String| {
            !names.contains(&key.as_str()) && keys.iter().all(|(taken, _)| taken != key)
        };
        let free = std::iter::once(plain.clone())
            .chain((2..).map(|number| format!("{plain}{number}")))
            .find(is_free);
        let is_accepted = name.len() <= 64 && name.chars().all(is_plain);
        keys.push((
            free.filter(|_| !is_accepted).unwrap_or((*name).into()),
            name,
        ));
    }
    keys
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
