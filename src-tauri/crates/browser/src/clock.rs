//! The browser's time of day.

use std::sync::atomic::{AtomicI64, Ordering};

/// How far the browser's clock is ahead. A process uses at most one remote browser, and then no other.
static CLOCK_AHEAD_MS: AtomicI64 = AtomicI64::new(0);

/// Milliseconds since the Unix epoch, as pages count them.
pub fn now() -> f64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0.0, |time| time.as_secs_f64() * 1000.0)
        + CLOCK_AHEAD_MS.load(Ordering::Relaxed) as f64
}

pub fn put_forward(ms: f64) {
    CLOCK_AHEAD_MS.fetch_add(ms.round() as i64, Ordering::Relaxed);
}
