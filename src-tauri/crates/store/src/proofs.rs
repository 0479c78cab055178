//! Which route proves which write, and what proofs have found.

use waymark_api::Inputs;

use crate::columns::{Columns, Json, Queries, only};
use crate::marks::{LoopRow, SentWrite, UNFINISHED};
use crate::{Result, SavedRoute, Store};

impl Store {
    pub fn set_proof(&self, route_id: i64, step_id: u32, proof_id: i64) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO proofs VALUES (?, ?, ?)";
        self.db
            .lock()
            .run(sql, (route_id, step_id, proof_id))
            .map(drop)
    }

    /// That of one step, or all of the route's.
    pub fn remove_proofs(&self, route_id: i64, step_id: Option<u32>) -> Result<()> {
        let sql = "DELETE FROM proofs WHERE route_id = ? AND step_id = coalesce(?, step_id)";
        self.db.lock().run(sql, (route_id, step_id)).map(drop)
    }

    /// A deleted route proves nothing.
    pub fn proof_of(&self, route_id: i64, step_id: u32) -> Result<Option<SavedRoute>> {
        let sql = "SELECT r.id FROM proofs p JOIN routes r ON r.id = p.proof_id
            WHERE p.route_id = ? AND p.step_id = ? AND r.deleted_at IS NULL";
        let id = self.db.lock().one(sql, (route_id, step_id), only)?;
        id.map(|id| self.route(id)).transpose()
    }

    /// With the name of the proof that has found it, if one has.
    pub fn last_write(&self, run: i64) -> Result<(Option<SentWrite>, Option<String>)> {
        let sql = "SELECT last_write, proved_by FROM run_details WHERE run_id = ?";
        let found = self.db.lock().one(sql, [run], |row| {
            Ok((row.json("last_write")?, row.get("proved_by")?))
        })?;
        Ok(found.unwrap_or_default())
    }

    pub fn last_write_of_row(&self, row: &LoopRow) -> Result<Option<SentWrite>> {
        let sql =
            "SELECT last_write FROM unknown_rows WHERE route_id = ? AND scope = ? AND key = ?";
        let found = self
            .db
            .lock()
            .one(sql, (row.route_id, &row.scope, &row.key), only)?;
        Ok(found.and_then(|Json(write)| write))
    }

    /// The run's last write is no longer in doubt.
    pub fn set_proved(&self, run: i64, proof: &str) -> Result<()> {
        let sql = "UPDATE run_details SET proved_by = ? WHERE run_id = ?";
        self.db.lock().run(sql, (proof, run)).map(drop)
    }

    /// The run with these inputs that has not finished, and whose last write has been proved. `restart` forgets it.
    pub fn proved_run(&self, route_id: i64, profile: &str, inputs: &Inputs) -> Result<Option<i64>> {
        let sql = format!(
            "SELECT run_id FROM marks JOIN run_details USING (run_id) WHERE run_id IN ({UNFINISHED})
            AND proved_by IS NOT NULL AND inputs = ? ORDER BY run_id DESC LIMIT 1"
        );
        self.db
            .lock()
            .one(&sql, (route_id, profile, Json(inputs)), only)
    }
}
