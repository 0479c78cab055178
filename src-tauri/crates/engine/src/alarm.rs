//! Sleeps until stored work is due.

use std::time::Duration;

use tokio::sync::Notify;
use waymark_api::Result;
use waymark_store::now;

/// A timer stands still while the computer sleeps, and knows nothing of a clock that is set.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

/// `next_at` is when the next of `what` is due, if any is. A change to them ends the sleep early.
pub async fn sleep_until(next_at: Result<Option<i64>>, what: &str, changed: &Notify) {
    let sleep = match next_at {
        Ok(None) => Duration::MAX,
        Ok(Some(next_at)) => {
            Duration::from_millis((next_at - now()).max(1).unsigned_abs()).min(LONGEST_SLEEP)
        }
        Err(error) => {
            tracing::error!(%error, "the {what} could not be read");
            LONGEST_SLEEP
        }
    };
    let _ = tokio::time::timeout(sleep, changed.notified()).await;
}
