//! The live view, recording and pointing.

mod editing;
mod frames;
mod input;
mod pointing;
mod recording;
mod seat;
mod steering;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use seat::{Own, Seat};
use waymark_api::{ApiError, ErrorCode, Event, Id, Result, Screen};
use waymark_browser::BrowserError;

use crate::driver::{Failure, Outcome, Trouble};
use crate::jobs::{Desk, Job};

/// A page that a person is looking at answers in this time, or is stuck.
const PAGE_LIMIT: Duration = Duration::from_secs(10);

pub struct Live {
    desk: Arc<Desk>,
    seats: Mutex<HashMap<i64, Arc<Seat>>>,
}

impl Live {
    pub fn new(desk: Arc<Desk>) -> Self {
        Self {
            desk,
            seats: Mutex::default(),
        }
    }

    /// The screens that are open, oldest first.
    fn seats(&self) -> Vec<Arc<Seat>> {
        let mut seats = self.seats.lock();
        for job in self.desk.jobs().iter().filter(|job| !job.is_a_persons()) {
            if let Some(seat) = Seat::new(&self.desk, job, None) {
                seats.entry(seat.id).or_insert(seat);
            }
        }
        seats.retain(|_, seat| seat.job().is_ok());
        let mut open: Vec<_> = seats
            .values()
            .filter(|seat| seat.is_open())
            .cloned()
            .collect();
        open.sort_by_key(|seat| seat.id);
        open
    }

    fn seat(&self, screen: i64) -> Result<Arc<Seat>> {
        self.seats()
            .into_iter()
            .find(|seat| seat.id == screen)
            .ok_or_else(|| closed(screen))
    }

    /// Gives a screen to a job that a person has opened.
    async fn seat_own(&self, job: &Arc<Job>, own: Own) -> Result<Screen> {
        let seat = Seat::new(&self.desk, job, Some(own))
            .ok_or_else(|| refusal(BrowserError::TabLost.into()))?;
        self.seats.lock().insert(seat.id, seat.clone());
        self.desk.shared.emit(Event::Screens);
        seat.screen().await
    }

    pub async fn list_screens(&self) -> Vec<Screen> {
        join_all(self.seats().iter().map(|seat| seat.screen()))
            .await
            .into_iter()
            .flatten()
            .collect()
    }

    pub async fn close_screen(&self, Id { id }: Id) -> Result<()> {
        let job = self.seat(id)?.job()?;
        self.desk.dismiss(&job).await;
        Ok(())
    }
}

fn closed(screen: i64) -> ApiError {
    ApiError::not_found(format!("Screen {screen} has been closed."))
}

/// A failure as a sentence for a person.
fn refusal(failure: Failure) -> ApiError {
    let code = match failure.trouble {
        Trouble::Site => ErrorCode::Browser,
        Trouble::Gone | Trouble::Cancelled => ErrorCode::Conflict,
        _ => ErrorCode::Invalid,
    };
    let sentence = failure.sentence();
    let (first, rest) = sentence.split_at(sentence.chars().next().map_or(0, char::len_utf8));
    let is_word = sentence
        .split(' ')
        .next()
        .is_some_and(|word| word.chars().all(char::is_alphabetic));
    let first = if is_word {
        first.to_uppercase()
    } else {
        first.into()
    };
    ApiError::new(code, format!("{first}{}.", rest.trim_end_matches('.')))
}

async fn in_time<T>(work: impl Future<Output = Outcome<T>>) -> Result<T> {
    let stuck = |_| {
        Err(Failure::new(
            Trouble::Site,
            "the page does not answer. Wait for it, or reload it",
        ))
    };
    tokio::time::timeout(PAGE_LIMIT, Box::pin(work))
        .await
        .unwrap_or_else(stuck)
        .map_err(refusal)
}
