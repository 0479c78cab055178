//! Keeps writes from leaving a window.

use std::sync::Arc;

use futures::future::join_all;
use serde::de::IgnoredAny;
use serde_json::json;
use waymark_route::check::Exchange;

use crate::interception::{Dropper, Guard};
use crate::journal::Journal;
use crate::{Window, now};

/// Writes leave again once it is dropped, also those that the page tries again.
#[must_use]
pub struct WriteGuard {
    journal: Arc<Journal>,
    drops: Dropper,
    mutes: bool,
    since: f64,
    is_kept: bool,
}

impl WriteGuard {
    /// What has been dropped since it was set, oldest first.
    pub fn dropped(&self) -> Vec<Exchange> {
        self.journal.record.lock().network.dropped_since(self.since)
    }

    /// Leaves it in force until its window is closed or reset.
    pub fn keep(mut self) {
        self.is_kept = true;
    }

    /// A frame cannot be held and looked at, so it drops them all.
    pub async fn mute_sockets(&mut self) {
        let answers = {
            let mut record = self.journal.record.lock();
            record.interception.mutes += usize::from(!std::mem::replace(&mut self.mutes, true));
            record.mute_sockets(true)
        };
        join_all(answers).await;
    }
}

impl Drop for WriteGuard {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }
        let mut record = self.journal.record.lock();
        record
            .interception
            .guards
            .retain(|guard| !Arc::ptr_eq(&guard.drops, &self.drops));
        record.interception.mutes = record.interception.mutes.saturating_sub(self.mutes.into());
        if self.mutes && record.interception.mutes == 0 {
            drop(record.mute_sockets(false));
        }
    }
}

impl Window {
    /// Until it is reset, its pages get no last word when it or its browser is closed.
    pub fn leave_silently(&self) {
        self.journal.record.lock().interception.leaves_silently = true;
    }

    pub(crate) fn stop_scripts_if_guarded(
        &self,
    ) -> impl Future<Output = Vec<crate::Result<IgnoredAny>>> + use<> {
        let record = self.journal.record.lock();
        let tabs = record
            .tabs
            .iter()
            .filter(|_| record.interception.is_guarded());
        join_all(tabs.map(|tab| {
            tab.session.call::<IgnoredAny, _>(
                "Emulation.setScriptExecutionDisabled",
                json!({"value": true}),
            )
        }))
    }

    /// Drops the requests of its tabs, frames and workers that `drops` says so of. A person's own are left alone.
    pub fn guard(
        &self,
        drops: impl Fn(&Exchange) -> bool + Send + Sync + 'static,
        outlasts_page: bool,
    ) -> WriteGuard {
        let drops: Dropper = Arc::new(drops);
        self.journal.record.lock().interception.guards.push(Guard {
            drops: drops.clone(),
            outlasts_page,
        });
        WriteGuard {
            journal: self.journal.clone(),
            drops,
            mutes: false,
            is_kept: false,
            since: now().floor() - 1.0,
        }
    }
}
