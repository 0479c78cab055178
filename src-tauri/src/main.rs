//! The studio's shell: a window, and a bridge from it to the engine. With the argument `serve` it is the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod downloads;
mod files;
mod link;

use std::error::Error;
use std::process::ExitCode;

use tauri::{App, Manager, WebviewUrl, WebviewWindowBuilder};
use waymark_api::{ApiError, ErrorCode, Home, Status};

use crate::link::Link;

fn main() -> ExitCode {
    let serves = std::env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == "serve");
    match if serves { serve() } else { show() } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            // As `waymark serve` does, so that a service is not started again when the home has an engine.
            let is_conflict = error
                .downcast_ref::<ApiError>()
                .is_some_and(|error| error.code == ErrorCode::Conflict);
            if is_conflict {
                Status::Error
            } else {
                Status::Stopped
            }
            .exit_code()
            .into()
        }
    }
}

fn serve() -> Result<(), Box<dyn Error>> {
    Ok(waymark_host::serve(Home::locate()?)?)
}

fn show() -> Result<(), Box<dyn Error>> {
    Ok(tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_fs::init())
        .manage(Link::default())
        .invoke_handler(tauri::generate_handler![
            bridge::request,
            bridge::frame,
            bridge::listen,
            bridge::login,
            files::read_text,
            downloads::open_download
        ])
        .setup(|app| {
            let handle = app.handle().clone();
            tauri::async_runtime::spawn(
                async move { handle.state::<Link>().keep_connected().await },
            );
            Ok(open_window(app)?)
        })
        .run(tauri::generate_context!())?)
}

fn open_window(app: &App) -> tauri::Result<()> {
    let mut window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Waymark")
        .inner_size(1440.0, 900.0)
        .min_inner_size(1024.0, 680.0)
        .prevent_overflow()
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"));
    // Unsaved edits belong to one home. If it cannot be used, the window still opens, and says why.
    if let Ok(home) = Home::locate() {
        window = window.data_directory(home.root().join("studio"));
    }
    window.build().map(drop)
}
