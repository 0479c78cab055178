//! The real program with a home of its own, used as an agent uses it.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use waymark_api::{Api, Call, Client, Home, Purpose, Reply, SetSecret, Status};

use super::Stage;

const LOOKS_FOR_A_POINTER: usize = 12;
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);

/// A new home starts its first browser twice to learn this. Once in a test run is enough.
static BROWSER_VERSION: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();

/// Its engine ends with it.
pub struct Waymark {
    pub home: Home,
    pub client: Client,
    _folder: TempDir,
}

impl Waymark {
    pub async fn start() -> Self {
        Self::with_settings(json!({})).await
    }

    pub async fn with_settings(settings: Value) -> Self {
        Self::in_folder(TempDir::new().unwrap(), settings).await
    }

    pub async fn in_folder(folder: TempDir, mut settings: Value) -> Self {
        let home = Home::at(folder.path()).unwrap();
        settings["keyring"] = false.into();
        std::fs::write(home.settings(), settings.to_string()).unwrap();
        BROWSER_VERSION
            .get()
            .map(|known| std::fs::write(home.browser_version(), known));
        let client = Client::connect_or_start_with(&home, &program())
            .await
            .unwrap();
        Self {
            home,
            client,
            _folder: folder,
        }
    }

    /// Ends the engine and its browsers, and starts another on the same home.
    pub async fn restart(&mut self) {
        Client::stop_engine(&self.home).await.unwrap();
        self.client = Client::connect_or_start_with(&self.home, &program())
            .await
            .unwrap();
    }

    /// As [`Waymark::restart`], but the engine has no time to write anything down.
    #[cfg(unix)]
    pub async fn crash(&mut self) {
        assert!(
            Command::new("kill")
                .args(["-9", &self.client.engine_pid().to_string()])
                .status()
                .unwrap()
                .success()
        );
        self.client.closed().await;
        self.restart().await;
    }

    /// Makes the call, and crashes once the site has received this body.
    #[cfg(unix)]
    pub async fn crash_after(&mut self, call: &Call, stage: &Stage, body: &str) {
        let client = self.client.clone();
        let crash = async {
            stage.until_posted(body).await;
            self.crash().await;
        };
        let (reply, ()) = tokio::join!(client.call(call.clone()), crash);
        assert!(reply.is_err(), "{reply:?}");
    }

    /// The command line's exit code and all that it printed. The test's sites answer meanwhile.
    pub async fn said(&self, arguments: &[&str]) -> (i32, String) {
        let mut command = tokio::process::Command::new(program());
        let output = command
            .args(arguments)
            .env("WAYMARK_HOME", self.home.root())
            .output()
            .await
            .unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    /// Leaves the route as the first release would have saved it, which saw only a page's own requests.
    pub async fn forget_contracts(&self, route: &str) {
        let (_, file) = self.said(&["export", route]).await;
        let is_new = |line: &&str| {
            let line = line.trim_start();
            ["sends ", "carries ", "preset "]
                .iter()
                .any(|start| line.starts_with(start))
                || line.starts_with("then request")
                    && (line.contains("SOCKET") || line.contains("/api/unseen"))
        };
        let path = self.home.root().join("old.route");
        std::fs::write(
            &path,
            file.lines()
                .filter(|line| !is_new(line))
                .collect::<Vec<_>>()
                .join("\n"),
        )
        .unwrap();
        let (code, said) = self
            .said(&["import", path.to_str().unwrap(), "--replace"])
            .await;
        assert_eq!(code, 0, "{said}");
    }

    pub async fn set_secret(&self, site: &str, name: &str, value: &str) {
        let secret = SetSecret {
            site: site.into(),
            name: name.into(),
            value: value.into(),
            totp: None,
            from_command: None,
        };
        self.client.set_secret(secret).await.unwrap();
    }

    /// The task "do the job" on this site.
    pub fn task(&self, stage: &Stage) -> Task {
        let call = Call {
            task: "do the job".into(),
            url: Some(stage.url()),
            ..Call::default()
        };
        Task {
            client: self.client.clone(),
            call,
        }
    }

    /// Starts the command line on this home, and does not wait for it.
    pub fn spawn(&self, arguments: &[&str]) -> std::process::Child {
        Command::new(program())
            .args(arguments)
            .env("WAYMARK_HOME", self.home.root())
            .spawn()
            .unwrap()
    }

    /// Runs the command line on this home.
    pub fn command(&self, arguments: &[&str]) -> Output {
        Command::new(program())
            .args(arguments)
            .env("WAYMARK_HOME", self.home.root())
            .output()
            .unwrap()
    }
}

impl Drop for Waymark {
    fn drop(&mut self) {
        self.command(&["stop"]);
        if let Ok(known) = std::fs::read(self.home.browser_version()) {
            BROWSER_VERSION.get_or_init(|| known);
        }
    }
}

/// Cargo builds it for the command line's own tests, one folder above the test executables.
pub fn program() -> PathBuf {
    if let Some(named) = std::env::var_os("WAYMARK_PROGRAM") {
        return named.into();
    }
    let tests = std::env::current_exe().unwrap();
    let program = tests
        .ancestors()
        .nth(2)
        .unwrap()
        .join("waymark")
        .with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        program.exists(),
        "{} is missing. Run `cargo build` first.",
        program.display()
    );
    program
}

#[derive(Clone)]
pub struct Task {
    client: Client,
    /// What every call starts from: the task, the address, the inputs and the profile.
    pub call: Call,
}

impl Task {
    /// A call without steps. It replays the route, or starts learning if there is none.
    pub async fn replay(&self) -> Reply {
        self.client.call(self.call.clone()).await.unwrap()
    }

    pub async fn dry_run(&self) -> Reply {
        let call = Call {
            dry_run: true,
            purpose: Purpose::Replay,
            ..self.call.clone()
        };
        self.client.call(call).await.unwrap()
    }

    pub async fn rehearse(&self) -> Reply {
        self.client
            .call(Call {
                rehearse: true,
                purpose: Purpose::Replay,
                ..self.call.clone()
            })
            .await
            .unwrap()
    }

    /// Learns and saves the steps in one call, with no pause between them.
    pub async fn learn_at_once(&self, steps: &str) {
        assert_reply(&self.send_steps(steps, true).await, Status::Saved, &[]);
    }

    /// Sends step lines in one call.
    pub async fn send(&self, steps: &str) -> Reply {
        self.send_steps(steps, self.call.save).await
    }

    /// Starts learning, sends the steps one by one and saves with the last. Gives up at the first that is not `ok`.
    pub async fn learn(&self, steps: &str) -> Reply {
        let mut reply = self.replay().await;
        let mut lines = steps.trim().lines().map(str::trim).peekable();
        while let Some(line) = lines
            .next()
            .filter(|_| matches!(reply.status, Status::New | Status::Ok))
        {
            reply = self.send_steps(line, lines.peek().is_none()).await;
        }
        reply
    }

    /// `@{Bob > Edit}` in a step stands for the ref printed just before the first "Edit" that follows "Bob".
    async fn send_steps(&self, steps: &str, save: bool) -> Reply {
        let mut steps = steps.to_owned();
        while let Some((pointer, _)) = steps
            .split_once("@{")
            .and_then(|(_, rest)| rest.split_once('}'))
        {
            match self.look_for(pointer).await {
                Ok(found) => steps = steps.replace(&format!("@{{{pointer}}}"), &found),
                Err(view) => {
                    let text = format!("{pointer:?} is not in the page view:\n{}", view.text);
                    return Reply {
                        status: Status::Error,
                        text,
                        ..view
                    };
                }
            }
        }
        self.client
            .call(Call {
                steps: Some(steps),
                save,
                ..self.call.clone()
            })
            .await
            .unwrap()
    }

    async fn look_for(&self, pointer: &str) -> Result<String, Reply> {
        let look = async |line: String| {
            self.client
                .call(Call {
                    steps: Some(line),
                    ..self.call.clone()
                })
                .await
        };
        for _ in 0..LOOKS_FOR_A_POINTER {
            if let Some(found) = ref_in(&look("look".into()).await.unwrap().text, pointer) {
                return Ok(found);
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
        let first = pointer.split(" > ").next().unwrap_or(pointer);
        let matches = look(format!(
            "look {:?}",
            first.split('"').nth(1).unwrap_or(first)
        ))
        .await
        .unwrap();
        match ref_in(&matches.text, pointer) {
            Some(found) => Ok(found),
            None => Err(look("look".into()).await.unwrap()),
        }
    }
}

fn ref_in(view: &str, pointer: &str) -> Option<String> {
    let is_ref = |word: &&str| {
        word.strip_prefix('e')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let mut end = view.find(view.split_whitespace().find(is_ref)?)?;
    let mut start = end;
    for words in pointer.split(" > ") {
        start = end + view[end..].find(words)?;
        end = start + words.len();
    }
    view[..start]
        .split_whitespace()
        .rfind(is_ref)
        .map(str::to_owned)
}

/// The reply has this status and holds all of these words.
#[track_caller]
pub fn assert_reply(reply: &Reply, status: Status, words: &[&str]) {
    assert_eq!(reply.status, status, "{}", reply.text);
    for words in words {
        assert!(
            reply.text.contains(words),
            "{words:?} is not in the reply:\n{}",
            reply.text
        );
    }
}
