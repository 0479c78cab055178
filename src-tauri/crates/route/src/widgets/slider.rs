//! Where a slider stands.

use serde::Deserialize;

use crate::words::same_key;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Range {
    pub now: Option<f64>,
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// Its value as it is told to a person, such as `40 %` or `Medium`.
    pub words: String,
    pub is_native: bool,
    /// It is a number field that the arrow keys turn.
    pub is_spinner: bool,
}

impl Range {
    pub fn is_at(&self, text: &str) -> bool {
        match (text.trim().parse::<f64>(), self.now) {
            (Ok(wanted), Some(now)) => (wanted - now).abs() < 1e-9,
            _ => same_key(&self.words, text),
        }
    }

    /// Why it cannot go there.
    pub fn objection(&self, wanted: f64) -> Option<String> {
        let (least, most) = self.least.zip(self.most)?;
        (!(least..=most).contains(&wanted)).then(|| format!("it goes from {least} to {most}"))
    }

    pub fn in_words(&self) -> String {
        self.now
            .filter(|_| self.words.is_empty())
            .map_or(self.words.clone(), |now| now.to_string())
    }
}
