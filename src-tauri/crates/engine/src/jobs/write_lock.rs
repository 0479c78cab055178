//! Rows of a batch share their cookies, so a site could show one row the message that says that another was
//! saved. While one changes data, the others therefore wait between their steps.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use waymark_api::MOST_AT_ONCE;
use waymark_route::Stakes;

#[derive(Clone)]
pub struct WriteLock(Arc<Semaphore>);

impl Default for WriteLock {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_AT_ONCE as usize)))
    }
}

impl WriteLock {
    /// Reads share it, and a write has it alone.
    pub async fn take(self, stakes: Stakes) -> Option<OwnedSemaphorePermit> {
        self.0
            .acquire_many_owned(if stakes == Stakes::Reads {
                1
            } else {
                MOST_AT_ONCE
            })
            .await
            .ok()
    }
}
