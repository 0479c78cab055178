use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use waymark_browser::{Element, Window};
use waymark_route::{Cause, Stakes, Trouble, timing};

use crate::failure::{Failure, Outcome};

const MOST_LOG_LINES: usize = 60;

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
    sent: Mutex<Option<Stakes>>,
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
                && self.elapsed() < self.limit * timing::DOWNLOAD_FACTOR
            {
                tokio::time::sleep(timing::SLOWEST_LOOK).await;
            }
        };
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Failure::cancelled()),
            outcome = Box::pin(work) => outcome,
            () = deadline => {
                let cause = Cause::TimedOut(self.spent().as_secs());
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
        self.spent() > self.limit.mul_f64(timing::NEARLY_OVER)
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
        window.release_pictures_if_missed();
        if self.elapsed() > timing::LOGGED_WAIT {
            self.log(format!("waited until {until}"));
        }
        window
            .news((self.spent() / 8).clamp(timing::FIRST_LOOK, timing::SLOWEST_LOOK))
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

    pub fn set_sent(&self, sent: Option<Stakes>) {
        *self.sent.lock() = sent;
    }

    /// The stakes of the action, if it has left and so may have taken effect. It is kept here because the
    /// deadline can cut a step off before it returns anything.
    pub fn sent(&self) -> Option<Stakes> {
        *self.sent.lock()
    }

    pub fn set_downloading(&self, downloading: bool) {
        self.downloading.store(downloading, Ordering::Relaxed);
    }
}
