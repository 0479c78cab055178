//! Starting and ending the engine from a client.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Api, ApiError, Client, Home, Nothing, Result, VERSION, wire};

/// Short, because the first call of the day waits for it.
const POLL: Duration = Duration::from_millis(2);
const PATIENCE: Duration = Duration::from_secs(30);

impl Client {
    /// Connects to the home's engine. If there is none, this executable is started with the argument `serve`.
    pub async fn connect_or_start(home: &Home) -> Result<Self> {
        let program = own_program().map_err(|error| could_not_start(&error.to_string()))?;
        Self::connect_or_start_with(home, &program).await
    }

    /// As [`Client::connect_or_start`], with another executable as the engine.
    pub async fn connect_or_start_with(home: &Home, program: &Path) -> Result<Self> {
        if let Ok(client) = Self::connect(home).await {
            if client.engine_version() == VERSION {
                return Ok(client);
            }
            client.make_way().await?;
        }
        let mut engine =
            Starting::spawn(home, program).map_err(|error| could_not_start(&error.to_string()))?;
        let connected = engine.connect(home).await;
        engine.release(connected.as_ref().ok().map(Client::engine_pid));
        connected
    }

    /// Ends the home's engine, and returns once it and its browsers are gone. False if there was none.
    pub async fn stop_engine(home: &Home) -> Result<bool> {
        let mut found = false;
        let stopping = async {
            // The lock is the last thing that an engine lets go of, and it has the lock before it listens.
            while home.try_lock()?.is_none() {
                found = true;
                if let Ok(client) = Self::connect(home).await {
                    let _ = client.stop(Nothing {}).await;
                    client.closed().await;
                }
                tokio::time::sleep(POLL).await;
            }
            Ok(())
        };
        tokio::time::timeout(PATIENCE, stopping).await.unwrap_or_else(|_| {
            Err(ApiError::disconnected(format!(
                "The engine did not end within {} s. Its process id is in {}; end that process.",
                PATIENCE.as_secs(),
                home.log().display()
            )))
        })?;
        Ok(found)
    }

    async fn make_way(&self) -> Result<()> {
        if self.ask(wire::STEP_ASIDE, Nothing {}).await == Ok(false) {
            return Err(ApiError::conflict(format!(
                "The engine of Waymark {} is still at work, and this is Waymark {VERSION}. \
                 Let it finish, or end it with `waymark stop`.",
                self.engine_version()
            )));
        }
        let _ = tokio::time::timeout(PATIENCE, self.closed()).await;
        Ok(())
    }
}

struct Starting {
    child: Child,
    /// A nameless file and not a pipe, which would break when this client ends.
    stderr: File,
}

impl Starting {
    fn spawn(home: &Home, program: &Path) -> io::Result<Self> {
        let stderr = tempfile::tempfile_in(home.root())?;
        let mut command = Command::new(program);
        command
            .arg("serve")
            .env("WAYMARK_HOME", home.root())
            .current_dir(home.root());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(stderr.try_clone()?);
        // The engine has another working folder.
        let browser = std::env::var_os("WAYMARK_BROWSER").map(PathBuf::from);
        if let Some(browser) = browser.filter(|path| path.components().count() > 1) {
            command.env("WAYMARK_BROWSER", std::path::absolute(browser)?);
        }
        // They are this client's, and each call brings them.
        for name in crate::Secrets::of_this_process().0.keys() {
            command.env_remove(name);
        }

        Ok(Self {
            child: waymark_system::spawn_detached(&mut command)?,
            stderr,
        })
    }

    async fn connect(&mut self, home: &Home) -> Result<Client> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            tokio::time::sleep(POLL).await;
            // Asked first: it also ends when another client's engine won the race, and that one answers below.
            let ended = self.child.try_wait().ok().flatten();
            if let Ok(client) = Client::connect(home).await {
                return Ok(client);
            }
            if let Some(status) = ended {
                let mut said = String::new();
                let _ = self
                    .stderr
                    .rewind()
                    .and_then(|()| self.stderr.read_to_string(&mut said));
                let said = said.trim().trim_start_matches("error:").trim_start();
                return Err(could_not_start(&if said.is_empty() {
                    status.to_string()
                } else {
                    said.into()
                }));
            }
        }
        Err(could_not_start(&format!(
            "it did not answer in {} s. See {}.",
            PATIENCE.as_secs(),
            home.log().display()
        )))
    }

    /// Leaves the engine running if it is the one that answered.
    fn release(mut self, answering: Option<u32>) {
        // One that lost the race could otherwise come to life after the winner has been stopped.
        if answering.is_some_and(|pid| pid != self.child.id()) {
            let _ = self.child.kill();
        }
        std::thread::spawn(move || self.child.wait());
    }
}

pub fn own_program() -> io::Result<PathBuf> {
    let path = std::env::current_exe()?;
    // After an upgrade, Linux reports the old file as deleted, and its successor has its name.
    let successor = path
        .to_str()
        .and_then(|path| path.strip_suffix(" (deleted)"))
        .map(PathBuf::from);
    Ok(successor.unwrap_or(path))
}

fn could_not_start(cause: &str) -> ApiError {
    ApiError::disconnected(format!("The engine could not start: {cause}"))
}
