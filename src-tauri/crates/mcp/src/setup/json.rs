//! Edits JSON with comments in place.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use rmcp::model::JsonObject;
use serde_json::Value;

use super::entry::{Entry, SERVER};

pub fn merge(text: &str, entry: &Entry) -> Result<String, String> {
    // What the clients would refuse is a mistake to report, not one to build on.
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(text, &options).map_err(|error| error.to_string())?;
    let top = root
        .object_value_or_create()
        .ok_or("it holds no JSON object")?;
    let server = child(&child(&top, entry.servers)?, SERVER)?;
    for property in entry.stale.iter().filter_map(|key| server.get(key)) {
        property.remove();
    }
    fill(&server, &entry.fields)?;
    Ok(root.to_string())
}

fn child(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    parent
        .object_value_or_create(key)
        .ok_or_else(|| format!("its {key:?} is not an object"))
}

fn fill(object: &CstObject, fields: &JsonObject) -> Result<(), String> {
    for (key, value) in fields {
        match (value, object.get(key)) {
            (Value::Object(fields), _) => fill(&child(object, key)?, fields)?,
            (_, Some(property)) => property.set_value(input(value)),
            (_, None) => drop(object.append(key, input(value))),
        }
    }
    Ok(())
}

/// An entry's values are strings and lists of them.
fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        _ => CstInputValue::String(value.as_str().unwrap_or_default().into()),
    }
}
