//! Frames for viewers. The browser films only while they are pulled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use waymark_api::{ApiError, ErrorCode, Frame, NextFrame, Result, VIEWPORT};
use waymark_browser::Still;
use waymark_route::{Rect, site_of};

use super::Live;
use super::seat::Seat;
use crate::driver::Vault;
use crate::pictures::{Cut, Shot};

const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often a change of tab, control or title is looked for, as the browser tells of none of them.
const GLANCE: Duration = Duration::from_millis(50);
/// A page that is slower to say where things are does not hold its frames up.
const MEASURING_LIMIT: Duration = Duration::from_millis(60);
const SECRETS_KEPT: Duration = Duration::from_secs(2);

/// The newest frame of a screen, and what it was made from.
#[derive(Default)]
pub struct Film {
    frame: Option<Frame>,
    still: u64,
    secrets: Vec<String>,
    secrets_read_at: Option<Instant>,
    masks: Vec<Rect>,
}

impl Live {
    pub async fn next_frame(
        &self,
        NextFrame { screen, after }: NextFrame,
    ) -> Result<Option<Frame>> {
        let (seat, began) = (self.seat(screen)?, Instant::now());
        loop {
            seat.job()?.face.lock().watched_at = Some(Instant::now());
            if !std::mem::replace(&mut seat.state.lock().is_attended, true) {
                tokio::spawn(attend(seat.clone()));
            }
            let mut stills = seat.window.film().map_err(|_| lost(&seat))?;
            let still = stills.borrow_and_update().clone();
            let mut film = seat.film.lock().await;
            if let Some(still) = &still {
                film.advance(&seat, still).await;
            }
            if let Some(frame) = film
                .frame
                .as_ref()
                .filter(|frame| frame.sequence > after && still.is_some())
            {
                return Ok(Some(frame.clone()));
            }
            drop(film);
            if began.elapsed() >= LONGEST_WAIT {
                return Ok(None);
            }
            let _ = tokio::time::timeout(GLANCE, stills.changed()).await;
        }
    }
}

fn lost(seat: &Seat) -> ApiError {
    let way_on = if seat.recorder().is_some() {
        "The steps so far can still be saved."
    } else {
        "Open it again."
    };
    ApiError::new(
        ErrorCode::Browser,
        format!("The page was closed, or its browser has ended. {way_on}"),
    )
}

/// Tells viewers of each change to the screen, and stops the filming when the last of them has gone.
async fn attend(seat: Arc<Seat>) {
    while seat.job().is_ok_and(|job| job.face.lock().is_watched()) {
        let screen = seat.screen().await.ok().filter(|_| seat.is_open());
        if std::mem::replace(&mut seat.state.lock().told, screen.clone()) != screen {
            seat.announce();
        }
        tokio::time::sleep(GLANCE).await;
        seat.window.news(GLANCE * 4).await;
    }
    // If the window has gone on to another screen, its viewer's next pull starts the filming again.
    seat.window.stop_filming();
    seat.state.lock().is_attended = false;
}

impl Film {
    async fn advance(&mut self, seat: &Seat, still: &Still) {
        let control = control_of(seat).await;
        let jpeg = match &self.frame {
            Some(frame) if self.still == still.id && frame.control == control => return,
            Some(frame) if self.still == still.id => frame.jpeg.clone(),
            _ => match self.masked(seat, still).await {
                Some(jpeg) => jpeg,
                None => return,
            },
        };
        let (sequence, (width, height)) = (
            self.frame.as_ref().map_or(0, |frame| frame.sequence) + 1,
            VIEWPORT,
        );
        (self.still, self.frame) = (
            still.id,
            Some(Frame {
                sequence,
                jpeg,
                width,
                height,
                control,
            }),
        );
    }

    /// Only a page that shows a secret pays for decoding its frames.
    async fn masked(&mut self, seat: &Seat, still: &Still) -> Option<String> {
        if self
            .secrets_read_at
            .is_none_or(|at| at.elapsed() > SECRETS_KEPT)
        {
            let mut vault = Vault::new(seat.shared.clone());
            for site in [
                seat.job().ok().map(|job| job.key.site.clone()),
                site_of(&seat.window.address()),
            ] {
                // Secrets that cannot be read have not been typed either.
                let _ = vault.open(&site.unwrap_or_default()).await;
            }
            (self.secrets, self.secrets_read_at) = (vault.values(), Some(Instant::now()));
        }
        if let Ok(Ok(masks)) =
            tokio::time::timeout(MEASURING_LIMIT, seat.window.boxes_showing(&self.secrets)).await
        {
            self.masks = masks;
        }
        if self.masks.is_empty() {
            return Some(still.jpeg.to_string());
        }
        let shot = Shot::of_still(still, self.masks.clone(), None)?;
        Some(BASE64_STANDARD.encode(shot.develop(Cut::Whole).await?))
    }
}

async fn control_of(seat: &Seat) -> Option<Rect> {
    let element = seat.job().ok()?.face.lock().step.as_ref()?.control()?;
    tokio::time::timeout(MEASURING_LIMIT, seat.window.bounds_of(&element))
        .await
        .ok()?
        .ok()
}
