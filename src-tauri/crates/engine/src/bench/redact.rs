//! Evidence leaves the machine, so it loses secrets, cookies and whatever looks like a key.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use waymark_api::Values;

use crate::driver::Vault;

/// A shorter cookie is a setting such as `dark`, and masking it would garble the page.
const SHORTEST_KEY: usize = 8;

/// The first group of each is kept.
static KEYS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        r"((?i-u:authorization|cookie)[\x22']? ?[:=] ?[\x22']?)[^\x22'\n]+",
        r"(Bearer )[A-Za-z0-9._~+/=-]{12,}",
        r"(https?://)[^/@ \x22]+:[^/@ \x22]+@",
        r"([?&#;](?i-u:[a-z_.-]*(?:token|secret|password|api_?key|signature|session_?(?:id)?)|key|code|sig|auth|sid|jwt)=)[^&# \x22\n]{8,}",
    ];
    patterns.iter().filter_map(|pattern| Regex::new(pattern).ok()).collect()
});

pub struct Redactor {
    vault: Vault,
}

impl Redactor {
    /// `keys` are the values of cookies and web storage.
    pub(super) fn new(mut vault: Vault, keys: &BTreeSet<String>) -> Self {
        // A stored word or phrase is what the page shows anyway.
        let is_key = |key: &&String| {
            key.len() >= SHORTEST_KEY && !key.chars().all(|c| c.is_alphabetic() && key.len() < 16 || c == ' ')
        };
        keys.iter().filter(is_key).for_each(|key| vault.guard(key));
        Self { vault }
    }

    pub fn text(&self, text: &str) -> String {
        without_keys(self.vault.mask(text))
    }

    pub(super) fn values(&self, values: Values) -> Values {
        values.into_iter().map(|(name, value)| (name, self.value(value))).collect()
    }

    fn value(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.text(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.value(item)).collect(),
            Value::Object(record) => self.values(record).into(),
            other => other,
        }
    }
}

fn without_keys(text: String) -> String {
    KEYS.iter().fold(text, |text, key| key.replace_all(&text, "${1}•••").into_owned())
}

#[test]
fn what_looks_like_a_key_is_masked() {
    for (text, masked) in [
        (r#"{"Authorization":"Basic YTpi","a":1}"#, r#"{"Authorization":"•••","a":1}"#),
        ("sent Bearer eyJhbGciOi.JIUzI1", "sent Bearer •••"),
        (
            "https://me:pw@a.test/?q=teapots-2&access_token=abcd1234#top",
            "https://•••a.test/?q=teapots-2&access_token=•••#top",
        ),
        ("Basic information /?code=DE", "Basic information /?code=DE"),
    ] {
        assert_eq!(without_keys(text.into()), masked);
    }
}
