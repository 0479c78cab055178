//! Frames for viewers. The browser sends pictures only while they are pulled.

use std::sync::Arc;
use std::time::Instant;

use waymark_api::{ApiError, ErrorCode, Frame, NextFrame, Result};
use waymark_route::timing::{FRAME_WAIT, SCREEN_LOOK};

use super::screen::LiveScreen;
use super::screens::Live;

impl Live {
    pub async fn next_frame(
        &self,
        NextFrame { screen, after }: NextFrame,
    ) -> Result<Option<Frame>> {
        let (live, began) = (self.screen(screen)?, Instant::now());
        loop {
            live.job()?.status.lock().watched_at = Some(Instant::now());
            if !std::mem::replace(&mut live.state.lock().is_attended, true) {
                tokio::spawn(attend(live.clone()));
            }
            let mut stills = live.window.screencast().map_err(|_| lost(&live))?;
            let still = stills.borrow_and_update().clone();
            let mut frames = live.frames.lock().await;
            if let Some(still) = &still {
                frames.advance(&*live.job()?, &live.window, still).await;
            }
            if let Some(frame) = frames
                .frame
                .as_ref()
                .filter(|frame| frame.sequence > after && still.is_some())
            {
                return Ok(Some(frame.clone()));
            }
            drop(frames);
            if began.elapsed() >= FRAME_WAIT {
                return Ok(None);
            }
            let _ = tokio::time::timeout(SCREEN_LOOK, stills.changed()).await;
        }
    }
}

fn lost(live: &LiveScreen) -> ApiError {
    let way_on = if live.recorder().is_some() {
        "The steps so far can still be saved."
    } else {
        "Open it again."
    };
    ApiError::new(
        ErrorCode::Browser,
        format!("The page was closed, or its browser has ended. {way_on}"),
    )
}

/// Tells viewers of each change to the screen, and stops the screencast when the last of them has gone.
async fn attend(live: Arc<LiveScreen>) {
    while live.job().is_ok_and(|job| job.status.lock().is_watched()) {
        let screen = live.describe().await.ok().filter(|_| live.is_open());
        if std::mem::replace(&mut live.state.lock().told, screen.clone()) != screen {
            live.announce();
        }
        tokio::time::sleep(SCREEN_LOOK).await;
        live.window.news(SCREEN_LOOK * 4).await;
    }
    // If the window has gone on to another screen, its viewer's next pull starts the screencast again.
    live.window.stop_screencast();
    live.state.lock().is_attended = false;
}
