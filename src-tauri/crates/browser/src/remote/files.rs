//! A path means nothing on the other machine, so a file's bytes travel over the protocol.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::connection::Session;
use crate::journal::World;
use crate::{BrowserError, Result};

const GIVE: &str = "function (name, type, base64) {
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name, { type }));
  this.files = files.files;
  for (const event of ['input', 'change']) this.dispatchEvent(new Event(event, { bubbles: true }));
}";
const TAKE: &str = "function () {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: reject });
    reader.readAsDataURL(this.files[0]);
  });
}";

async fn call_on(
    session: &Session,
    object: &Value,
    function: &str,
    arguments: &[&str],
) -> Result<Value> {
    let arguments: Vec<_> = arguments
        .iter()
        .map(|value| json!({"value": value}))
        .collect();
    let call = json!({"objectId": object, "functionDeclaration": function, "arguments": arguments, "awaitPromise": true});
    let mut answer: Value = session.call("Runtime.callFunctionOn", call).await?;
    match answer.get("exceptionDetails") {
        Some(_) => Err(BrowserError::Script("the file could not be passed".into())),
        None => Ok(answer["result"]["value"].take()),
    }
}

/// Gives a file to an input, which `node` names by its `objectId` or its `backendNodeId`.
pub async fn upload(session: &Session, mut node: Value, path: &str) -> Result<()> {
    if !session.is_remote() {
        node["files"] = json!([path]);
        return session
            .call::<Value, _>("DOM.setFileInputFiles", node)
            .await
            .map(drop);
    }
    if node["objectId"].is_null() {
        node = session.call::<Value, _>("DOM.resolveNode", node).await?["object"].take();
    }
    let bytes = tokio::fs::read(path)
        .await
        .map_err(|error| BrowserError::Launch(format!("{path} cannot be read: {error}")))?;
    let name = Path::new(path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let kind = mime_guess::from_path(path).first_raw().unwrap_or_default();
    call_on(
        session,
        &node["objectId"],
        GIVE,
        &[&name, kind, &BASE64_STANDARD.encode(bytes)],
    )
    .await
    .map(drop)
}

/// Reads a download through a file input that no page can see.
pub async fn fetch(world: &World, path: &str) -> Result<Vec<u8>> {
    let expression = "Object.assign(document.createElement('input'), { type: 'file' })";
    let made: Value = world
        .session
        .call(
            "Runtime.evaluate",
            json!({"expression": expression, "contextId": world.context}),
        )
        .await?;
    let input = &made["result"]["objectId"];
    world
        .session
        .call::<Value, _>(
            "DOM.setFileInputFiles",
            json!({"objectId": input, "files": [path]}),
        )
        .await?;
    let address = call_on(&world.session, input, TAKE, &[]).await?;
    let base64 = address
        .as_str()
        .and_then(|address| address.split_once("base64,"))
        .map_or("", |(_, base64)| base64);
    BASE64_STANDARD
        .decode(base64)
        .map_err(|error| BrowserError::Script(error.to_string()))
}
