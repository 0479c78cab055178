//! One user agent for a profile, whether or not its browser has a window. Sites tie sessions to it.
//!
//! This hides nothing: a driven browser still tells every page so, through `navigator.webdriver`.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The answer to `Browser.getVersion`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    pub product: String,
    pub user_agent: String,
}

impl Version {
    /// As it is in a browser with a window.
    pub fn with_a_window(&self) -> Self {
        Self {
            product: self.product.clone(),
            user_agent: self.user_agent.replace("HeadlessChrome/", "Chrome/"),
        }
    }

    pub fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    /// If that fails, the next start asks the browser again.
    pub fn write(&self, file: &Path) {
        let _ = fs::write(file, serde_json::json!(self).to_string());
    }
}
