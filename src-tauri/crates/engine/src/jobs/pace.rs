//! Keeps the rows of one batch in step with each other and with their site.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;
use waymark_api::MOST_AT_ONCE;
use waymark_route::Stakes;

/// A row that has sent a change waits no longer than this to finish.
const LONGEST_WAIT_HALF_WAY: Duration = Duration::from_secs(120);

pub struct Pace {
    /// Rows share their cookies, so a site could show one the message that says that another was saved. While one
    /// changes data, the others therefore wait between their steps.
    turns: Arc<Semaphore>,
    setback: Mutex<Option<Setback>>,
}

/// Rows have failed in a way that concerns the site, and so would the next.
#[derive(Clone, Default)]
pub struct Setback {
    /// The runs that met it.
    pub runs: Vec<i64>,
    /// Those of them that the site has asked to slow down.
    pub slowed: Vec<i64>,
    /// The latest time that a `Retry-After` has named.
    pub not_before: Option<Instant>,
}

impl Pace {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            turns: Semaphore::new(MOST_AT_ONCE as usize).into(),
            setback: Mutex::default(),
        })
    }

    /// Reads share a turn, and a write has it alone. Nothing if the run has to give way, and be tried again later.
    pub async fn take_turn(
        &self,
        stakes: Stakes,
        run: i64,
        has_written: bool,
    ) -> Option<OwnedSemaphorePermit> {
        let shares = if stakes == Stakes::Reads {
            1
        } else {
            MOST_AT_ONCE
        };
        let turn = self.turns.clone().acquire_many_owned(shares).await.ok();
        match self.setback() {
            Some(setback) if !has_written && !setback.runs.contains(&run) => return None,
            Some(Setback {
                not_before: Some(time),
                ..
            }) if stakes > Stakes::Reads => {
                tokio::time::sleep_until(time.min(Instant::now() + LONGEST_WAIT_HALF_WAY)).await;
            }
            _ => {}
        }
        turn
    }

    /// `slowdown` is present if the site has asked for one, and holds for how long if it has said so.
    pub fn note_setback(&self, run: i64, slowdown: Option<Option<Duration>>) {
        let mut setback = self.setback.lock();
        let setback = setback.get_or_insert_default();
        setback.runs.push(run);
        setback.slowed.extend(slowdown.map(|_| run));
        setback.not_before = setback
            .not_before
            .max(slowdown.flatten().map(|wait| Instant::now() + wait));
    }

    pub fn setback(&self) -> Option<Setback> {
        self.setback.lock().clone()
    }

    /// Once no row is going.
    pub fn clear(&self) -> Option<Setback> {
        self.setback.lock().take()
    }
}
