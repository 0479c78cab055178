//! Keeps a window's writes from leaving the browser.

use std::sync::Arc;

use crate::interception::Urls;
use crate::journal::Journal;
use crate::{BrowserError, Result, Window};

/// Writes leave again once the window's last guard is dropped, also those that its page tries again.
#[must_use]
pub struct DroppedWrites {
    journal: Arc<Journal>,
    urls: Arc<Urls>,
}

impl DroppedWrites {
    /// Of the requests dropped so far, oldest first.
    pub fn urls(&self) -> Vec<String> {
        self.urls.lock().clone()
    }
}

impl Drop for DroppedWrites {
    fn drop(&mut self) {
        self.journal
            .record
            .lock()
            .interception
            .stop_dropping(&self.urls);
    }
}

impl Window {
    /// Fails every request of its tabs and frames, later ones too, whose method is not GET, HEAD or OPTIONS.
    pub async fn drop_writes(&self) -> Result<DroppedWrites> {
        let guard = DroppedWrites {
            journal: self.journal.clone(),
            urls: Arc::default(),
        };
        let answers = self
            .journal
            .record
            .lock()
            .interception
            .start_dropping(&guard.urls);
        for answer in answers {
            BrowserError::unless_gone(answer.await)?;
        }
        Ok(guard)
    }
}
