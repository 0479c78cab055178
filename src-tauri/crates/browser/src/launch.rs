//! What Chromium is started with.

use std::path::PathBuf;
use std::process::Stdio;
use std::{fs, io};

use tokio::process::Command;

use crate::{BrowserError, Login};

/// The size of every tab, in CSS pixels.
pub const VIEWPORT: (u32, u32) = (1280, 800);

const FLAGS: &[&str] = &[
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-quic",
    "--disable-field-trial-config",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-smooth-scrolling",
    // Several jobs share a browser, and none of their tabs is in the background.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // A page that comes back from this cache sends no request and announces no document.
    "--disable-back-forward-cache",
    // Web storage is on disk within a second, and not after a minute, so that a copy of the profile has it.
    "--enable-aggressive-domstorage-flushing",
    // No prompt for the keyring may hold up an unattended run.
    "--password-store=basic",
    "--use-mock-keychain",
    // The first three and the last only smooth what a person sees, and cost time on each page. The predictor measures every link.
    "--disable-features=PaintHolding,RenderDocument,ProactivelySwapBrowsingInstance,Translate,MediaRouter,\
     DialMediaRouteProvider,OptimizationHints,AutofillServerCommunication,PasswordLeakDetection,LensOverlay,\
     GlobalMediaControls,HttpsUpgrades,Prerender2,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,TabHoverCardImages,BackForwardTransitions,\
     NavigationPredictor,DeferRendererTasksAfterInput",
];

/// The password manager would keep a second copy of each secret, and its bubbles take the focus. The rest cost time on every page.
const PREFERENCES: &str = r#"{"credentials_enable_service":false,"autofill":{"enabled":false,"profile_enabled":false,"credit_card_enabled":false},"history":{"saving_disabled":true},"translate":{"enabled":false},"browser":{"enable_spellchecking":false},"net":{"network_prediction_options":2},"profile":{"password_manager_enabled":false,"password_manager_leak_detection":false,"default_content_setting_values":{"automatic_downloads":1}},"plugins":{"always_open_pdf_externally":true}}"#;

#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub profile: PathBuf,
    pub downloads: PathBuf,
    pub headless: bool,
    pub ignore_certificate_errors: bool,
    pub proxy: Option<String>,
    /// The hosts that are reached without the proxy.
    pub proxy_bypass: Vec<String>,
    pub logins: Vec<Login>,
    /// What tells a browser with a window which screen to open it on.
    pub display: Vec<(String, String)>,
    /// Environment variables that it must not inherit.
    pub hidden_variables: Vec<String>,
}

impl Launch {
    /// Where a download lies until it is whole.
    pub(crate) fn arrivals(&self) -> PathBuf {
        self.downloads.join(".arriving")
    }

    fn log(&self) -> PathBuf {
        self.profile.join("launch.log")
    }

    pub fn failure(&self, cause: &str) -> BrowserError {
        let log = fs::read_to_string(self.log()).unwrap_or_default();
        let said = log
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .map(|line| format!(" It said: {line:.300}"));
        let fix = "Check that it starts by hand, or set WAYMARK_BROWSER to another browser and run `waymark stop`";
        BrowserError::Launch(format!(
            "{} did not start: {cause}.{} {fix}",
            self.program.display(),
            said.unwrap_or_default()
        ))
    }

    pub(crate) fn command(&self) -> io::Result<Command> {
        let preferences = self.profile.join("Default/Preferences");
        if !preferences.exists() {
            fs::create_dir_all(self.profile.join("Default"))?;
            fs::write(preferences, PREFERENCES)?;
        }
        // Chromium saves what is typed into each tab there, to restore it. A file in the folder's place stops that.
        let sessions = self.profile.join("Default/Sessions");
        if !sessions.is_file() {
            let _ = fs::remove_dir_all(&sessions);
            fs::write(sessions, "")?;
        }
        let mut command = Command::new(&self.program);
        command
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", self.profile.display()));
        command.arg(format!("--window-size={},{}", VIEWPORT.0, VIEWPORT.1 + 140));
        if self.headless {
            // Without a mouse of its own, a headless browser tells pages that nothing can hover.
            let mouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
            command.args(["--headless", "--disable-gpu", "--mute-audio", mouse]);
            command.arg(format!("--screen-info={{{}x{}}}", VIEWPORT.0, VIEWPORT.1));
        }
        #[cfg(target_os = "linux")]
        {
            // Here the network's process has no sandbox to lose, and costs a hop for each request.
            command.arg("--enable-features=NetworkServiceInProcess2");
            // Containers often have too little shared memory. Files do instead, more slowly.
            if !rustix::fs::statvfs("/dev/shm")
                .is_ok_and(|shared| shared.f_bavail * shared.f_frsize >= 1 << 30)
            {
                command.arg("--disable-dev-shm-usage");
            }
        }
        if self.ignore_certificate_errors {
            command.arg("--ignore-certificate-errors");
        }
        if let Some(proxy) = &self.proxy {
            command.args([
                format!("--proxy-server={proxy}"),
                format!("--proxy-bypass-list={}", self.proxy_bypass.join(";")),
            ]);
        }
        for name in &self.hidden_variables {
            command.env_remove(name);
        }
        command.envs(self.display.iter().cloned());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(self.log())?)
            .kill_on_drop(true);
        Ok(command)
    }
}
