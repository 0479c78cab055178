use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use waymark_browser::{Element, Window};

use super::{Failure, Outcome, Trouble};

const MOST_LOG_LINES: usize = 60;
/// A download may take this many times as long as any other step.
const DOWNLOAD_FACTOR: u32 = 20;

/// One step's deadline and log. Inner calls spend the time that is left, and start no timeout of their own.
pub struct Progress {
    began: Instant,
    /// The deadline counts from here.
    renewed: Mutex<Instant>,
    limit: Duration,
    cancel: CancellationToken,
    log: Mutex<Vec<String>>,
    awaited: Mutex<String>,
    control: Mutex<Option<Element>>,
    sent: AtomicBool,
    downloading: AtomicBool,
}

impl Progress {
    pub fn new(limit: Duration, cancel: CancellationToken) -> Self {
        let awaited = Mutex::new("the page answers".into());
        let (sent, downloading) = Default::default();
        Self {
            began: Instant::now(),
            renewed: Mutex::new(Instant::now()),
            limit,
            cancel,
            log: Mutex::default(),
            awaited,
            control: Mutex::default(),
            sent,
            downloading,
        }
    }

    /// Ends the work at the deadline or on a cancellation, wherever it is.
    pub async fn bound<T>(&self, work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
        let deadline = async {
            while let Some(left) = self.limit.checked_sub(self.spent()) {
                tokio::time::sleep(left).await;
            }
            while self.downloading.load(Ordering::Relaxed)
                && self.elapsed() < self.limit * DOWNLOAD_FACTOR
            {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        };
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Failure::new(Trouble::Cancelled, "it was cancelled")),
            outcome = Box::pin(work) => outcome,
            () = deadline => {
                let cause = format!("that had not happened after {} s", self.spent().as_secs());
                Err(Failure::new(Trouble::Site, cause).expecting(self.awaited.lock().clone()))
            }
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    fn spent(&self) -> Duration {
        self.renewed.lock().elapsed()
    }

    /// Gives the step its whole time again, as each page of a list needs.
    pub fn renew(&self) {
        *self.renewed.lock() = Instant::now();
    }

    /// Time to say what is wrong, before the deadline says only that it is late.
    pub fn is_nearly_over(&self) -> bool {
        self.spent() > self.limit.mul_f64(0.8)
    }

    pub fn log(&self, line: impl Into<String>) {
        let (line, mut log) = (line.into(), self.log.lock());
        if log.last() != Some(&line) && log.len() < MOST_LOG_LINES {
            log.push(line);
        }
    }

    pub fn lines(&self) -> Vec<String> {
        self.log.lock().clone()
    }

    /// Waits for the window's next event. Changes in a page send none, so it also looks again by itself,
    /// the less often the longer it has waited.
    pub async fn wait(&self, window: &Window, until: &str) {
        self.expect(until);
        if self.elapsed() > Duration::from_millis(300) {
            self.log(format!("waited until {until}"));
        }
        window
            .news((self.spent() / 8).clamp(Duration::from_millis(4), Duration::from_millis(60)))
            .await;
    }

    pub fn expect(&self, what: &str) {
        what.clone_into(&mut self.awaited.lock());
    }

    pub fn set_control(&self, element: &Element) {
        *self.control.lock() = Some(element.clone());
    }

    /// The element that the step is working on.
    pub fn control(&self) -> Option<Element> {
        self.control.lock().clone()
    }

    pub fn set_sent(&self, sent: bool) {
        self.sent.store(sent, Ordering::Relaxed);
    }

    /// The action has left, and may have taken effect.
    pub fn was_sent(&self) -> bool {
        self.sent.load(Ordering::Relaxed)
    }

    pub fn set_downloading(&self, downloading: bool) {
        self.downloading.store(downloading, Ordering::Relaxed);
    }
}
