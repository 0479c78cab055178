//! One picture of a tab that is in a screencast.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

static STILLS: AtomicU64 = AtomicU64::new(1);

#[derive(Clone)]
pub struct Still {
    /// Never given to another.
    pub id: u64,
    /// In base64, as it came and as viewers take it.
    pub jpeg: Arc<str>,
}

impl Still {
    pub fn new(jpeg: &str) -> Self {
        Self {
            id: STILLS.fetch_add(1, Ordering::Relaxed),
            jpeg: jpeg.into(),
        }
    }
}
