//! What a step was seen to send, and how the site answered. It holds no body and no secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Contract {
    pub writes: Vec<LearnedWrite>,
    /// The choices of its form that no step has made.
    pub presets: Vec<Preset>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct LearnedWrite {
    /// `SOCKET` for a frame.
    pub method: String,
    pub pattern: String,
    /// The name of a GraphQL mutation or a JSON-RPC method.
    pub operation: String,
    pub carries: Vec<Carried>,
    /// It had a long token, so one is no sign that its body has been encrypted since.
    pub had_token: bool,
    /// A service worker took it, and sent nothing on.
    pub is_relayed: bool,
    /// Checksums of its fields that hold a code word, such as `intent=draft`. They tell one button's write from the next one's.
    pub codes: BTreeMap<String, u16>,
    /// The signs by which its answer is judged, such as `json` and `ok=true`.
    pub answer: Vec<String>,
    /// The shapes of the frames that answered it.
    pub frames: Vec<String>,
}

/// One of the route's values in a write.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Carried {
    /// As the route writes it: `tea`, or `{{amount}}`.
    pub value: String,
    /// Where it stood. It may move, but not into another value's place.
    pub field: String,
    pub spellings: Vec<Spelling>,
    /// A step had put it into a control, so a run that skips that step does not need it.
    pub entered: bool,
    /// It is a date that is typed with its day first, or with its month.
    pub day_first: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Spelling {
    /// The whole field: the same words, or the same number.
    Whole,
    /// A part of a longer text.
    Within,
    /// A hundred times the number.
    Cents,
    /// What a list sends for the option that was chosen.
    OptionValue,
    YearFirst,
    DayFirst,
    MonthFirst,
}

/// A box, a group of radio buttons or a list, as the site has set it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Preset {
    pub label: String,
    /// Its `name` attribute.
    pub field: String,
    pub is_box: bool,
    /// The label of what is chosen. For a box it is `on`, or empty.
    pub chosen: String,
    /// The `value` attribute of what is chosen.
    pub value: String,
    /// It is a list that stands at its first option.
    pub is_first: bool,
}

impl LearnedWrite {
    /// Without what it carries.
    pub fn in_words(&self) -> String {
        format!("{} {} {}", self.method, self.pattern, self.operation)
            .trim_end()
            .into()
    }
}

impl std::fmt::Display for LearnedWrite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let values: Vec<_> = self
            .carries
            .iter()
            .map(|carried| format!("{:?}", crate::words::clip(&carried.value, 40)))
            .collect();
        write!(
            f,
            "{}{}{}",
            self.in_words(),
            if values.is_empty() { "" } else { " with " },
            values.join(", ")
        )
    }
}
