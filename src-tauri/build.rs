use std::path::Path;

use tauri_build::{AppManifest, Attributes};

fn main() {
    // The interface is embedded in every build. Without it the workspace can still be checked and tested.
    let interface = Path::new("../ui/dist");
    println!("cargo::rerun-if-changed={}", interface.display());
    if !interface.join("index.html").exists() {
        println!("cargo::warning=The studio's window will be empty: run `npm run build` first.");
        std::fs::create_dir_all(interface).expect("ui/dist can be made");
    }

    let commands = AppManifest::new().commands(&[
        "request",
        "frame",
        "listen",
        "login",
        "open_download",
        "read_text",
    ]);
    tauri_build::try_build(Attributes::new().app_manifest(commands))
        .expect("tauri.conf.json is valid");
}
