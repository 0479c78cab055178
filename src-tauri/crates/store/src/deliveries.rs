//! Notifiers, and the deliveries that wait for them or for a file.

use rusqlite::Row;
use waymark_api::{Delivery, DeliveryState, Notifier, Occasion, Receiver};

use crate::columns::{Columns, Json, Queries, Word, only};
use crate::{Result, Store, StoreError, now};

const NOTIFIERS: &str = "SELECT n.*, r.name FROM notifiers n JOIN routes r ON r.id = n.route_id WHERE r.deleted_at IS NULL";
const DELIVERIES: &str = "SELECT d.*, r.name FROM deliveries d JOIN routes r ON r.id = d.route_id";
const MOST_LISTED: u32 = 200;

pub struct NewDelivery<'a> {
    pub route_id: i64,
    pub notifier: Option<i64>,
    pub to: &'a Receiver,
    pub about: &'a str,
    pub payload: &'a str,
}

/// How one try has left a delivery.
pub struct Attempt {
    pub state: DeliveryState,
    pub tries: u32,
    pub problem: Option<String>,
    pub next_at: Option<i64>,
}

impl Store {
    pub fn add_notifier(&self, route_id: i64, on: Occasion, to: &Receiver) -> Result<Notifier> {
        // The same one again would tell everything twice.
        let known = self
            .notifiers(Some(route_id))?
            .into_iter()
            .find(|known| (known.on, &known.to) == (on, to));
        if let Some(known) = known {
            return Ok(known);
        }
        let id = self.write(|db| {
            db.run(
                "INSERT INTO notifiers VALUES (NULL, ?, ?, ?)",
                (route_id, Word(on), Json(to)),
            )?;
            Ok(db.last_insert_rowid())
        })?;
        self.notifier(id)
    }

    fn notifier(&self, id: i64) -> Result<Notifier> {
        let found =
            self.db
                .lock()
                .one(&format!("{NOTIFIERS} AND n.id = ?"), [id], read_notifier)?;
        found.ok_or_else(|| {
            StoreError::NotFound(format!(
                "There is no notifier {id}. See `waymark notify list`."
            ))
        })
    }

    /// Of one route, or of all.
    pub fn notifiers(&self, route_id: Option<i64>) -> Result<Vec<Notifier>> {
        let sql = format!("{NOTIFIERS} AND r.id = coalesce(?, r.id) ORDER BY n.id");
        self.db.lock().all(&sql, [route_id], read_notifier)
    }

    pub fn delete_notifier(&self, id: i64) -> Result<Notifier> {
        let notifier = self.notifier(id)?;
        self.db
            .lock()
            .run("DELETE FROM notifiers WHERE id = ?", [id])?;
        Ok(notifier)
    }

    pub fn queue_delivery(&self, new: NewDelivery) -> Result<()> {
        let sql = "INSERT INTO deliveries (route_id, notifier_id, receiver, about, payload, made_at, next_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6)";
        self.db
            .lock()
            .run(
                sql,
                (
                    new.route_id,
                    new.notifier,
                    Json(new.to),
                    new.about,
                    new.payload,
                    now(),
                ),
            )
            .map(drop)
    }

    /// Newest first, with all that have not arrived.
    pub fn deliveries(&self) -> Result<Vec<Delivery>> {
        let sql = format!(
            "{DELIVERIES} WHERE d.id IN (SELECT id FROM deliveries ORDER BY state = 'delivered', id DESC LIMIT ?) ORDER BY d.id DESC"
        );
        self.db.lock().all(&sql, [MOST_LISTED], read_delivery)
    }

    /// Oldest first.
    pub fn waiting_deliveries(&self) -> Result<Vec<Delivery>> {
        self.db.lock().all(
            &format!("{DELIVERIES} WHERE state = 'waiting' ORDER BY d.id"),
            [],
            read_delivery,
        )
    }

    /// Nothing if it has been deleted with its notifier.
    pub fn payload(&self, delivery: i64) -> Result<Option<String>> {
        self.db.lock().one(
            "SELECT payload FROM deliveries WHERE id = ?",
            [delivery],
            only,
        )
    }

    pub fn note_attempt(&self, deliveries: &[i64], attempt: &Attempt) -> Result<()> {
        let sql = "UPDATE deliveries SET state = ?1, tries = ?2, problem = ?3, next_at = ?4, payload = iif(?1 = 'delivered', '', payload)
            WHERE id IN (SELECT value FROM json_each(?5))";
        let Attempt {
            state,
            tries,
            problem,
            next_at,
        } = attempt;
        self.db
            .lock()
            .run(
                sql,
                (Word(state), tries, problem, next_at, Json(deliveries)),
            )
            .map(drop)
    }

    /// Also the others that have not reached its receiver.
    pub fn retry_delivery(&self, id: i64) -> Result<()> {
        let sql = "UPDATE deliveries SET state = 'waiting', tries = 0, next_at = ? WHERE state != 'delivered'
            AND receiver = (SELECT receiver FROM deliveries WHERE id = ? AND state != 'delivered')";
        match self.db.lock().run(sql, (now(), id))? {
            0 => Err(StoreError::NotFound(format!(
                "No delivery {id} is waiting or has failed. See `waymark notify deliveries`."
            ))),
            _ => Ok(()),
        }
    }
}

fn read_notifier(row: &Row) -> rusqlite::Result<Notifier> {
    Ok(Notifier {
        id: row.get("id")?,
        route: row.get("name")?,
        on: row.word("occasion")?,
        to: row.json("receiver")?,
    })
}

fn read_delivery(row: &Row) -> rusqlite::Result<Delivery> {
    Ok(Delivery {
        id: row.get("id")?,
        route: row.get("name")?,
        to: row.json("receiver")?,
        about: row.get("about")?,
        state: row.word("state")?,
        tries: row.get("tries")?,
        problem: row.get("problem")?,
        made_at: row.get("made_at")?,
        next_at: row.get("next_at")?,
    })
}
