//! The real window, driven through WebDriver against the real engine and Chromium. The tests are in `window.test.ts`.

// Only WebKitGTK's driver is set up.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

#[test]
fn the_window_does_what_a_person_asks() {
    let programs = Path::new(env!("CARGO_BIN_EXE_waymark-studio"))
        .parent()
        .unwrap();
    let start = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/window/start");
    let status = Command::new(start)
        .arg("window.test.ts")
        .arg(programs)
        .status()
        .unwrap();
    assert!(
        status.success(),
        "a test of the window failed; its report is above"
    );
}
