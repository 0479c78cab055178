//! Starts and ends Chromium. All that differs between platforms is here.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, io};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::process::{Child, Command};

use crate::{BrowserError, Login, Result, VIEWPORT};

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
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
    "--disable-dev-shm-usage",
    // Several jobs share a browser, and none of their tabs is in the background.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // A page that comes back from this cache sends no request and announces no document.
    "--disable-back-forward-cache",
    // No prompt for the keyring may hold up an unattended run.
    "--password-store=basic",
    "--use-mock-keychain",
    // The first three only smooth what a person sees between pages, and cost time on each.
    "--disable-features=PaintHolding,RenderDocument,ProactivelySwapBrowsingInstance,Translate,MediaRouter,\
     DialMediaRouteProvider,OptimizationHints,AutofillServerCommunication,PasswordLeakDetection,LensOverlay,\
     GlobalMediaControls,HttpsUpgrades,Prerender2,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,TabHoverCardImages,BackForwardTransitions",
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
}

pub struct Process {
    child: Child,
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
}

pub type Pipes = (Box<dyn AsyncRead + Send + Unpin>, Box<dyn AsyncWrite + Send + Unpin>);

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
        let said = log.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!(" It said: {line:.300}"));
        let fix = "Check that it starts by hand, or set WAYMARK_BROWSER to another browser and run `waymark stop`";
        BrowserError::Launch(format!(
            "{} did not start: {cause}.{} {fix}",
            self.program.display(),
            said.unwrap_or_default()
        ))
    }

    fn command(&self) -> io::Result<Command> {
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
        command.args(FLAGS).arg(format!("--user-data-dir={}", self.profile.display()));
        command.arg(format!("--window-size={},{}", VIEWPORT.0, VIEWPORT.1 + 140));
        if self.headless {
            // Without a mouse of its own, a headless browser tells pages that nothing can hover.
            let mouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
            command.args(["--headless", "--disable-gpu", "--mute-audio", mouse]);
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
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("WAYMARK_SECRET_")) {
            command.env_remove(name);
        }
        command.envs(self.display.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(self.log())?).kill_on_drop(true);
        Ok(command)
    }
}

impl Process {
    pub fn start(launch: &Launch) -> Result<(Self, Pipes)> {
        launch.command().and_then(Self::spawn).map_err(|error| launch.failure(&error.to_string()))
    }

    /// A pipe, unlike a port, cannot be opened by another user, and the browser ends when it closes.
    #[cfg(unix)]
    fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        use command_fds::{CommandFdExt, FdMapping};
        use tokio::net::unix::pipe;

        let ((their_input, our_output), (our_input, their_output)) = (io::pipe()?, io::pipe()?);
        let mappings = [(their_input.into(), 3), (their_output.into(), 4)]
            .map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        let child = command.fd_mappings(mappings.into()).map_err(io::Error::other)?.process_group(0).spawn()?;
        let group = child.id().and_then(|id| rustix::process::Pid::from_raw(id as i32));
        let (reader, writer) =
            (pipe::Receiver::from_owned_fd(our_input.into())?, pipe::Sender::from_owned_fd(our_output.into())?);
        Ok((Self { child, group }, (Box::new(reader), Box::new(writer))))
    }

    #[cfg(not(unix))]
    fn spawn(_: Command) -> io::Result<(Self, Pipes)> {
        Err(io::Error::other("Waymark can start a browser only on Linux and macOS"))
    }

    /// Gives it time to save its profile, then ends whatever is left of it.
    pub async fn end(&mut self, grace: Duration) {
        let _ = tokio::time::timeout(grace, self.child.wait()).await;
        #[cfg(unix)]
        if let Some(group) = self.group.take() {
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        let _ = self.child.kill().await;
    }
}
