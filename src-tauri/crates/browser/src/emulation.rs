//! Gives a window the size, locale and time zone that its route asks for.

use serde_json::{Value, json};
use waymark_route::BrowserSetup;
use waymark_route::timing::PAGE_LIMIT;

use crate::connection::Session;
use crate::{BrowserError, Result, Window};

pub fn set_size(session: &Session, setup: &BrowserSetup) {
    let (width, height) = setup.size();
    session.post(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}),
    );
}

/// Sends what differs from `before`. An empty text is the computer's own.
pub fn set_place(session: &Session, setup: &BrowserSetup, before: &BrowserSetup) {
    if setup.locale != before.locale {
        let locale = setup.locale.as_deref().unwrap_or_default();
        session.post(
            "Emulation.setUserAgentOverride",
            json!({"userAgent": "", "acceptLanguage": locale}),
        );
        session.post("Emulation.setLocaleOverride", json!({"locale": locale}));
    }
    if setup.zone != before.zone {
        session.post(
            "Emulation.setTimezoneOverride",
            json!({"timezoneId": setup.zone.as_deref().unwrap_or_default()}),
        );
    }
}

impl Window {
    /// For the pages that it opens from now on.
    pub async fn set_up(&self, wanted: &BrowserSetup) -> Result<()> {
        let before = self.setup();
        let zone = match &wanted.zone {
            Some(zone) if wanted.zone != before.zone => Some(self.zone_named(zone).await?),
            zone => zone.clone(),
        };
        let setup = BrowserSetup {
            zone,
            ..wanted.clone()
        };
        if setup.size() != before.size() {
            self.stop_screencast();
        }
        let mut record = self.journal.record.lock();
        for tab in &record.tabs {
            if setup.size() != before.size() {
                set_size(&tab.session, &setup);
            }
            set_place(&tab.session, &setup, &before);
        }
        record.setup = setup;
        Ok(())
    }

    pub fn setup(&self) -> BrowserSetup {
        self.journal.record.lock().setup.clone()
    }

    /// The protocol takes any name, and runs in UTC if it is not spelled as the browser spells it.
    async fn zone_named(&self, name: &str) -> Result<String> {
        let expression = format!(
            "new Intl.DateTimeFormat('en', {{timeZone: {}}}).resolvedOptions().timeZone",
            json!(name)
        );
        let asked = self
            .session()?
            .call::<Value, _>("Runtime.evaluate", json!({"expression": expression}));
        let answer = tokio::time::timeout(PAGE_LIMIT, asked)
            .await
            .map_err(|_| BrowserError::TabLost)??;
        let known = answer["result"]["value"].as_str().map(String::from);
        known.ok_or_else(|| {
            BrowserError::Launch(format!(
                "the browser knows no time zone {name}. Give the route one such as Europe/Berlin"
            ))
        })
    }
}
