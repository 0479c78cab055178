//! A route that a person has made a tool of its own.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::json;
use waymark_api::{Call, Inputs, PublishedRoute, Purpose, RouteSummary};

use super::arguments::{Arguments, missing, teach};
use super::{run, schema};

/// Models take names of 64 characters, and clients put the server's name in front.
const LONGEST_NAME: usize = 48;
const OWN_PREFIX: &str = "waymark_";
const PROFILE: &str = "profile";

/// The route's name where clients accept that. Any other holds its id, so no two tools share one.
pub fn name(route: &RouteSummary) -> String {
    let name = &route.name;
    if name.is_ascii() && name.len() <= LONGEST_NAME && !name.starts_with(OWN_PREFIX) {
        return name.clone();
    }
    format!("{OWN_PREFIX}{}_{name}", route.id).chars().filter(char::is_ascii).take(LONGEST_NAME).collect()
}

pub fn definition(PublishedRoute { route, reads, writes, risky }: &PublishedRoute) -> Tool {
    let mut description = format!("{}, on {}.", route.task.trim_end_matches('.'), route.site);
    if !reads.is_empty() {
        description += &format!(" Returns {}.", reads.join(", "));
    }
    if *risky {
        description += " It cannot be taken back.";
    }
    description += &format!(" Unless it answers done, go on with {}, task {}.", run::NAME, route.name);
    let properties = parameters(route).into_iter().map(|name| (name.to_owned(), json!({ "type": "string" })));
    let hints = ToolAnnotations::new().read_only(!writes && !risky).destructive(*risky);
    Tool::new(name(route), description, schema(properties.collect(), &route.inputs)).with_annotations(hints)
}

pub fn read(route: &RouteSummary, given: JsonObject) -> Result<Call, String> {
    let example: JsonObject = route.inputs.iter().map(|name| (name.clone(), json!("…"))).collect();
    teach(&json!(example).to_string(), || {
        let mut given = Arguments::new(given, &parameters(route))?;
        let mut inputs = Inputs::new();
        for name in &route.inputs {
            inputs.insert(name.clone(), given.input(name)?.ok_or_else(|| missing(name))?);
        }
        let profile = given.text(PROFILE)?;
        Ok(Call { task: route.name.clone(), inputs, profile, purpose: Purpose::Replay, ..Call::default() })
    })
}

/// An input named `profile` takes that argument for itself.
fn parameters(route: &RouteSummary) -> Vec<&str> {
    route.inputs.iter().map(String::as_str).filter(|name| *name != PROFILE).chain([PROFILE]).collect()
}
