//! Runs a command line that a person has set.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncWriteExt;

use waymark_route::words::clip;

/// A password manager may ask for a fingerprint first.
const PATIENCE: Duration = Duration::from_secs(60);

/// Returns what it has printed. Nothing of a run is put into the line. An error completes "the command …".
pub async fn run(line: &str, folder: Option<&str>, input: &str) -> Result<String, String> {
    let mut command = waymark_system::shell_for(line);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    for name in waymark_api::Secrets::of_this_process().0.keys() {
        command.env_remove(name);
    }
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    let mut child = command
        .spawn()
        .map_err(|error| format!("could not be started ({error})"))?;
    let stdin = child.stdin.take();
    // It need not read its input.
    let feed = async move { stdin?.write_all(input.as_bytes()).await.ok() };
    let ended = tokio::time::timeout(PATIENCE, async {
        tokio::join!(feed, child.wait_with_output()).1
    })
    .await;
    let output = ended
        .map_err(|_| format!("had not ended after {} s", PATIENCE.as_secs()))?
        .map_err(|error| format!("failed ({error})"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into());
    }
    let said = clip(String::from_utf8_lossy(&output.stderr).trim(), 200);
    Err(format!(
        "failed with {}{}{said}",
        output.status,
        if said.is_empty() { "" } else { ": " }
    ))
}
