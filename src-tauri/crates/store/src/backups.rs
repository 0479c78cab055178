//! Copies of the database: one for each of the last days on which it was used, and one from before each migration.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use rusqlite::{Connection, OpenFlags};
use waymark_api::Home;

use crate::{Result, StoreError};

const DAYS_KEPT: usize = 7;
const DAILY: &str = "day-";

/// What `recover` has done.
pub struct Recovery {
    pub backup: PathBuf,
    pub taken_at: i64,
    /// Where the file that it replaced is now.
    pub set_aside: Option<PathBuf>,
}

fn folder_of(database: &Path) -> PathBuf {
    database.with_file_name("backups")
}

fn failed(error: io::Error) -> StoreError {
    StoreError::Unusable(format!(
        "A backup cannot be written or put back: {error}. Make sure that the disk has room."
    ))
}

fn read_only(path: &Path) -> Result<Connection> {
    Ok(Connection::open_with_flags(
        path,
        OpenFlags::SQLITE_OPEN_READ_ONLY,
    )?)
}

fn is_sound(db: &Connection) -> bool {
    let probe = "SELECT (SELECT quick_check FROM pragma_quick_check LIMIT 1) = 'ok' AND user_version > 0 FROM pragma_user_version";
    db.query_row(probe, [], |row| row.get(0)).unwrap_or(false)
}

/// Newest first.
pub(crate) fn list(database: &Path) -> Vec<(SystemTime, PathBuf)> {
    let entries = fs::read_dir(folder_of(database))
        .into_iter()
        .flatten()
        .flatten();
    let copies = entries.filter(|entry| {
        entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "db")
    });
    let mut copies: Vec<_> = copies
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    copies.sort_by(|a, b| b.cmp(a));
    copies
}

/// A copy gets its name only once it is whole, so a bad one never replaces a good one.
pub(crate) fn copy(db: &Connection, database: &Path, name: &str) -> Result<()> {
    let (folder, draft) = (folder_of(database), folder_of(database).join("unfinished"));
    waymark_api::private_folder(&folder).map_err(failed)?;
    let file = waymark_api::private_file()
        .create(true)
        .write(true)
        .truncate(true)
        .open(&draft)
        .map_err(failed)?;
    let copied = db
        .execute("VACUUM INTO ?", [draft.to_string_lossy()])
        .map_err(StoreError::from);
    let kept = copied.and_then(|_| {
        file.sync_all()
            .and_then(|()| fs::rename(&draft, folder.join(format!("{name}.db"))))
            .map_err(failed)
    });
    let _ = fs::remove_file(draft);
    kept
}

/// Makes or renews the copy of `day`, on a connection of its own so that runs need not wait for it.
pub fn back_up(home: &Home, day: &str) -> Result<()> {
    let database = home.database();
    let db = read_only(&database)?;
    if !is_sound(&db) {
        return Err(damaged(&database, "its check failed"));
    }
    copy(&db, &database, &format!("{DAILY}{day}"))?;
    let is_daily = |path: &PathBuf| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(DAILY))
    };
    let daily = list(&database)
        .into_iter()
        .map(|(_, path)| path)
        .filter(is_daily);
    daily
        .skip(DAYS_KEPT)
        .try_for_each(fs::remove_file)
        .map_err(failed)
}

/// Puts the newest sound backup in a damaged database's place. The caller has to hold the home's lock.
pub fn recover(home: &Home) -> Result<Recovery> {
    let database = home.database();
    if read_only(&database).is_ok_and(|db| is_sound(&db)) {
        return Err(StoreError::Conflict(format!(
            "{} is not damaged, so nothing was changed.",
            database.display()
        )));
    }
    let sound = list(&database)
        .into_iter()
        .find(|(_, path)| read_only(path).is_ok_and(|db| is_sound(&db)));
    let (taken, backup) = sound.ok_or_else(|| {
        StoreError::Unusable(format!(
            "There is no sound backup. Move {} away to start empty.",
            database.display()
        ))
    })?;
    let (draft, aside) = (
        database.with_extension("recovered"),
        database.with_file_name(format!("waymark.damaged-{}.db", crate::now())),
    );
    fs::copy(&backup, &draft).map_err(failed)?;
    // It does not know what has run since, so nothing may run by itself until a person has looked.
    Connection::open(&draft)?.execute("UPDATE schedules SET next_at = NULL", [])?;
    let set_aside = database.exists().then(|| aside.clone());
    for ending in ["-wal", "-shm", ""] {
        let [from, to] =
            [&database, &aside].map(|path| PathBuf::from(format!("{}{ending}", path.display())));
        if from.exists() {
            fs::rename(from, to).map_err(failed)?;
        }
    }
    fs::rename(draft, &database).map_err(failed)?;
    Ok(Recovery {
        backup,
        set_aside,
        taken_at: taken
            .duration_since(UNIX_EPOCH)
            .map_or(0, |since| since.as_millis() as i64),
    })
}

pub(crate) fn damaged(path: &Path, cause: &str) -> StoreError {
    let fix = if list(path).is_empty() {
        "Put back a copy"
    } else {
        "Run `waymark recover` to put back its newest backup"
    };
    StoreError::Unusable(format!(
        "{} is damaged ({cause}) and was left as it is. {fix}, or move it away to start empty.",
        path.display()
    ))
}
