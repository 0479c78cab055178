//! What needs a person, over all routes.

use std::collections::HashSet;

use rusqlite::Row;
use waymark_api::{BatchState, Concern, DeliveryState, Matter, RunState};

use crate::columns::Queries;
use crate::runs::read_summary;
use crate::{Result, Store, StoreError};

/// A run that is going answers for its own marks, as the rows of a batch do.
const DOUBTS: &str = "SELECT name, task, u.id, u.profile, max(number) AS number, intent
    FROM marks m CROSS JOIN runs u ON u.id = m.run_id JOIN run_details d ON d.run_id = u.id JOIN routes r ON r.id = u.route_id
    WHERE state NOT IN ('done', 'running', 'paused') AND origin != 'batch' AND proved_by IS NULL AND deleted_at IS NULL
    GROUP BY u.id ORDER BY u.id DESC";

const UNKNOWN_ROWS: &str = "SELECT DISTINCT name, task, profile, shown FROM unknown_rows w JOIN routes r ON r.id = w.route_id
    WHERE deleted_at IS NULL
    AND (route_id, profile) NOT IN (SELECT route_id, profile FROM runs WHERE state IN ('running', 'paused'))
    ORDER BY name, shown";

/// The newest of each route in each profile. A proof that finds nothing has done its job.
const RUNS: &str = "SELECT u.*, name, task, site
    FROM (SELECT max(id) AS newest FROM runs GROUP BY route_id, profile)
    CROSS JOIN runs u ON u.id = newest CROSS JOIN routes r ON r.id = u.route_id
    WHERE deleted_at IS NULL AND NOT retired AND origin != 'batch' AND r.id NOT IN (SELECT proof_id FROM proofs)
    AND (state IN ('broken', 'waiting') OR state = 'stopped' AND setback != 'null' AND origin != 'studio')
    ORDER BY u.id DESC";

const RECORDINGS: &str =
    "SELECT '' AS name, task, url, profile, steps FROM recordings ORDER BY task";

const RETIRED: &str =
    "SELECT name, task FROM routes WHERE retired AND deleted_at IS NULL ORDER BY name";

const REPAIRS: &str = "SELECT r.name, r.task, min(p.id) AS first, count(*) AS count
    FROM repairs p JOIN routes r ON r.id = p.route_id
    WHERE p.state = 'pending' AND deleted_at IS NULL GROUP BY r.id ORDER BY first";

impl Store {
    /// The most pressing first.
    pub fn concerns(&self) -> Result<Vec<Concern>> {
        let doubts = self.concerns_in(DOUBTS, |row| {
            Ok(Matter::Doubt {
                run: row.get("id")?,
                profile: row.get("profile")?,
                step: row.get("number")?,
                intent: row.get("intent")?,
            })
        })?;
        let rows = self.concerns_in(UNKNOWN_ROWS, |row| {
            Ok(Matter::UnknownRow {
                profile: row.get("profile")?,
                key: row.get("shown")?,
            })
        })?;
        let mut runs = self.concerns_in(RUNS, |row| {
            Ok(Matter::Run {
                run: read_summary(row)?.into(),
            })
        })?;
        // One run is one thing to see to.
        runs.retain(|concern| !doubts.iter().any(|doubt| run_of(doubt) == run_of(concern)));
        let retired = self.concerns_in(RETIRED, |_| Ok(Matter::Retired))?;
        let repairs = self.concerns_in(REPAIRS, |row| {
            Ok(Matter::Repairs {
                first: row.get("first")?,
                count: row.get("count")?,
            })
        })?;
        let recordings = self.concerns_in(RECORDINGS, |row| {
            Ok(Matter::Recording {
                url: row.get("url")?,
                profile: row.get("profile")?,
                steps: row.get("steps")?,
            })
        })?;
        Ok([
            doubts,
            rows,
            runs,
            self.unattended_concerns()?,
            retired,
            repairs,
            recordings,
        ]
        .concat())
    }

    fn concerns_in(
        &self,
        sql: &str,
        matter: impl Fn(&Row) -> rusqlite::Result<Matter>,
    ) -> Result<Vec<Concern>> {
        self.db.lock().all(sql, [], |row| {
            Ok(Concern {
                route: row.get("name")?,
                task: row.get("task")?,
                matter: matter(row)?,
            })
        })
    }

    fn unattended_concerns(&self) -> Result<Vec<Concern>> {
        let mut files = HashSet::new();
        let batches = self.list_batches()?.into_iter().filter(|batch| {
            let is_newest = files.insert((batch.route.clone(), batch.file.clone()));
            let has_failed = batch.failed + batch.unknown > 0 || batch.state == BatchState::Waiting;
            is_newest && has_failed && batch.state != BatchState::Running
        });
        let schedules = self.list_schedules()?.into_iter().filter_map(|schedule| {
            let last = schedule.next_at.and(schedule.last)?;
            let news = last
                .news
                .filter(|_| last.run.is_none() && last.state != RunState::Done)?;
            Some((
                schedule.route,
                Matter::Schedule {
                    id: schedule.id,
                    news,
                },
            ))
        });
        let mut receivers = HashSet::new();
        let deliveries = self.deliveries()?.into_iter().filter(|delivery| {
            delivery.state == DeliveryState::Failed && receivers.insert(delivery.to.to_string())
        });
        Ok(batches
            .map(|batch| (batch.route.clone(), Matter::Batch { batch }))
            .chain(schedules)
            .chain(deliveries.map(|delivery| {
                (
                    delivery.route.clone(),
                    Matter::Delivery {
                        delivery: delivery.into(),
                    },
                )
            }))
            .filter_map(|(route, matter)| {
                let task = self.find_route(&route).ok()?.task;
                Some(Concern {
                    route,
                    task,
                    matter,
                })
            })
            .collect())
    }

    /// A person's word that they have looked at the site.
    pub fn lift_doubt_of_run(&self, run: i64) -> Result<()> {
        if matches!(
            self.run_summary(run)?.state,
            RunState::Running | RunState::Paused
        ) {
            return Err(StoreError::Conflict(format!(
                "Run {run} is going. Wait for it, or stop it."
            )));
        }
        self.db
            .lock()
            .run("DELETE FROM marks WHERE run_id = ?", [run])
            .map(drop)
    }
}

fn run_of(concern: &Concern) -> Option<i64> {
    match &concern.matter {
        Matter::Doubt { run, .. } => Some(*run),
        Matter::Run { run } => Some(run.id),
        _ => None,
    }
}
