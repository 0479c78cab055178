//! What the engine can tell about its own health.

use std::io::{self, Write};

use waymark_api::{DEFAULT_PROFILE, EngineInfo, Finding, Home, VERSION};
use waymark_store::{KeyPlace, Store};

use crate::jobs::Jobs;

pub fn engine_info(home: &Home) -> EngineInfo {
    let browser = browser();
    EngineInfo {
        version: VERSION.into(),
        pid: std::process::id(),
        home: home.root().display().to_string(),
        browser: browser.clone().ok(),
        browser_problem: browser.err(),
        profiles: home.profile_names(),
    }
}

pub async fn findings(jobs: &Jobs) -> Vec<Finding> {
    let shared = &jobs.shared;
    let database = shared
        .slowly(Store::check_integrity)
        .await
        .map_err(|error| error.to_string());
    let database = database
        .and_then(|()| check_room(tempfile::tempfile_in(shared.home.root())))
        .map(|()| shared.home.database().display().to_string());
    let key = shared
        .slowly(Store::check_key)
        .await
        .map(|place| match place {
            Some(KeyPlace::Keyring) => "in the system's keyring".into(),
            Some(KeyPlace::File) => shared.home.key_file().display().to_string(),
            None => "not needed until a secret is stored".into(),
        });
    vec![
        Finding::new("database", database),
        Finding::new("key", key),
        Finding::new("browser", started_browser(jobs).await),
    ]
}

/// A browser that is there may still fail to open a profile, so the usual one is really opened.
async fn started_browser(jobs: &Jobs) -> Result<String, String> {
    let program = browser()?;
    let product = jobs
        .browsers()
        .try_out(DEFAULT_PROFILE)
        .await
        .map_err(|failure| failure.sentence())?;
    Ok(format!(
        "{program}, {product}, opens the profile {DEFAULT_PROFILE}"
    ))
}

/// A database on a full disk reads well, and takes nothing.
fn check_room(probe: io::Result<impl Write>) -> Result<(), String> {
    probe
        .and_then(|mut probe| probe.write_all(&vec![0; 1 << 20]))
        .map_err(|error| {
            format!("Nothing can be stored in the home: {error}. Make room on its disk.")
        })
}

/// Which browser an engine with this process's environment would start.
pub fn browser_finding() -> Finding {
    Finding::new("browser", browser())
}

fn browser() -> Result<String, String> {
    waymark_browser::find_browser()
        .map(|path| path.display().to_string())
        .map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_with_a_few_bytes_left_has_no_room() {
        assert!(
            check_room(Ok(&mut [0u8; 4096][..]))
                .unwrap_err()
                .contains("Make room")
        );
        assert_eq!(check_room(tempfile::tempfile()), Ok(()));
    }
}
