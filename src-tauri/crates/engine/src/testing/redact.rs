//! Evidence leaves the machine, so it loses secrets, cookies and whatever looks like a key.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use waymark_api::Values;
use waymark_browser::Logins;

use crate::secrets::Vault;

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
    patterns
        .iter()
        .filter_map(|pattern| Regex::new(pattern).ok())
        .collect()
});

impl Vault {
    /// From now on, masks those values of cookies and web storage that may be keys.
    pub fn guard_keys(&mut self, logins: &Logins) {
        let known = self.values();
        logins
            .values()
            .iter()
            .filter(|value| may_be_key(value) && !known.contains(value))
            .for_each(|key| self.guard(key));
    }
}

/// Sites also store words, dates and addresses, which their pages show anyway.
fn may_be_key(value: &str) -> bool {
    let is_mixed =
        value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
    !value.contains([' ', '@'])
        && value.len()
            >= if is_mixed {
                SHORTEST_KEY
            } else {
                2 * SHORTEST_KEY
            }
}

pub struct Redactor {
    pub(super) vault: Vault,
}

impl Redactor {
    pub fn text(&self, text: &str) -> String {
        without_keys(self.vault.mask(text))
    }

    pub(super) fn values(&self, values: Values) -> Values {
        values
            .into_iter()
            .map(|(name, value)| (name, self.value(value)))
            .collect()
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
    KEYS.iter().fold(text, |text, key| {
        key.replace_all(&text, "${1}•••").into_owned()
    })
}

#[test]
fn what_looks_like_a_key_is_masked() {
    for (text, masked) in [
        (
            r#"{"Authorization":"Basic YTpi","a":1}"#,
            r#"{"Authorization":"•••","a":1}"#,
        ),
        ("sent Bearer eyJhbGciOi.JIUzI1", "sent Bearer •••"),
        (
            "https://me:pw@a.test/?q=teapots-2&access_token=abcd1234#top",
            "https://•••a.test/?q=teapots-2&access_token=•••#top",
        ),
        ("Basic information /?code=DE", "Basic information /?code=DE"),
    ] {
        assert_eq!(without_keys(text.into()), masked);
    }
    assert_eq!(
        ["k3j9x0qa", "collapsed", "2026-11-30", "ada1@a.test"].map(may_be_key),
        [true, false, false, false]
    );
}
