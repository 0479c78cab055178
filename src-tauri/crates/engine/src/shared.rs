use std::sync::Arc;

use tokio::sync::broadcast;
use waymark_api::{ApiError, Event, Home, Result};
use waymark_store::{KeyPlace, Store};

use crate::codes::UsedCodes;
use crate::settings::Settings;

/// A client that falls further behind is told that it missed some.
const EVENT_BACKLOG: usize = 512;

/// How those who queue deliveries reach the task that makes them.
#[derive(Default)]
pub(crate) struct Outbox {
    pub has_news: tokio::sync::Notify,
    /// Held while rows are added to files.
    pub appending: tokio::sync::Mutex<()>,
}

/// What every part of the engine works with.
pub struct Shared {
    pub home: Home,
    /// As they were when their file was last right.
    pub(crate) settings: parking_lot::Mutex<Arc<Settings>>,
    pub(crate) outbox: Outbox,
    pub(crate) unstored: crate::unstored::Unstored,
    pub store: Store,
    pub events: broadcast::Sender<Event>,
    pub(crate) codes: Arc<UsedCodes>,
    /// For a test: where its windows open, in place of a profile.
    pub(crate) context: Option<Arc<waymark_browser::Context>>,
    /// Every step keeps a whole picture.
    pub(crate) traces: bool,
}

impl Shared {
    /// The caller has to hold the home's lock.
    pub fn open(home: Home) -> Result<Self> {
        let settings = Settings::of(&home)?;
        let store = Store::open_with(
            &home,
            if settings.keyring {
                KeyPlace::Keyring
            } else {
                KeyPlace::File
            },
        )?;
        Ok(Self::with(home, settings, store))
    }

    pub(crate) fn with(home: Home, settings: Settings, store: Store) -> Self {
        let events = broadcast::Sender::new(EVENT_BACKLOG);
        Self {
            home,
            settings: Arc::new(settings).into(),
            outbox: Outbox::default(),
            unstored: crate::unstored::Unstored::new(events.clone()),
            store,
            events,
            codes: Arc::default(),
            context: None,
            traces: false,
        }
    }

    /// Read anew each time, so that a change needs no restart. A file that is being edited may be wrong for a moment.
    pub fn settings(&self) -> Arc<Settings> {
        let mut known = self.settings.lock();
        if let Some(Ok(now)) = known.home.as_ref().map(Settings::of) {
            *known = Arc::new(now);
        }
        known.clone()
    }

    pub fn emit(&self, event: Event) {
        // It fails only when nobody listens.
        let _ = self.events.send(event);
    }

    /// For work on the store that may take seconds, as whatever needs the keyring may.
    pub async fn slowly<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> waymark_store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&shared.store)).await;
        Ok(done.map_err(|error| ApiError::internal(error.to_string()))??)
    }
}
