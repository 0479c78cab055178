//! Opens a file that a run downloaded. The window names the run and the value, and never a path.

use std::path::Path;

use tauri::State;
use waymark_api::{Api, ApiError, GetRoute, Id, Result, RouteDetail};
use waymark_route::Action;
use waymark_route::rows::Listing;

use crate::link::Link;

/// A site chooses a download's name, and opening a program runs it. Other files are shown in their folder.
const DOCUMENTS: [&str; 16] = [
    "pdf", "txt", "csv", "tsv", "json", "png", "jpg", "jpeg", "gif", "webp", "docx", "xlsx",
    "pptx", "odt", "ods", "zip",
];

#[tauri::command]
pub async fn open_download(
    link: State<'_, Link>,
    run: i64,
    name: String,
    cell: Option<(usize, String)>,
    reveal: bool,
) -> Result<()> {
    let client = link.client().await?;
    let run = client.get_run(Id { id: run }).await?;
    let value = run.values.get(&name);
    let path = match cell {
        None => value
            .and_then(|value| value.as_str())
            .filter(|_| run.downloads.contains(&name)),
        Some((row, column)) => {
            let route = client
                .get_route(GetRoute {
                    route: run.summary.route,
                    version: Some(run.summary.version),
                })
                .await?;
            value
                .and_then(|rows| rows[row][&column].as_str())
                .filter(|_| holds_downloads(&route, &name, &column))
        }
    };
    let path =
        Path::new(path.ok_or_else(|| ApiError::invalid(format!("{name:?} is not a download.")))?);
    if !path.is_file() {
        return Err(ApiError::not_found(format!(
            "{} is no longer there. Run the route again.",
            path.display()
        )));
    }
    let is_document = path.extension().is_some_and(|end| {
        DOCUMENTS
            .iter()
            .any(|known| end.eq_ignore_ascii_case(known))
    });
    let opened = if is_document && !reveal {
        tauri_plugin_opener::open_path(path, None::<&str>)
    } else {
        tauri_plugin_opener::reveal_item_in_dir(path)
    };
    opened.map_err(|error| {
        ApiError::internal(format!("{} could not be opened: {error}.", path.display()))
    })
}

/// What a loop downloads stands in its rows, among texts that a page chose.
fn holds_downloads(route: &RouteDetail, list: &str, column: &str) -> bool {
    let mut actions = route.details.iter().map(|detail| &detail.step.action);
    let is_read = actions.clone().any(|action| matches!(action, Action::Read { name, .. } | Action::ReadDownload { name } if name == column));
    let is_of_the_page = |listing: &Listing| {
        listing
            .shape
            .iter()
            .flat_map(|shape| &shape.columns)
            .any(|own| own == column)
    };
    let is_a_loop = actions.any(|action| matches!(action, Action::Each { name, listing, .. } if name == list && !is_of_the_page(listing)));
    is_a_loop
        && !is_read
        && list != column
        && column.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit()) == "download"
}
