//! What Chromium is started with.

use std::path::PathBuf;
use std::process::Stdio;
use std::{fs, io};

use tokio::process::Command;

use waymark_route::USUAL_WINDOW;

use crate::{BrowserError, Login, detect, profile_lock};

/// What any browser on a profile needs.
const PROFILE_FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Closing its last window ends it.
    "--disable-background-mode",
    // No prompt for the keyring may hold up an unattended run.
    "--password-store=basic",
    "--use-mock-keychain",
];

const DRIVEN_FLAGS: &[&str] = &[
    "--no-startup-window",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-quic",
    "--disable-field-trial-config",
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
    // The first three and the deferring only smooth what a person sees, and cost time on each page. The predictor measures every link.
    // A page that is preloaded for a service worker cannot be held, so HTTP authentication for it would go unanswered.
    "--disable-features=PaintHolding,RenderDocument,ProactivelySwapBrowsingInstance,Translate,MediaRouter,\
     DialMediaRouteProvider,OptimizationHints,AutofillServerCommunication,PasswordLeakDetection,LensOverlay,\
     GlobalMediaControls,HttpsUpgrades,Prerender2,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,TabHoverCardImages,BackForwardTransitions,\
     NavigationPredictor,DeferRendererTasksAfterInput,ServiceWorkerAutoPreload",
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
    /// Where the browser's version is kept, so that its user agent is known before it starts.
    pub version_file: PathBuf,
    /// Its own store keeps them from one start to the next.
    pub keeps_session_cookies: bool,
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
        let fix = match profile_lock::process_in(&self.profile) {
            _ if detect::is_a_snap(&self.program) => detect::SNAP_ADVICE.into(),
            Some(process) if log.is_empty() || log.contains("existing browser session") || log.contains("SingletonLock") => format!("If process {process} is a browser, it has the profile open: close it"),
            _ => "Check that it starts by hand, or set WAYMARK_BROWSER to another browser and run `waymark stop`".into(),
        };
        BrowserError::Launch(format!(
            "{} did not start: {cause}.{} {fix}",
            self.program.display(),
            said.unwrap_or_default()
        ))
    }

    pub(crate) fn ordinary_command(&self, address: &str) -> io::Result<Command> {
        let mut command = self.command()?;
        command.arg(address);
        Ok(command)
    }

    pub(crate) fn driven_command(&self, user_agent: Option<&str>) -> io::Result<Command> {
        let (mut command, (width, height)) = (self.command()?, USUAL_WINDOW);
        command
            .args(DRIVEN_FLAGS)
            .arg(format!("--window-size={width},{}", height + 140));
        command.args(user_agent.map(|text| format!("--user-agent={text}")));
        if self.headless {
            // Without a mouse of its own, a headless browser tells pages that nothing can hover.
            let mouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
            command.args(["--headless", "--disable-gpu", "--mute-audio", mouse]);
            command.arg(format!("--screen-info={{{width}x{height}}}"));
        }
        Ok(command)
    }

    fn command(&self) -> io::Result<Command> {
        profile_lock::break_if_foreign(&self.profile);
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
            .args(PROFILE_FLAGS)
            .arg(format!("--user-data-dir={}", self.profile.display()));
        command.args(
            self.keeps_session_cookies
                .then_some("--restore-last-session"),
        );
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
