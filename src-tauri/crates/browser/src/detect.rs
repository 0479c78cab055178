use std::env;
use std::path::{Path, PathBuf};

use chromiumoxide::detection::{DetectionOptions, default_executable};

use crate::{BrowserError, Result};

pub(crate) const SNAP_ADVICE: &str = "It is a snap, which cannot open a profile in a hidden folder. Install Chrome, Edge or \
    Brave from its maker's .deb, or set WAYMARK_HOME to a visible folder in your home, then run `waymark stop`";
const LARGEST_WRAPPER: u64 = 1 << 16;

/// Those that chromiumoxide does not look for, or may find after a snap.
const OTHERS: &[&str] = &[
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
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
    let found = usual
        .into_iter()
        .chain(OTHERS.iter().filter_map(|name| program(Path::new(name))));
    preferred(found).ok_or_else(|| {
        BrowserError::Launch(
            "no browser was found. Install Chromium (on Debian: `sudo apt install chromium`), Chrome, Edge or Brave, \
             or set WAYMARK_BROWSER to one's path and run `waymark stop`"
                .into(),
        )
    })
}

/// A snap is the last resort.
fn preferred(mut found: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let first = found.next()?;
    is_a_snap(&first)
        .then(|| found.find(|other| !is_a_snap(other)))
        .flatten()
        .or(Some(first))
}

/// Ubuntu's `chromium-browser` is a script that starts one.
pub(crate) fn is_a_snap(program: &Path) -> bool {
    let is_small = program
        .metadata()
        .is_ok_and(|file| file.len() < LARGEST_WRAPPER);
    program.starts_with("/snap")
        || is_small
            && std::fs::read_to_string(program).is_ok_and(|script| script.contains("/snap/bin/"))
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

#[test]
fn a_snap_is_taken_only_if_there_is_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let [wrapper, chrome] =
        ["chromium-browser", "google-chrome"].map(|name| folder.path().join(name));
    std::fs::write(&wrapper, "#!/bin/sh\nexec /snap/bin/chromium \"$@\"").unwrap();
    let found = [wrapper.clone(), "/snap/bin/brave".into(), chrome.clone()];
    assert_eq!(preferred(found.clone().into_iter()), Some(chrome));
    assert_eq!(preferred(found.into_iter().take(2)), Some(wrapper.clone()));
    let launch = crate::Launch {
        program: wrapper,
        ..Default::default()
    };
    assert!(
        launch
            .failure("it ended at once")
            .to_string()
            .contains("It is a snap")
    );
}
