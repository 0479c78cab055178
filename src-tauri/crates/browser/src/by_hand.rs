//! A profile in an ordinary browser, for a person to sign in. Nothing drives it or looks into it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::cookies::SessionCookies;
use crate::process::{END_LIMIT, Process};
use crate::{Browser, Launch, Result};

/// Returns when the person has closed it, or once `until` has come. No other browser may have the profile.
pub async fn lend_to_a_person(
    launch: Launch,
    address: &str,
    until: impl Future<Output = ()>,
) -> Result<()> {
    let launch = Launch {
        keeps_session_cookies: true,
        headless: true,
        ..launch
    };
    pass_session_cookies(&launch).await?;
    set_to_continue(&launch.profile, true);
    let mut process = Process::ordinary(&launch, address)?;
    let has_failed = tokio::select! {
        status = process.wait() => !status.is_ok_and(|status| status.success()),
        () = until => false,
    };
    process.ask_to_end();
    process.end(END_LIMIT).await;
    let failure = has_failed.then(|| launch.failure("it ended by itself"));
    set_to_continue(&launch.profile, false);
    SessionCookies::forget(&launch.profile);
    pass_session_cookies(&launch).await?;
    failure.map_or(Ok(()), Err)
}

/// Unless it is set to continue where it left off, a browser deletes its session cookies with its last window.
fn set_to_continue(profile: &Path, continues: bool) {
    let file = profile.join("Default/Preferences");
    if let Ok(Value::Object(mut preferences)) =
        serde_json::from_slice(&fs::read(&file).unwrap_or_default())
    {
        let session = if continues {
            json!({"restore_on_startup": 1})
        } else {
            json!({})
        };
        preferences.insert("session".into(), session);
        let _ = fs::write(file, Value::from(preferences).to_string());
    }
}

/// Afterwards Waymark's file and the browser's own store both have them.
async fn pass_session_cookies(launch: &Launch) -> Result<()> {
    let browser = Browser::launch(launch).await?;
    let opened = browser.open().await;
    browser.close().await;
    opened.map(drop)
}
