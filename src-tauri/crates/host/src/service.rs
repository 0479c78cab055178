//! The entry that starts the engine at login: a systemd user unit, a launchd agent or a Windows task.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use quick_xml::escape::partial_escape;
use waymark_api::{Access, ApiError, Home, Result, Service, replace_file};

/// What a login would not give the engine, and it needs to find its browser.
const PASSED_ON: [&str; 2] = ["PATH", "WAYMARK_BROWSER"];

#[derive(Clone, Copy)]
enum System {
    Systemd,
    Launchd,
    Windows,
}

/// Who is to be started, and for whom.
struct Start {
    name: String,
    program: String,
    home: String,
    variables: Vec<(&'static str, String)>,
    user: String,
    user_folder: PathBuf,
    config_folder: PathBuf,
}

struct Entry {
    file: PathBuf,
    text: String,
    enable: Vec<String>,
    disable: Vec<String>,
}

pub fn describe(home: &Home) -> Result<Service> {
    let Entry { file, .. } = entry(home)?;
    Ok(Service {
        installed: file.exists(),
        file: file.display().to_string(),
    })
}

/// It starts nothing now: the engine that does this is running already.
pub async fn set(home: &Home, installed: bool) -> Result<Service> {
    let Entry {
        file,
        text,
        enable,
        disable,
    } = entry(home)?;
    let unwritable =
        |error| ApiError::storage(format!("{} cannot be changed: {error}.", file.display()));
    if installed {
        replace_file(&file, &text, Access::AsBefore).map_err(unwritable)?;
        if let Err(error) = run(&enable).await {
            // A file that is there counts as installed.
            let _ = std::fs::remove_file(&file);
            return Err(error);
        }
    } else if file.exists() {
        run(&disable).await?;
        std::fs::remove_file(&file).map_err(unwritable)?;
    }
    describe(home)
}

async fn run(command: &[String]) -> Result<()> {
    let Some((program, arguments)) = command.split_first() else {
        return Ok(());
    };
    let cause = match tokio::process::Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .await
    {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr)
            .trim()
            .trim_end_matches('.')
            .to_owned(),
        Err(error) => error.to_string(),
    };
    Err(ApiError::storage(format!(
        "`{}` failed: {cause}. Without it, have your system run `waymark serve` when you log in.",
        command.join(" ")
    )))
}

fn entry(home: &Home) -> Result<Entry> {
    let folders = directories::BaseDirs::new()
        .ok_or_else(|| ApiError::storage("This user has no home folder."))?;
    let program = waymark_api::own_program()
        .map_err(|error| ApiError::internal(format!("Waymark cannot find itself: {error}.")))?;
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let start = Start {
        name: if home.is_usual() {
            "waymark".into()
        } else {
            format!("waymark-{:08x}", checksum(home.root()))
        },
        program: lasting(&program, variable("APPDIR").zip(variable("APPIMAGE"))),
        home: home.root().display().to_string(),
        variables: PASSED_ON
            .into_iter()
            .filter_map(|name| Some((name, variable(name)?)))
            .collect(),
        user: ["USERDOMAIN", "USERNAME"]
            .into_iter()
            .filter_map(variable)
            .collect::<Vec<_>>()
            .join("\\"),
        user_folder: folders.home_dir().into(),
        config_folder: folders.config_dir().into(),
    };
    Ok(start.entry(match std::env::consts::OS {
        "macos" => System::Launchd,
        "windows" => System::Windows,
        _ => System::Systemd,
    }))
}

/// An AppImage runs from a folder that is gone when it ends. Its variables also reach every program that it starts.
fn lasting(program: &Path, folder_and_image: Option<(String, String)>) -> String {
    let own = folder_and_image.filter(|(folder, _)| program.starts_with(folder));
    own.map_or_else(|| program.display().to_string(), |(_, image)| image)
}

/// Gives each home a service of its own. The standard hasher may change from one release to the next.
fn checksum(path: &Path) -> u32 {
    path.to_string_lossy().bytes().fold(0, |sum: u32, byte| {
        sum.wrapping_mul(31).wrapping_add(byte.into())
    })
}

fn words(command: &[&str]) -> Vec<String> {
    command.iter().map(ToString::to_string).collect()
}

impl Start {
    fn entry(&self, system: System) -> Entry {
        match system {
            System::Systemd => self.unit(),
            System::Launchd => self.agent(),
            System::Windows => self.task(),
        }
    }

    fn environment(&self) -> impl Iterator<Item = (&str, &String)> {
        std::iter::once(("WAYMARK_HOME", &self.home))
            .chain(self.variables.iter().map(|(name, value)| (*name, value)))
    }

    fn unit(&self) -> Entry {
        let quoted = |text: &str| {
            format!(
                "\"{}\"",
                text.replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('\n', "\\n")
                    .replace('%', "%%")
            )
        };
        let environment: String = self
            .environment()
            .map(|(name, value)| format!("Environment={}\n", quoted(&format!("{name}={value}"))))
            .collect();
        // The exit code 2 says that the home has an engine already.
        let text = format!(
            "[Unit]\nDescription=Waymark engine\n\n[Service]\nExecStart={} serve\n{environment}\
             Restart=on-failure\nRestartSec=30\nRestartPreventExitStatus=2\nKillMode=mixed\n\n\
             [Install]\nWantedBy=default.target\n",
            quoted(&self.program)
        );
        let unit = format!("{}.service", self.name);
        Entry {
            file: self.config_folder.join("systemd/user").join(&unit),
            text,
            enable: words(&["systemctl", "--user", "enable", &unit]),
            disable: words(&["systemctl", "--user", "disable", &unit]),
        }
    }

    /// launchd loads what is in the folder at each login, so there is nothing to enable.
    fn agent(&self) -> Entry {
        let entry = |(name, value): (&str, &String)| {
            format!(
                "<key>{name}</key><string>{}</string>",
                partial_escape(value)
            )
        };
        let text = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key><string>{}</string>
  <key>ProgramArguments</key><array><string>{}</string><string>serve</string></array>
  <key>EnvironmentVariables</key><dict>{}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>Crashed</key><true/></dict>
</dict></plist>
"#,
            self.name,
            partial_escape(&self.program),
            self.environment().map(entry).collect::<String>()
        );
        let file = self
            .user_folder
            .join("Library/LaunchAgents")
            .join(format!("{}.plist", self.name));
        Entry {
            file,
            text,
            enable: Vec::new(),
            disable: Vec::new(),
        }
    }

    /// A task has no environment of its own, so `cmd` sets it, and `conhost` keeps that from opening a window.
    fn task(&self) -> Entry {
        let settings = self.environment().filter(|(name, _)| *name != "PATH");
        let settings: String = settings
            .map(|(name, value)| format!("set \"{name}={value}\" && "))
            .collect();
        let arguments = partial_escape(format!(
            "--headless cmd.exe /d /s /c \"{settings}\"{}\" serve\"",
            self.program
        ));
        let text = format!(
            r#"<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers><LogonTrigger><UserId>{}</UserId></LogonTrigger></Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions><Exec><Command>conhost.exe</Command><Arguments>{arguments}</Arguments></Exec></Actions>
</Task>
"#,
            partial_escape(&self.user)
        );
        // `schtasks` does not read UTF-8, and ASCII is the same in whatever it does read.
        let text = text
            .chars()
            .map(|c| {
                if c.is_ascii() {
                    c.into()
                } else {
                    format!("&#{};", c as u32)
                }
            })
            .collect();
        let file = Path::new(&self.home).join("service.xml");
        Entry {
            enable: words(&[
                "schtasks",
                "/Create",
                "/F",
                "/TN",
                &self.name,
                "/XML",
                &file.display().to_string(),
            ]),
            disable: words(&["schtasks", "/Delete", "/F", "/TN", &self.name]),
            file,
            text,
        }
    }
}

#[test]
fn odd_paths_are_escaped_for_each_system() {
    let start = Start {
        name: "waymark".into(),
        program: "/opt/R&D 100%/waymark".into(),
        home: "/data/Åsa".into(),
        variables: Vec::new(),
        user: "asa".into(),
        user_folder: "/u".into(),
        config_folder: "/u/.config".into(),
    };
    for (system, file, program, home) in [
        (
            System::Systemd,
            "user/waymark.service",
            "=\"/opt/R&D 100%%/waymark\" serve",
            "\"WAYMARK_HOME=/data/Åsa\"",
        ),
        (
            System::Launchd,
            "LaunchAgents/waymark.plist",
            ">/opt/R&amp;D 100%/waymark<",
            ">/data/Åsa<",
        ),
        (
            System::Windows,
            "service.xml",
            "\"/opt/R&amp;D 100%/waymark\" serve",
            "WAYMARK_HOME=/data/&#197;sa",
        ),
    ] {
        let entry = start.entry(system);
        assert!(
            entry.file.ends_with(file) && entry.text.contains(program) && entry.text.contains(home),
            "{}",
            entry.text
        );
    }
}

#[test]
fn only_its_own_appimage_stands_for_the_program() {
    let image = |name: &str| {
        Some((
            format!("/tmp/.mount_{name}"),
            format!("/apps/{name}.AppImage"),
        ))
    };
    assert_eq!(
        lasting("/usr/bin/waymark".as_ref(), image("Editor")),
        "/usr/bin/waymark"
    );
    assert_eq!(
        lasting("/tmp/.mount_Waymark/bin/waymark".as_ref(), image("Waymark")),
        "/apps/Waymark.AppImage"
    );
}
