//! One browser for each profile, started when it is first needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use waymark_browser::{Browser, BrowserError, Launch, Login, Window, copy_profile, find_browser};
use waymark_route::timing::STORAGE_WRITTEN;

use crate::Shared;
use crate::failure::{Failure, Outcome};
use crate::secrets::{Environment, Vault};

const BASIC_AUTH: &str = "basic_auth";

/// The variables that name a screen.
type Display = Vec<(String, String)>;

struct Slot {
    browser: Arc<OnceCell<Browser>>,
    /// Those that it was started with.
    settings: Arc<crate::Settings>,
    used_at: Instant,
}

pub struct Browsers {
    shared: Arc<Shared>,
    /// `None` once they have been closed for good.
    slots: Mutex<Option<HashMap<String, Slot>>>,
    /// Held while browsers close, as a profile cannot be opened again before that is done.
    closing: tokio::sync::RwLock<()>,
}

impl Browsers {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            slots: Mutex::new(Some(HashMap::new())),
            closing: tokio::sync::RwLock::default(),
        }
    }

    pub async fn open_window(&self, profile: &str) -> Outcome<Window> {
        if let Some(context) = &self.shared.context {
            return Ok(context.open().await?);
        }
        let _not_closing = self.closing.read().await;
        match self.try_open(profile, None).await {
            // It died a moment ago, and that had not been noticed.
            Err(OpenError::Browser(BrowserError::Ended)) => self.try_open(profile, None).await,
            opened => opened,
        }
        .map_err(Failure::from)
    }

    /// Starts the profile's browser anew, with a window that a person can see.
    pub async fn open_on_screen(&self, profile: &str, display: Display) -> Outcome<Window> {
        let _closing = self.closing.write().await;
        self.close_now(profile).await;
        Ok(self.try_open(profile, Some(display)).await?)
    }

    /// Whether the settings have changed in a way that its browser only heeds when it starts.
    pub fn is_outdated(&self, profile: &str) -> bool {
        let started_with = self
            .slots
            .lock()
            .as_ref()
            .and_then(|slots| Some(slots.get(profile)?.settings.clone()));
        started_with.is_some_and(|settings| !settings.suits_browser_of(&self.shared.settings()))
    }

    pub async fn close_profile(&self, profile: &str) {
        let _closing = self.closing.write().await;
        self.close_now(profile).await;
    }

    async fn close_now(&self, profile: &str) {
        let slot = self
            .slots
            .lock()
            .as_mut()
            .and_then(|slots| slots.remove(profile));
        close(slot.into_iter().collect()).await;
    }

    pub async fn keep_logins(&self) {
        let cells: Vec<_> = self
            .slots
            .lock()
            .iter()
            .flat_map(HashMap::values)
            .map(|slot| slot.browser.clone())
            .collect();
        join_all(
            cells
                .iter()
                .filter_map(|cell| cell.get())
                .map(Browser::keep_logins),
        )
        .await;
    }

    /// Copies what sites have stored in the profile, as it is now.
    pub async fn copy_profile(&self, profile: &str, to: &Path) -> Outcome<()> {
        let _not_closing = self.closing.read().await;
        let cell = self
            .slots
            .lock()
            .as_ref()
            .and_then(|slots| Some(slots.get(profile)?.browser.clone()));
        let running = cell
            .as_deref()
            .and_then(OnceCell::get)
            .filter(|browser| browser.is_alive());
        if running.is_some() {
            tokio::time::sleep(STORAGE_WRITTEN).await;
        }
        let (from, copy, with_cookies) = (
            self.shared.home.profile(profile)?,
            to.to_owned(),
            running.is_none(),
        );
        tokio::task::spawn_blocking(move || copy_profile(&from, &copy, with_cookies))
            .await
            .unwrap_or_else(|error| Err(error.into()))
            .map_err(|error| {
                Failure::system(format!(
                    "the profile {profile} could not be copied for the rehearsal: {error}"
                ))
            })?;
        if let Some(browser) = running {
            browser.copy_cookies(to).await?;
        }
        Ok(())
    }

    async fn try_open(&self, profile: &str, display: Option<Display>) -> Result<Window, OpenError> {
        let (cell, dead) = {
            let mut slots = self.slots.lock();
            let slots = slots
                .as_mut()
                .ok_or_else(|| OpenError::Other(Failure::cancelled()))?;
            let is_dead = slots
                .get(profile)
                .and_then(|slot| slot.browser.get())
                .is_some_and(|browser| !browser.is_alive());
            let dead = is_dead.then(|| slots.remove(profile)).flatten();
            let slot = slots.entry(profile.into()).or_insert_with(|| Slot {
                browser: Arc::default(),
                settings: self.shared.settings(),
                used_at: Instant::now(),
            });
            slot.used_at = Instant::now();
            (slot.browser.clone(), dead)
        };
        close(dead.into_iter().collect()).await;
        let folder = self
            .shared
            .home
            .profile(profile)
            .map_err(|error| OpenError::Other(error.into()))?;
        let launch = || async {
            tracing::info!(profile, "starting a browser");
            let usual = launch_for(&self.shared, profile, folder)
                .await
                .map_err(OpenError::Other)?;
            let (program, headless) = (
                find_browser().map_err(OpenError::Browser)?,
                usual.headless && display.is_none(),
            );
            Browser::launch(&Launch {
                program,
                headless,
                display: display.unwrap_or_default(),
                ..usual
            })
            .await
            .map_err(OpenError::Browser)
        };
        cell.get_or_try_init(launch)
            .await?
            .open()
            .await
            .map_err(OpenError::Browser)
    }

    pub fn is_empty(&self) -> bool {
        self.slots.lock().as_ref().is_none_or(HashMap::is_empty)
    }

    /// Closes the browsers that have had no window for `idle`, and all but the `spare` newest of the others without one.
    pub async fn close_unused(
        &self,
        has_windows: impl Fn(&str) -> bool,
        idle: Duration,
        spare: usize,
    ) {
        let Ok(_closing) = self.closing.try_write() else {
            return;
        };
        let unused = {
            let mut slots = self.slots.lock();
            let Some(slots) = slots.as_mut() else { return };
            slots
                .iter_mut()
                .filter(|(profile, _)| has_windows(profile))
                .for_each(|(_, slot)| slot.used_at = Instant::now());
            let mut empty: Vec<_> = slots
                .iter()
                .filter(|(profile, _)| !has_windows(profile))
                .map(|(profile, slot)| (slot.used_at.elapsed(), profile.clone()))
                .collect();
            empty.sort();
            let unused = empty
                .into_iter()
                .enumerate()
                .filter(|(newer, (age, _))| *age > idle || *newer >= spare && age.as_secs() > 2);
            unused
                .filter_map(|(_, (_, profile))| slots.remove(&profile))
                .collect()
        };
        close(unused).await;
    }

    pub async fn close_all(&self) {
        let _closing = self.closing.write().await;
        let slots = self.slots.lock().take();
        close(slots.into_iter().flat_map(HashMap::into_values).collect()).await;
    }
}

/// What the settings say of a browser. It names no program yet.
pub async fn launch_for(shared: &Arc<Shared>, profile: &str, folder: PathBuf) -> Outcome<Launch> {
    let settings = shared.settings();
    Ok(Launch {
        profile: folder,
        downloads: shared.home.downloads(),
        headless: settings.headless,
        ignore_certificate_errors: settings.ignore_certificate_errors,
        proxy: settings.proxy.clone(),
        proxy_bypass: settings.proxy_bypass.clone(),
        logins: logins(shared, profile).await?,
        hidden_variables: waymark_api::Secrets::of_this_process()
            .0
            .into_keys()
            .collect(),
        ..Launch::default()
    })
}

/// The users of the settings, each with the secret `basic_auth` of its site.
async fn logins(shared: &Arc<Shared>, profile: &str) -> Outcome<Vec<Login>> {
    let (settings, mut logins) = (shared.settings(), Vec::new());
    let proxy = settings.proxy.as_deref().and_then(waymark_route::site_of);
    for (site, user) in &settings.basic_auth {
        let mut vault = Vault::new(shared.clone());
        vault.set_environment(&Environment::new(
            Default::default(),
            waymark_api::Origin::Agent,
            site,
            profile,
        ));
        if let Some(password) = vault.secret(site, BASIC_AUTH).await? {
            logins.push(Login {
                site: site.clone(),
                is_proxy: proxy.as_ref() == Some(site),
                user: user.clone(),
                password,
            });
        }
    }
    Ok(logins)
}

enum OpenError {
    Browser(BrowserError),
    Other(Failure),
}

impl From<OpenError> for Failure {
    fn from(error: OpenError) -> Self {
        match error {
            OpenError::Browser(error) => error.into(),
            OpenError::Other(failure) => failure,
        }
    }
}

async fn close(slots: Vec<Slot>) {
    join_all(
        slots
            .iter()
            .filter_map(|slot| slot.browser.get())
            .map(Browser::close),
    )
    .await;
}
