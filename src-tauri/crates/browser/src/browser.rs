use std::path::Path;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::target::{CreateTargetParams, WindowState};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::sync::Mutex;

use crate::connection::Session;
use crate::cookies::SessionCookies;
use crate::events::{Events, Owners};
use crate::process::{END_LIMIT, Process};
use crate::user_agent::Version;
use crate::{Launch, Result, Window};

const START_LIMIT: Duration = Duration::from_secs(40);

/// One Chromium process, with one profile.
pub struct Browser {
    pub(crate) root: Session,
    pub(crate) owners: Owners,
    process: Mutex<Process>,
    cookies: SessionCookies,
    is_restored: Mutex<bool>,
    pub is_headless: bool,
    /// Such as `Chrome/140.0.7339.80`.
    pub product: String,
}

impl Browser {
    /// A browser tells its user agent only once it runs. So the first time, and after an update, it is started again.
    pub async fn launch(launch: &Launch) -> Result<Self> {
        if let Some(kept) = Version::read(&launch.version_file) {
            let (browser, version) = Self::start(launch, Some(&kept.user_agent)).await?;
            if version.product == kept.product {
                return Ok(browser);
            }
            browser.close().await;
        }
        let (browser, own) = Self::start(launch, None).await?;
        let version = own.with_a_window();
        version.write(&launch.version_file);
        if version == own {
            return Ok(browser);
        }
        browser.close().await;
        Ok(Self::start(launch, Some(&version.user_agent)).await?.0)
    }

    async fn start(launch: &Launch, user_agent: Option<&str>) -> Result<(Self, Version)> {
        let events = Events::new(launch)?;
        let (owners, arrivals, logins) = (
            events.owners.clone(),
            launch.arrivals(),
            events.authentication.patterns(),
        );
        let (process, pipes) = Process::driven(launch, user_agent)?;
        let mut browser = Self {
            product: String::new(),
            root: Session::open(pipes, events),
            owners,
            process: Mutex::new(process),
            cookies: SessionCookies::of(&launch.profile),
            is_restored: Mutex::new(false),
            is_headless: launch.headless,
        };
        browser.root.post(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allowAndName", "downloadPath": arrivals, "eventsEnabled": true}),
        );
        crate::interception::enable_for_workers(&browser.root, &logins);
        let attach = json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true});
        browser.root.post("Target.setAutoAttach", attach);
        let version = browser
            .root
            .call::<Version, _>("Browser.getVersion", json!({}));
        let cause = match tokio::time::timeout(START_LIMIT, version).await {
            Ok(Ok(version)) => {
                browser.product.clone_from(&version.product);
                return Ok((browser, version));
            }
            Ok(Err(_)) => "it ended at once",
            Err(_) => "it did not answer",
        };
        browser.process.lock().await.end(Duration::ZERO).await;
        Err(launch.failure(cause))
    }

    pub fn is_alive(&self) -> bool {
        !self.root.has_ended()
    }

    /// A window of its own keeps a job's tab drawn, whatever other jobs do.
    pub async fn open(&self) -> Result<Window> {
        let mut is_restored = self.is_restored.lock().await;
        let was_empty = self.owners.lock().is_empty();
        let window = open_window(&self.root, &self.owners, None, self.is_headless).await?;
        // Chromium forgets session cookies with its last window.
        if was_empty || !*is_restored {
            *is_restored = false;
            self.cookies.restore(&self.root).await;
            *is_restored = true;
        }
        Ok(window)
    }

    /// Writes down what would be lost if it ended now.
    pub async fn keep_logins(&self) {
        let is_restored = self.is_restored.lock().await;
        if *is_restored {
            self.cookies
                .save(&self.root, || !self.owners.lock().is_empty())
                .await;
        }
    }

    /// For a copy of its profile, whose browser has not started yet.
    pub async fn copy_cookies(&self, profile: &Path) -> Result<()> {
        self.keep_logins().await;
        self.cookies.copy(&self.root, profile).await
    }

    /// Ends it at once, so that no page or worker has a last word.
    pub async fn kill(&self) {
        self.process.lock().await.end(Duration::ZERO).await;
    }

    /// Returns once every process of it has ended.
    pub async fn close(&self) {
        self.keep_logins().await;
        let journals: Vec<_> = self
            .owners
            .lock()
            .values()
            .map(|owner| owner.journal.clone())
            .collect();
        let muted = journals
            .into_iter()
            .map(|journal| Window::new(self.root.clone(), journal).stop_scripts_if_guarded());
        let _ = tokio::time::timeout(END_LIMIT, futures::future::join_all(muted)).await;
        self.root.post("Browser.close", json!({}));
        self.process.lock().await.end(END_LIMIT).await;
    }
}

/// A `bare` window has no tabs or toolbar. Nobody sees those of a headless browser, yet it would draw them for each page.
pub(crate) async fn open_window(
    root: &Session,
    owners: &Owners,
    context: Option<&str>,
    bare: bool,
) -> Result<Window> {
    let create = CreateTargetParams {
        new_window: Some(true),
        window_state: bare.then_some(WindowState::Fullscreen),
        browser_context_id: context.map(|id| id.to_owned().into()),
        ..CreateTargetParams::new("about:blank")
    };
    let id = root.send(create).await?.target_id;
    loop {
        if let Some(owner) = owners
            .lock()
            .values()
            .find(|owner| owner.tab == *id.inner())
        {
            return Ok(Window::new(root.clone(), owner.journal.clone()));
        }
        // Any answer comes behind the event that tells of the tab.
        root.call::<IgnoredAny, _>("Target.getTargetInfo", json!({"targetId": id}))
            .await?;
    }
}
