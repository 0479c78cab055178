//! One browser for each profile, started when it is first needed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use waymark_browser::{
    Browser, BrowserError, Launch, Login, Window, copy_profile, find_browser, lend_to_a_person,
};
use waymark_route::timing::{PAGE_LIMIT, STORAGE_WRITTEN};

use crate::Shared;
use crate::failure::{Failure, Outcome};
use crate::secrets::{Environment, Vault};

const BASIC_AUTH: &str = "basic_auth";

struct Slot {
    browser: Arc<OnceCell<Browser>>,
    /// Those that it was started with.
    settings: Arc<crate::Settings>,
    /// A route has asked for a window on the screen.
    is_visible: bool,
    /// A password for HTTP authentication has changed since it was started.
    has_old_logins: bool,
    used_at: Instant,
}

pub struct Browsers {
    shared: Arc<Shared>,
    /// `None` once they have been closed for good.
    slots: Mutex<Option<HashMap<String, Slot>>>,
    /// Held while browsers close, as a profile cannot be opened again before that is done.
    closing: tokio::sync::RwLock<()>,
    /// The profiles that a person has in an ordinary browser.
    lent: Mutex<HashSet<String>>,
}

impl Browsers {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            slots: Mutex::new(Some(HashMap::new())),
            closing: tokio::sync::RwLock::default(),
            lent: Mutex::default(),
        }
    }

    pub async fn open_window(&self, profile: &str, is_visible: bool) -> Outcome<Window> {
        if let Some(context) = &self.shared.context {
            return Ok(context.open().await?);
        }
        let _not_closing = self.closing.read().await;
        self.check_not_lent(profile)?;
        match self.try_open(profile, is_visible).await {
            // It died a moment ago, and that had not been noticed.
            Err(OpenError::Browser(BrowserError::Ended)) => {
                self.try_open(profile, is_visible).await
            }
            opened => opened,
        }
        .map_err(Failure::from)
    }

    fn check_not_lent(&self, profile: &str) -> Outcome<()> {
        if self.lent.lock().contains(profile) {
            return Err(Failure::system(format!(
                "the profile {profile} is open for a person to sign in. Close that browser first"
            )));
        }
        Ok(())
    }

    /// Ends the profile's browser, and opens the address in an ordinary one. `closed` is dropped in between.
    pub async fn lend(
        &self,
        profile: &str,
        login: &waymark_api::Login,
        closed: impl Send,
        until: impl Future<Output = ()>,
    ) -> Outcome<()> {
        let launch = Launch {
            display: login.display.clone().into_iter().collect(),
            program: find_browser()?,
            ..launch_for(&self.shared, profile, self.shared.home.profile(profile)?).await?
        };
        {
            let _closing = self.closing.write().await;
            self.check_not_lent(profile)?;
            self.lent.lock().insert(profile.into());
            self.close_now(profile).await;
        }
        drop(closed);
        let outcome = lend_to_a_person(launch, &login.url, until).await;
        self.lent.lock().remove(profile);
        Ok(outcome?)
    }

    /// Starts the profile's browser, unless it runs, and opens a window. Returns its name and version.
    pub async fn try_out(&self, profile: &str) -> Outcome<String> {
        let _alone = self.closing.write().await;
        self.check_not_lent(profile)?;
        let cell = self.with_slot(profile, |slot| slot.browser.clone());
        if let Some(running) = cell
            .as_deref()
            .and_then(OnceCell::get)
            .filter(|browser| browser.is_alive())
        {
            return Ok(running.product.clone());
        }
        let browser = Browser::launch(&self.launch_of(profile, false).await?).await?;
        let shown =
            tokio::time::timeout(PAGE_LIMIT, async { browser.open().await?.report().await }).await;
        browser.close().await;
        shown.unwrap_or(Err(BrowserError::TabLost))?;
        Ok(browser.product)
    }

    async fn launch_of(&self, profile: &str, is_visible: bool) -> Outcome<Launch> {
        local_launch(
            &self.shared,
            profile,
            self.shared.home.profile(profile)?,
            is_visible,
        )
        .await
    }

    fn with_slot<T>(&self, profile: &str, read: impl FnOnce(&Slot) -> T) -> Option<T> {
        self.slots.lock().as_ref()?.get(profile).map(read)
    }

    /// Whether its browser would be started in another way now.
    pub fn is_outdated(&self, profile: &str, is_visible: bool) -> bool {
        let now = self.shared.settings();
        self.with_slot(profile, |slot| {
            slot.has_old_logins
                || !slot.settings.suits_browser_of(&now)
                || now.headless && slot.is_visible != is_visible
        }) == Some(true)
    }

    pub fn note_new_secret(&self, name: &str) {
        for slot in self.slots.lock().iter_mut().flat_map(HashMap::values_mut) {
            slot.has_old_logins |= name.starts_with(BASIC_AUTH);
        }
    }

    pub fn is_hidden(&self, profile: &str) -> bool {
        self.with_slot(profile, |slot| slot.settings.headless && !slot.is_visible) == Some(true)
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
        let cell = self.with_slot(profile, |slot| slot.browser.clone());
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

    async fn try_open(&self, profile: &str, is_visible: bool) -> Result<Window, OpenError> {
        let (cell, dead, is_visible) = {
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
                is_visible,
                has_old_logins: false,
                used_at: Instant::now(),
            });
            slot.used_at = Instant::now();
            (slot.browser.clone(), dead, slot.is_visible)
        };
        close(dead.into_iter().collect()).await;
        let launch = || async {
            tracing::info!(profile, "starting a browser");
            let launch = self
                .launch_of(profile, is_visible)
                .await
                .map_err(OpenError::Other)?;
            Browser::launch(&launch).await.map_err(OpenError::Browser)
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

/// For a browser on this machine, with a profile in `folder`.
pub async fn local_launch(
    shared: &Arc<Shared>,
    profile: &str,
    folder: PathBuf,
    is_visible: bool,
) -> Outcome<Launch> {
    let usual = launch_for(shared, profile, folder).await?;
    let headless = usual.headless && !is_visible;
    if !headless && !waymark_api::Login::on_this_screen(String::new(), None).has_a_screen() {
        return Err(Failure::system(
            "the browser is to be visible, and the engine was started with no screen. Run `waymark stop`, and start it from a desktop or under xvfb-run",
        ));
    }
    Ok(Launch {
        program: find_browser()?,
        headless,
        ..usual
    })
}

/// What the settings say of a browser. It names no program yet.
pub async fn launch_for(shared: &Arc<Shared>, profile: &str, folder: PathBuf) -> Outcome<Launch> {
    let settings = shared.settings();
    Ok(Launch {
        profile: folder,
        downloads: shared.home.downloads(),
        version_file: shared.home.browser_version(),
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
