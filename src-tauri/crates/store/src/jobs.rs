//! Jobs that are being learned or repaired, kept so that they outlive the engine.

use waymark_route::task_key;

use crate::columns::{Queries, only};
use crate::{Result, Store, now};

/// Tasks that differ only in case, spacing and end punctuation name the same job.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct JobKey {
    pub profile: String,
    pub site: String,
    pub task: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SavedJob {
    pub key: JobKey,
    pub json: String,
    pub updated_at: i64,
}

impl JobKey {
    pub(crate) fn columns(&self) -> (&str, &str, String) {
        (&self.profile, &self.site, task_key(&self.task))
    }
}

impl Store {
    pub fn save_job(&self, key: &JobKey, json: &str) -> Result<()> {
        let row = (
            &key.profile,
            &key.site,
            task_key(&key.task),
            &key.task,
            json,
            now(),
        );
        self.db
            .lock()
            .run("INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?)", row)
            .map(drop)
    }

    pub fn load_job(&self, key: &JobKey) -> Result<Option<String>> {
        self.db.lock().one(
            "SELECT job FROM jobs WHERE profile = ? AND site = ? AND task_key = ?",
            key.columns(),
            only,
        )
    }

    pub fn delete_job(&self, key: &JobKey) -> Result<()> {
        self.db
            .lock()
            .run(
                "DELETE FROM jobs WHERE profile = ? AND site = ? AND task_key = ?",
                key.columns(),
            )
            .map(drop)
    }

    /// The one that was saved last comes first.
    pub fn list_jobs(&self) -> Result<Vec<SavedJob>> {
        self.db.lock().all(
            "SELECT * FROM jobs ORDER BY updated_at DESC, rowid DESC",
            [],
            |row| {
                let key = JobKey {
                    profile: row.get("profile")?,
                    site: row.get("site")?,
                    task: row.get("task")?,
                };
                Ok(SavedJob {
                    key,
                    json: row.get("job")?,
                    updated_at: row.get("updated_at")?,
                })
            },
        )
    }
}
