use serde_json::json;

use crate::{Element, Result, Window};

impl Window {
    /// The text of an element as Markdown, or else the main text of the page.
    pub async fn markdown(&self, element: Option<&Element>) -> Result<String> {
        match element {
            Some(element) => element.ask("markdown", json!([])).await,
            None => self.top().await?.ask("markdown", json!([null])).await,
        }
    }
}
