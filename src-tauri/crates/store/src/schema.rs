//! Opens the database and brings it up to date.

use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;

use crate::backups::{self, damaged};
use crate::{Result, StoreError};

/// A database's `user_version` is the number of these that it has had. A released one is never edited.
pub(crate) const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
    include_str!("migrations/4.sql"),
    include_str!("migrations/5.sql"),
    include_str!("migrations/6.sql"),
    include_str!("migrations/7.sql"),
];

pub fn open(path: &Path) -> Result<Connection> {
    open_with(path, MIGRATIONS)
}

pub(crate) fn open_with(path: &Path, migrations: &[&str]) -> Result<Connection> {
    let shown = path.display();
    if path.metadata().is_ok_and(|file| file.len() == 0) && !backups::list(path).is_empty() {
        return Err(damaged(path, "it is empty"));
    }
    // SQLite would make the file readable by all, and gives its side files the same rights as this one.
    waymark_api::private_file()
        .create(true)
        .append(true)
        .open(path)
        .map_err(|error| {
            StoreError::Unusable(format!(
                "{shown} cannot be opened: {error}. Make it writable, or set WAYMARK_HOME."
            ))
        })?;
    let mut db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(5))?;
    db.set_prepared_statement_cache_capacity(96);

    // Nothing is written before the file has proved to be ours.
    let probe =
        "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version";
    let (version, tables): (i64, i64) = db
        .query_row(probe, [], |row| Ok((row.get(0)?, row.get(1)?)))
        .map_err(|error| match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::NotADatabase | rusqlite::ErrorCode::DatabaseCorrupt) => {
                damaged(path, &error.to_string())
            }
            _ => error.into(),
        })?;
    if version < 0 || (version == 0 && tables > 0) {
        return Err(damaged(path, "it is not a database of Waymark"));
    }
    let Some(missing) = migrations.get(version as usize..) else {
        return Err(StoreError::Unusable(format!(
            "{shown} has schema version {version}, and Waymark {} knows only up to {}. Upgrade Waymark.",
            waymark_api::VERSION,
            migrations.len()
        )));
    };

    // A file with nothing in it has nothing to lose, and its syncs would slow down the very first call.
    if version == 0 {
        db.execute_batch("PRAGMA synchronous = OFF; PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON",
    )?;
    if !missing.is_empty() {
        if version > 0 {
            backups::copy(&db, path, &format!("schema-{version}"))?;
        }
        let transaction = db.transaction()?;
        missing
            .iter()
            .try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction.pragma_update(None, "user_version", migrations.len() as i64)?;
        transaction.commit()?;
    }
    Ok(db)
}
