//! The browser that all tests share, and what a test and an attempt are.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;
use waymark_api::{
    ApiError, DEFAULT_PROFILE, ErrorCode, Home, Inputs, Result, SetSecret, Trace, Values,
};
use waymark_browser::{BrowserError, Host, Launch, Logins, find_browser};
use waymark_route::Route;
use waymark_route::file::RouteFile;
use waymark_store::Store;

use super::redact::Redactor;
use crate::browsers::launch_for;
use crate::{Settings, Shared};

pub struct TestBrowser {
    pub(super) home: Home,
    /// For the browser, which all attempts share.
    pub(super) shared: Arc<Shared>,
    /// The address of a remote browser.
    remote: Option<String>,
    pub(super) scratch: TempDir,
    host: tokio::sync::Mutex<Option<Arc<Host>>>,
    pub(super) logins: Mutex<Logins>,
    /// The passwords that tests have typed in plain sight, under the names that their updates give them.
    pub(super) passwords: Mutex<Vec<SetSecret>>,
    pub(super) stopping: CancellationToken,
}

pub struct Test<'a> {
    /// Its own, then those that it calls.
    pub files: &'a [RouteFile],
    pub inputs: Inputs,
    /// Where the paths of its uploads start.
    pub folder: PathBuf,
    /// It keeps a picture of each step, the console and the requests.
    pub traces: bool,
    /// If it passes, later tests start with its cookies and storage.
    pub signs_in: bool,
}

/// Nothing in it holds a secret, but for `passwords`.
pub struct Attempt {
    pub trace: Trace,
    /// The JPEGs that the trace's steps name.
    pub images: Vec<(String, Vec<u8>)>,
    pub values: Values,
    /// For each file, its route with what this attempt has learned and healed, or would heal if it might.
    pub proposed: Vec<Route>,
    pub healed: bool,
    /// The secrets that `proposed` names and the home lacks.
    pub passwords: Vec<SetSecret>,
    pub redactor: Redactor,
}

pub(super) fn browser_error(error: BrowserError) -> ApiError {
    let text = error.to_string();
    ApiError::new(
        ErrorCode::Browser,
        format!("{}.", text.trim_end_matches('.')),
    )
}

pub(super) fn scratch_error(error: std::io::Error) -> ApiError {
    ApiError::storage(format!(
        "No temporary folder can be made: {error}. Set TMPDIR to a folder with room."
    ))
}

impl TestBrowser {
    /// It has the settings and secrets of `home`. It fails if there is no browser.
    pub async fn open(home: Home, remote: Option<String>) -> Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix("waymark-test-")
            .tempdir()
            .map_err(scratch_error)?;
        let (host, logins, passwords, stopping) = Default::default();
        let own = Home::at(scratch.path().join("browser"))?;
        let store = Store::open_borrowing(&own, &home)?;
        let browser = Self {
            shared: Arc::new(Shared::with(own, Settings::of(&home)?, store)),
            home,
            remote,
            scratch,
            host,
            logins,
            passwords,
            stopping,
        };
        browser.host().await.map(|_| browser)
    }

    /// A browser that one test has brought down is replaced for the next.
    pub(super) async fn host(&self) -> Result<Arc<Host>> {
        let mut host = self.host.lock().await;
        match host.take() {
            Some(alive) if alive.is_alive() => return Ok(host.insert(alive).clone()),
            Some(dead) => dead.close().await,
            None => {}
        }
        let launch = launch_for(&self.shared, DEFAULT_PROFILE, self.shared.home.profiles()).await;
        let launch = launch.map_err(|failure| ApiError::storage(failure.sentence()))?;
        let opened = match &self.remote {
            Some(address) => Host::connect(address, launch).await,
            None => {
                Host::launch(Launch {
                    program: find_browser().map_err(browser_error)?,
                    version_file: self.home.browser_version(),
                    ..launch
                })
                .await
            }
        };
        Ok(host
            .insert(Arc::new(opened.map_err(browser_error)?))
            .clone())
    }

    /// Cancels the attempts that are going.
    pub fn stop(&self) {
        self.stopping.cancel();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopping.is_cancelled()
    }

    pub async fn close(self) {
        if let Some(host) = self.host.into_inner() {
            host.close().await;
        }
    }
}
