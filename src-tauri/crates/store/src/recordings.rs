//! Recordings in progress, kept so that they outlive the engine.

use crate::columns::{Queries, only};
use crate::{JobKey, Result, Store};

impl Store {
    pub fn save_recording(&self, key: &JobKey, url: &str, steps: u32, json: &str) -> Result<()> {
        let (profile, site, task_key) = key.columns();
        let row = (profile, site, task_key, &key.task, url, steps, json);
        self.db
            .lock()
            .run(
                "INSERT OR REPLACE INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?)",
                row,
            )
            .map(drop)
    }

    pub fn load_recording(&self, key: &JobKey) -> Result<Option<String>> {
        let sql =
            "SELECT recording FROM recordings WHERE profile = ? AND site = ? AND task_key = ?";
        self.db.lock().one(sql, key.columns(), only)
    }

    pub fn delete_recording(&self, key: &JobKey) -> Result<()> {
        let sql = "DELETE FROM recordings WHERE profile = ? AND site = ? AND task_key = ?";
        self.db.lock().run(sql, key.columns()).map(drop)
    }
}
