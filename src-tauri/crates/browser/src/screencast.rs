//! Moving pictures of the current tab. Only the newest is kept, so a slow viewer never falls behind.

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::watch;

use crate::connection::Session;
use crate::journal::Journal;
use crate::{Result, Still, Window};

const QUALITY: u8 = 80;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScreencastFrame {
    data: String,
    session_id: i64,
}

/// The browser drops frames while one is unacknowledged, and the last of a change must not be among them.
pub(crate) fn note_frame(journal: &Journal, session: &Session, params: &RawValue) {
    let Ok(frame) = serde_json::from_str::<ScreencastFrame>(params.get()) else {
        return;
    };
    session.post(
        "Page.screencastFrameAck",
        json!({"sessionId": frame.session_id}),
    );
    if journal
        .record
        .lock()
        .casting
        .as_ref()
        .is_some_and(|casting| casting.id == session.id)
    {
        journal.still.send_replace(Some(Still::new(&frame.data)));
    }
}

impl Window {
    /// Starts a screencast of the current tab, if that is not being done already.
    pub fn screencast(&self) -> Result<watch::Receiver<Option<Still>>> {
        let session = self.session()?;
        if self
            .journal
            .record
            .lock()
            .casting
            .as_ref()
            .is_none_or(|casting| casting.id != session.id)
        {
            self.stop_screencast();
            self.release_pictures();
            self.journal.record.lock().casting = Some(session.clone());
            let (width, height) = self.setup().size();
            let format = json!({"format": "jpeg", "quality": QUALITY, "maxWidth": width, "maxHeight": height});
            let (started, window) = (
                session.call::<serde::de::IgnoredAny, _>("Page.startScreencast", format),
                self.clone(),
            );
            // A tab between two pages refuses, and is asked again at the next call.
            tokio::spawn(async move {
                if started.await.is_err() {
                    window
                        .journal
                        .record
                        .lock()
                        .casting
                        .take_if(|casting| casting.id == session.id);
                }
            });
        }
        Ok(self.journal.still.subscribe())
    }

    pub fn stop_screencast(&self) {
        if let Some(session) = self.journal.record.lock().casting.take() {
            session.post("Page.stopScreencast", json!({}));
        }
        self.journal.still.send_replace(None);
    }

    /// What the tab shows, if it is in a screencast.
    pub fn newest_still(&self) -> Option<Still> {
        self.journal.still.borrow().clone()
    }
}
