//! Numbers and dates, as pages and people write them.

pub mod column;
pub mod date;
pub mod number;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::syntax::quote;
use crate::words::clip;

/// What a value is read as, where that is not its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "ValueForm")]
pub enum Form {
    Number,
    /// Without a `format`, the page's language decides between day and month.
    Date {
        format: Option<String>,
    },
    Attribute {
        name: String,
    },
}

impl Form {
    /// `language` is the page's. A date becomes `2026-11-30`.
    pub fn value_of(&self, text: &str, language: &str) -> Result<Value, String> {
        let value = match self {
            Self::Number => number::read(text, language).map(Value::Number),
            Self::Date { format } => {
                date::read(text, format.as_deref(), language).map(|date| date.to_string().into())
            }
            Self::Attribute { .. } => Ok(text.into()),
        };
        value.map_err(|problem| format!("{} {problem}", quote(&clip(text, 80))))
    }
}

/// A value as later steps type it.
pub fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}
