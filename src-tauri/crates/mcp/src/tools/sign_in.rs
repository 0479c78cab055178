//! The tool that asks the person to sign in.

use rmcp::model::{JsonObject, Tool};
use serde_json::json;
use waymark_api::Call;

use super::arguments::{Arguments, missing, schema, with_example};

pub const NAME: &str = "waymark_sign_in";

const DESCRIPTION: &str = "Open url for the user to sign in by hand. The profile keeps the login.";

pub fn definition() -> Tool {
    let properties = json!({ "url": { "type": "string" }, "profile": { "type": "string" } });
    Tool::new(NAME, DESCRIPTION, schema(properties, &["url"]))
}

pub fn read(given: JsonObject) -> Result<Call, String> {
    with_example(r#"{"url": "https://example.com/login"}"#, || {
        let mut given = Arguments::new(given, &["url", "profile"])?;
        Ok(Call::sign_in(
            given.text("url")?.ok_or_else(|| missing("url"))?,
            given.text("profile")?,
        ))
    })
}
