//! Adds rows to a file that a person may have open.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use waymark_api::{Access, Delivery, DeliveryState, Event, Receiver, Result, replace_file};
use waymark_route::words::count;
use waymark_sheet::{Addition, Format};
use waymark_store::{NewDelivery, now};

use super::retries::{self, Hindrance};
use crate::shared::Shared;

const LARGEST_FILE: u64 = 64 << 20;

fn format_of(path: &Path) -> Option<Format> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "csv" | "tsv" | "txt" => Some(Format::Csv),
        "xlsx" => Some(Format::Xlsx),
        _ => None,
    }
}

/// Its full path. It refuses before a run what would fail after it.
pub fn file_to_append_to(file: &str, folder: Option<&str>) -> Result<String, String> {
    let path: PathBuf = Path::new(folder.unwrap_or_default())
        .join(file)
        .components()
        .collect();
    let problem = match () {
        () if format_of(&path).is_none() => "is neither a .csv nor an .xlsx file",
        () if path.is_relative() => "is not a full path",
        () if path.exists() && !path.is_file() || !path.parent().is_some_and(Path::is_dir) => {
            "is not a file in a folder that exists"
        }
        () => return Ok(path.display().to_string()),
    };
    Err(format!(
        "{file} {problem}. Name another file to add the rows to"
    ))
}

/// A fault here must not change the run's reply.
pub fn queue_rows(shared: &Shared, route_id: i64, path: &str, addition: &Addition) {
    let (to, about) = (
        Receiver::File { path: path.into() },
        count(addition.records.len(), "row"),
    );
    let payload = serde_json::json!(addition).to_string();
    match shared.store.queue_delivery(NewDelivery {
        route_id,
        notifier: None,
        to: &to,
        about: &about,
        payload: &payload,
    }) {
        Ok(()) => shared.outbox.has_news.notify_one(),
        Err(error) => tracing::error!(%error, "the rows for a file could not be stored"),
    }
}

/// Adds all that wait for this file, in their order. Returns what its caller has to know if that did not work.
pub async fn add_waiting_rows(shared: &Shared, path: &str) -> Result<Option<String>> {
    let _alone = shared.outbox.appending.lock().await;
    let (mut ids, mut additions, mut tries) = (Vec::new(), Vec::new(), u32::MAX);
    for delivery in waiting_for(shared, path)? {
        additions.extend(
            shared
                .store
                .payload(delivery.id)?
                .and_then(|payload| serde_json::from_str::<Addition>(&payload).ok()),
        );
        ids.push(delivery.id);
        tries = tries.min(delivery.tries);
    }
    if ids.is_empty() {
        return Ok(None);
    }
    let file = PathBuf::from(path);
    let outcome = tokio::task::spawn_blocking(move || add_rows(&file, &additions)).await;
    let attempt = retries::after(
        outcome.unwrap_or_else(|_| Err(Hindrance::Failed("it is damaged".into()))),
        tries,
        now(),
    );
    shared.store.note_attempt(&ids, &attempt)?;
    shared.emit(Event::Deliveries);
    Ok(attempt
        .problem
        .map(|problem| in_words(path, &problem, attempt.state)))
}

/// Why rows are still waiting for this file, if a try has failed. It tries nothing itself.
pub fn held_up(shared: &Shared, path: &str) -> Result<Option<String>> {
    let oldest = waiting_for(shared, path)?.into_iter().next();
    Ok(oldest.and_then(|delivery| Some(in_words(path, &delivery.problem?, delivery.state))))
}

fn waiting_for(shared: &Shared, path: &str) -> Result<Vec<Delivery>> {
    let mut waiting = shared.store.waiting_deliveries()?;
    waiting.retain(|delivery| matches!(&delivery.to, Receiver::File { path: own } if own == path));
    Ok(waiting)
}

fn in_words(path: &str, problem: &str, state: DeliveryState) -> String {
    let next = if state == DeliveryState::Waiting {
        "They are kept, and tried again"
    } else {
        "They are kept: see waymark notify deliveries"
    };
    format!("The rows are not yet in {path}: {problem}. {next}")
}

fn add_rows(path: &Path, additions: &[Addition]) -> Result<(), Hindrance> {
    // Its next save would write over the new rows.
    if let Some(lock) = lock_of(path) {
        return Err(Hindrance::InUse(format!(
            "it is open in a spreadsheet. Close it, or if it is not, delete {}",
            lock.display()
        )));
    }
    let of_io = |error: std::io::Error| match error.raw_os_error() {
        // Windows does not share a file that Excel has open.
        Some(32 | 33) if cfg!(windows) => {
            Hindrance::InUse("it is open in another program. Close it".into())
        }
        _ => Hindrance::Failed(error.to_string()),
    };
    if path
        .metadata()
        .is_ok_and(|file| file.len() > LARGEST_FILE || !file.is_file())
    {
        return Err(Hindrance::Failed(format!(
            "it is no file of up to {} MB. Move it away",
            LARGEST_FILE >> 20
        )));
    }
    let before = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(of_io)?,
    };
    let after = waymark_sheet::append(&before, format_of(path).unwrap_or(Format::Csv), additions)
        .map_err(Hindrance::Failed)?;
    replace_file(path, after, Access::AsUsual).map_err(of_io)
}

/// The file by which LibreOffice or Excel says that it has this one open.
fn lock_of(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    [format!(".~lock.{name}#"), format!("~${name}")]
        .into_iter()
        .map(|lock| path.with_file_name(lock))
        .find(|lock| lock.exists())
}
