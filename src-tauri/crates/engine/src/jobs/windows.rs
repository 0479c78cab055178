//! Gives jobs their windows. A warm one is much quicker than a new one.

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Instant;

use parking_lot::Mutex;
use waymark_browser::Window;

use super::status::JobStatus;
use crate::browsers::Browsers;
use crate::failure::{Failure, Outcome};

/// One run at a time signs a profile in on a site. The lock holds when that last worked.
pub type SignInLock = Arc<tokio::sync::Mutex<Option<Instant>>>;

pub struct Windows {
    pub browsers: Browsers,
    /// The jobs that may have one, each with its profile.
    holders: Mutex<Vec<(String, Weak<Mutex<JobStatus>>)>>,
    /// By profile and site.
    sign_ins: Mutex<HashMap<(String, String), SignInLock>>,
    last_screen: AtomicI64,
}

impl Windows {
    pub fn new(browsers: Browsers) -> Self {
        let (holders, sign_ins, last_screen) = Default::default();
        Self {
            browsers,
            holders,
            sign_ins,
            last_screen,
        }
    }

    pub fn add_holder(&self, profile: &str, status: &Arc<Mutex<JobStatus>>) {
        let mut holders = self.holders.lock();
        holders.retain(|(_, status)| status.strong_count() > 0);
        holders.push((profile.into(), Arc::downgrade(status)));
    }

    /// A clean window for a job that begins anew.
    pub async fn renew(
        &self,
        profile: &str,
        status: &Mutex<JobStatus>,
        is_visible: bool,
    ) -> Outcome<Window> {
        if self.browsers.is_outdated(profile, is_visible)
            && !self.is_used_by_others(profile, status)
        {
            self.browsers.close_profile(profile).await;
        }
        if is_visible && self.browsers.is_hidden(profile) {
            return Err(Failure::system(format!(
                "the route needs a visible browser, and another job has the profile {profile} in a hidden one. Let that job end, or use another profile"
            )));
        }
        let (own, is_reusable) = {
            let mut status = status.lock();
            (
                status.window.take(),
                std::mem::take(&mut status.is_reusable),
            )
        };
        // It is closed last, as a browser with no window forgets its session cookies.
        let spoiled = own.clone().filter(|_| !is_reusable);
        let window = match own
            .filter(|window| is_reusable && window.is_alive())
            .or_else(|| self.take_spare(profile))
        {
            Some(window) => Ok(window),
            None => self.browsers.open_window(profile, is_visible).await,
        };
        spoiled.inspect(Window::close);
        let window = window?;
        Ok(self.give(window, status))
    }

    pub fn give(&self, window: Window, status: &Mutex<JobStatus>) -> Window {
        window.reset();
        let mut status = status.lock();
        (status.window, status.screen) = (
            Some(window.clone()),
            self.last_screen.fetch_add(1, Ordering::Relaxed) + 1,
        );
        window
    }

    fn is_used_by_others(&self, profile: &str, own: &Mutex<JobStatus>) -> bool {
        let holders = self.holders.lock();
        let mut others = holders
            .iter()
            .filter(|(held, _)| held == profile)
            .filter_map(|(_, status)| status.upgrade());
        others.any(|other| {
            !std::ptr::eq(&*other, own) && {
                let other = other.lock();
                other.is_busy || other.is_unfinished || other.is_watched()
            }
        })
    }

    fn take_spare(&self, profile: &str) -> Option<Window> {
        self.holders
            .lock()
            .iter()
            .filter(|(own, _)| own == profile)
            .find_map(|(_, status)| {
                let status = status.upgrade()?;
                let mut status = status.lock();
                let is_spare = status.is_reusable
                    && !status.is_busy
                    && !status.is_unfinished
                    && !status.is_watched();
                status.window.take_if(|_| is_spare).filter(Window::is_alive)
            })
    }

    pub fn sign_in_lock(&self, profile: &str, site: &str) -> SignInLock {
        self.sign_ins
            .lock()
            .entry((profile.into(), site.into()))
            .or_default()
            .clone()
    }
}
