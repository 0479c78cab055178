//! Reads the tool's arguments. What a model can only have meant one way is accepted; the rest is explained.

use rmcp::model::JsonObject;
use serde_json::Value;
use waymark_api::{Call, Inputs};

const EXAMPLE: &str = r#"{"task": "Find a book", "url": "https://example.com", "steps": "fill e3 \"{{title}}\"\npress Enter", "inputs": {"title": "Emma"}, "save": true}"#;
const LONGEST_QUOTE: usize = 40;

pub fn read(arguments: JsonObject) -> Result<Call, String> {
    let mut call = Call::default();
    let mut given = arguments.into_iter().filter(|(_, value)| !value.is_null());
    let filled = given.try_for_each(|(name, value)| set(&mut call, &name, value));
    let complete = filled.and_then(|()| match call.run {
        None if call.task.trim().is_empty() => Err("`task` is missing.".into()),
        _ => Ok(call),
    });
    complete.map_err(|problem| format!("{problem} Nothing was done. A call looks like {EXAMPLE}"))
}

fn set(call: &mut Call, name: &str, value: Value) -> Result<(), String> {
    let wrong = |kind| format!("`{name}` has to be {kind}.");
    let text = |value: Value| value.as_str().map(str::to_owned).ok_or_else(|| wrong("a string"));
    let filled = |text: String| Some(text).filter(|text| !text.trim().is_empty());
    match name {
        "task" => call.task = text(value)?,
        "url" => call.url = filled(text(value)?),
        "profile" => call.profile = filled(text(value)?),
        "steps" => call.steps = filled(lines(&value).ok_or_else(|| wrong("a string with one step on each line"))?),
        "save" => call.save = unquoted(value).as_bool().ok_or_else(|| wrong("true or false"))?,
        "run" => call.run = Some(unquoted(value).as_i64().ok_or_else(|| wrong("the number that `waiting` gave"))?),
        "inputs" => call.inputs = inputs(unquoted(value)).ok_or_else(|| wrong("an object of strings or numbers"))?,
        _ => {
            let name: String = name.chars().take(LONGEST_QUOTE).collect();
            return Err(format!(
                "There is no argument {name:?}, only task, url, steps, save, inputs, profile and run."
            ));
        }
    }
    Ok(())
}

/// Some clients send every argument as a string of JSON.
fn unquoted(value: Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}

fn lines(value: &Value) -> Option<String> {
    match value {
        Value::Array(lines) => Some(lines.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join("\n")),
        _ => value.as_str().map(str::to_owned),
    }
}

fn inputs(value: Value) -> Option<Inputs> {
    let Value::Object(inputs) = value else { return None };
    let as_text = |(name, value)| match value {
        Value::String(text) => Some((name, text)),
        Value::Number(_) | Value::Bool(_) => Some((name, value.to_string())),
        _ => None,
    };
    inputs.into_iter().map(as_text).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(arguments: Value) -> Result<Call, String> {
        read(serde_json::from_value(arguments).unwrap())
    }

    #[test]
    fn loose_but_clear_arguments_are_accepted() {
        let loose = json!({
            "task": "Pay", "url": null, "profile": "", "steps": ["back", "reload"], "save": "true",
            "inputs": { "count": 3, "gift": false },
        });
        let inputs = Inputs::from([("count".into(), "3".into()), ("gift".into(), "false".into())]);
        let steps = Some("back\nreload".into());
        assert_eq!(check(loose), Ok(Call { task: "Pay".into(), steps, save: true, inputs, ..Call::default() }));
        assert_eq!(check(json!({ "run": "7" })).unwrap().run, Some(7));
    }

    #[test]
    fn a_wrong_argument_is_named_beside_a_right_call() {
        for (arguments, expected) in [
            (json!({}), "`task` is missing"),
            (json!({ "task": 1 }), "`task` has to be a string"),
            (json!({ "task": "a", "step": "back" }), "no argument \"step\""),
            (json!({ "task": "a", "steps": [{ "click": "e1" }] }), "one step on each line"),
            (json!({ "task": "a", "inputs": { "a": [1] } }), "`inputs` has to be"),
            (json!({ "task": "a", "save": "maybe" }), "true or false"),
        ] {
            let error = check(arguments).unwrap_err();
            assert!(error.contains(expected) && error.ends_with(EXAMPLE), "{error}");
        }
        assert!(check(serde_json::from_str(EXAMPLE).unwrap()).unwrap().save);
    }
}
