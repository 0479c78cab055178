//! What pages log, for a window that keeps it.

use serde_json::Value;

use crate::now;

const MOST_KEPT: usize = 1000;

#[derive(Debug, Clone)]
pub struct Logged {
    pub at: f64,
    /// As the page named it: `log`, `warning`, `error` and so on.
    pub level: String,
    pub text: String,
}

/// `event` is a call of the console, or an error that nothing caught.
pub fn note(console: &mut Vec<Logged>, event: &Value) {
    // An object is named and not unfolded: its preview is cut short, and half a secret cannot be masked.
    let shown = |value: &Value| match (&value["value"], value["description"].as_str()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(description)) => description.into(),
        (other, _) => other.to_string(),
    };
    let text = match event["args"].as_array() {
        Some(arguments) => arguments.iter().map(shown).collect::<Vec<_>>().join(" "),
        None => format!(
            "Uncaught {}",
            shown(&event["exceptionDetails"]["exception"])
        ),
    };
    if console.len() == MOST_KEPT {
        console.remove(0);
    }
    console.push(Logged {
        at: now(),
        level: event["type"].as_str().unwrap_or("error").into(),
        text,
    });
}
