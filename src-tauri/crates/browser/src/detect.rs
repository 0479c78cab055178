use std::env;
use std::path::{Path, PathBuf};

use chromiumoxide::detection::{DetectionOptions, default_executable};

use crate::{BrowserError, Result};

/// Those that chromiumoxide does not look for.
const OTHERS: &[&str] = &[
    "google-chrome",
    "brave-browser",
    "brave",
    "/opt/google/chrome/chrome",
    "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
    r"C:\Program Files\BraveSoftware\Brave-Browser\Application\brave.exe",
];

/// The browser that `WAYMARK_BROWSER` names, or else the first of Chromium, Chrome, Edge and Brave.
pub fn find_browser() -> Result<PathBuf> {
    if let Some(named) = env::var_os("WAYMARK_BROWSER").filter(|name| !name.is_empty()) {
        return program(Path::new(&named)).ok_or_else(|| {
            BrowserError::Launch(format!(
                "WAYMARK_BROWSER names {}, which is not a program. Set it to the path of Chromium, Chrome, Edge or \
                 Brave, or unset it, then run `waymark stop`",
                named.display()
            ))
        });
    }
    let usual = default_executable(DetectionOptions::default())
        .ok()
        .filter(|path| path.is_file());
    usual.or_else(|| OTHERS.iter().find_map(|name| program(Path::new(name)))).ok_or_else(|| {
        BrowserError::Launch(
            "no browser was found. Install Chromium (on Debian: `sudo apt install chromium`), Chrome, Edge or Brave, \
             or set WAYMARK_BROWSER to one's path and run `waymark stop`"
                .into(),
        )
    })
}

fn program(name: &Path) -> Option<PathBuf> {
    let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(name))
        .collect::<Vec<_>>();
    on_path
        .into_iter()
        .chain([name.to_owned()])
        .find(|path| path.is_file())
}
