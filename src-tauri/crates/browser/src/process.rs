//! Starts and ends Chromium. All that differs between platforms is here.

use std::io;
use std::time::Duration;

use tokio::process::Child;

use crate::connection::Pipes;
use crate::{Launch, Result};

pub struct Process {
    child: Child,
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
}

impl Process {
    pub async fn start(launch: &Launch) -> Result<(Self, Pipes)> {
        #[cfg(unix)]
        let started = Self::with_pipe(launch);
        #[cfg(not(unix))]
        let started = Self::with_port(launch).await;
        started.map_err(|error| launch.failure(&error.to_string()))
    }

    fn spawn(mut command: tokio::process::Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0).args(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let child = command.spawn()?;
        Ok(Self {
            #[cfg(unix)]
            group: child
                .id()
                .and_then(|id| rustix::process::Pid::from_raw(id as i32)),
            child,
        })
    }

    /// A pipe, unlike a port, cannot be opened by another user, and the browser ends when it closes.
    #[cfg(unix)]
    fn with_pipe(launch: &Launch) -> io::Result<(Self, Pipes)> {
        use command_fds::{CommandFdExt, FdMapping};
        use tokio::net::unix::pipe;

        let ((their_input, our_output), (our_input, their_output)) = (io::pipe()?, io::pipe()?);
        let mappings =
            [(their_input.into(), 3), (their_output.into(), 4)].map(|(parent_fd, child_fd)| {
                FdMapping {
                    parent_fd,
                    child_fd,
                }
            });
        let mut command = launch.command()?;
        command
            .arg("--remote-debugging-pipe")
            .fd_mappings(mappings.into())
            .map_err(io::Error::other)?;
        let (reader, writer) = (
            pipe::Receiver::from_owned_fd(our_input.into())?,
            pipe::Sender::from_owned_fd(our_output.into())?,
        );
        Ok((Self::spawn(command)?, (Box::new(reader), Box::new(writer))))
    }

    /// Windows has no safe way to hand a pipe over. The browser picks a port of the loopback address and names it in a file.
    #[cfg(any(not(unix), test))]
    async fn with_port(launch: &Launch) -> io::Result<(Self, Pipes)> {
        const LOOKS: usize = 4000;
        let file = launch.profile.join("DevToolsActivePort");
        let connect = async || {
            let named = std::fs::read_to_string(&file).ok()?;
            let (port, path) = named.split_once('\n')?;
            crate::remote::connect(&format!(
                "ws://127.0.0.1:{}{}",
                port.trim().parse::<u16>().ok()?,
                path.trim()
            ))
            .await
            .ok()
        };
        // A browser outlives an engine that was killed, and still holds the profile.
        if let Some((mut answers, mut commands)) = connect().await {
            tokio::io::AsyncWriteExt::write_all(
                &mut commands,
                b"{\"id\":1,\"method\":\"Browser.close\"}\0",
            )
            .await?;
            let _ = tokio::time::timeout(
                Duration::from_secs(5),
                tokio::io::copy(&mut answers, &mut tokio::io::sink()),
            )
            .await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
        let _ = std::fs::remove_file(&file);
        let mut command = launch.command()?;
        command.arg("--remote-debugging-port=0");
        let mut process = Self::spawn(command)?;
        for _ in 0..LOOKS {
            if let Some(pipes) = connect().await {
                return Ok((process, pipes));
            }
            if process.child.try_wait()?.is_some() {
                return Err(io::Error::other("it ended at once"));
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Err(io::Error::other("it did not answer"))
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

#[tokio::test]
async fn a_browser_can_be_driven_through_a_port() {
    let folder = tempfile::TempDir::new().unwrap();
    let (profile, downloads) = (
        folder.path().join("profile"),
        folder.path().join("downloads"),
    );
    let launch = Launch {
        program: crate::find_browser().unwrap(),
        profile,
        downloads,
        headless: true,
        ..Launch::default()
    };
    let (mut process, pipes) = Process::with_port(&launch).await.unwrap();
    let root =
        crate::connection::Session::open(pipes, crate::events::Events::new(&launch).unwrap());
    let version: serde_json::Value = root
        .call("Browser.getVersion", serde_json::json!({}))
        .await
        .unwrap();
    process.end(Duration::ZERO).await;
    assert_eq!(version["protocolVersion"], "1.3");
}
