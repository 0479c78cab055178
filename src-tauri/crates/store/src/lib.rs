//! Routes, runs, repairs and secrets in SQLite. Each method is one transaction, and short enough for async code.

mod aliases;
mod backups;
mod batches;
mod borrowed;
mod columns;

mod concerns;
mod deliveries;
mod error;
mod idempotency;
mod imports;
mod jobs;
mod key;
mod locators;
mod lookup;
mod loop_rows;
mod marks;
mod pages;
mod pictures;
mod proofs;
mod prune;
mod readings;
mod recordings;
mod repair_rows;
mod repairs;

mod routes;
mod runs;
mod schedules;
mod schema;
mod secrets;
mod sites;
#[cfg(test)]
mod tests;
mod undelivered;
mod verdicts;
mod versions;

use std::time::{SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use rusqlite::{Connection, TransactionBehavior};
use waymark_api::Home;

pub use backups::{Recovery, back_up, recover};
pub use batches::{BatchEnd, NewBatch};
pub use deliveries::{Attempt, NewDelivery};
pub use error::{Result, StoreError};
pub use jobs::{JobKey, SavedJob};
pub use key::KeyPlace;
pub use locators::LocatorTrial;
pub use lookup::SavedRoute;
pub use marks::{LoopRow, MarkedStep, NewMark, SentWrite};
pub use repairs::NewRepair;

pub use runs::{NewRun, RunEnd};

pub struct Store {
    db: Mutex<Connection>,
    key: key::Key,
}

impl Store {
    /// Only the holder of the home's lock may call this: it ends the runs that it finds going.
    pub fn open(home: &Home) -> Result<Self> {
        Self::open_with(home, KeyPlace::Keyring)
    }

    /// As [`Store::open`], with the place that is tried first when the key for secrets has to be made.
    pub fn open_with(home: &Home, new_key: KeyPlace) -> Result<Self> {
        let db = schema::open(&home.database())?;
        runs::stop_orphans(&db)?;
        batches::stop_orphans(&db)?;
        schedules::stop_orphans(&db)?;
        Ok(Self {
            db: Mutex::new(db),
            key: key::Key::new(home.key_file(), new_key),
        })
    }

    /// Reads the whole database and fails if it is damaged.
    pub fn check_integrity(&self) -> Result<()> {
        let finding: String = self
            .db
            .lock()
            .query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if finding == "ok" {
            return Ok(());
        }
        Err(StoreError::Unusable(format!(
            "The database is damaged ({finding}). `waymark recover` puts back its newest backup."
        )))
    }

    fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        in_transaction(&mut self.db.lock(), change)
    }
}

fn in_transaction<T>(
    db: &mut Connection,
    change: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let result = change(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

/// Milliseconds since the Unix epoch.
pub fn now() -> i64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_millis() as i64)
}
