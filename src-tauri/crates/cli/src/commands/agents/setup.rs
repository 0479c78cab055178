//! `connect`.

use serde_json::json;
use waymark_api::{Home, HostApi, Nothing, Result};
use waymark_mcp::setup::Connection;

use super::endpoint::not_listening;
use crate::agent_arguments::Connect;
use crate::connection::connect;
use crate::output::{Output, aside, clean};

pub async fn run(
    Connect {
        client,
        write,
        http,
        file,
    }: Connect,
    output: Output,
) -> Result<()> {
    let connection = if http {
        let endpoint = connect().await?.get_endpoint(Nothing {}).await?;
        Connection::http(&endpoint).ok_or_else(|| not_listening(&endpoint))?
    } else {
        Connection::stdio(&Home::locate()?)
    };
    let file = file.map_or_else(|| client.file(), Ok)?;
    let (path, title) = (file.display().to_string(), client.title());
    if write {
        let changed = client.write(&file, &connection)?;
        output.show(
            &json!({ "file": path, "changed": changed }),
            || match changed {
                true => format!(
                    "Wrote Waymark into {}. Restart {title} to use it.",
                    clean(&path)
                ),
                false => format!("{} has Waymark already.", clean(&path)),
            },
        );
        return Ok(());
    }
    let text = client.text(&connection)?;
    if !output.json {
        aside(format!(
            "For {title}, merge this into {}. `--write` does that for you.\n",
            clean(&path)
        ));
    }
    output.show(&json!({ "file": path, "text": text }), || {
        text.trim_end().into()
    });
    Ok(())
}
