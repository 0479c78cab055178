//! Starts and ends Chromium.

use std::io;
use std::time::Duration;

use tokio::process::Child;
use waymark_system::Pipes;

use crate::{Launch, Result};

/// The time that a browser is given to save its profile.
pub const END_LIMIT: Duration = Duration::from_secs(5);

pub struct Process {
    child: Child,
    /// Absent once its helpers have been ended.
    id: Option<u32>,
}

impl Process {
    /// `user_agent` replaces the browser's own.
    pub fn driven(launch: &Launch, user_agent: Option<&str>) -> Result<(Self, Pipes)> {
        let started = launch
            .driven_command(user_agent)
            .and_then(waymark_system::spawn_driven_browser);
        let (child, pipes) = started.map_err(|error| launch.failure(&error.to_string()))?;
        Ok((Self::of(child), pipes))
    }

    /// One that nothing can drive, showing this address.
    pub fn ordinary(launch: &Launch, address: &str) -> Result<Self> {
        let started = launch
            .ordinary_command(address)
            .and_then(waymark_system::spawn_browser);
        started
            .map(Self::of)
            .map_err(|error| launch.failure(&error.to_string()))
    }

    fn of(child: Child) -> Self {
        Self {
            id: child.id(),
            child,
        }
    }

    pub async fn wait(&mut self) -> io::Result<std::process::ExitStatus> {
        self.child.wait().await
    }

    pub fn ask_to_end(&self) {
        self.child
            .id()
            .into_iter()
            .for_each(waymark_system::ask_to_end);
    }

    /// Gives it time to save its profile, then ends whatever is left of it.
    pub async fn end(&mut self, grace: Duration) {
        let _ = tokio::time::timeout(grace, self.child.wait()).await;
        self.id
            .take()
            .into_iter()
            .for_each(waymark_system::kill_helpers_of);
        let _ = self.child.kill().await;
    }
}
