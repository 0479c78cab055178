//! Linux and macOS: the local socket, permissions and signals.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};

use std::path::{Path, PathBuf};

use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

/// macOS allows 104 bytes and Linux 108.
const LONGEST_SOCKET_PATH: usize = 100;

pub fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Options that make a new file readable by its owner alone.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

pub fn address(folder: &Path) -> io::Result<PathBuf> {
    let usual = folder.join("engine.sock");
    if usual.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(usual);
    }
    // Not `TMPDIR`: MCP hosts strip the environment, and all clients have to agree on the place.
    let home = folder.metadata()?;
    let short = PathBuf::from(format!("/tmp/waymark-{}", home.uid()));
    private_folder(&short)?;
    let found = short.symlink_metadata()?;
    if !found.is_dir() || found.uid() != home.uid() || found.mode() & 0o077 != 0 {
        let short = short.display();
        return Err(io::Error::other(format!(
            "its path is too long for a socket, and {short} is not private"
        )));
    }
    Ok(short.join(format!("{:x}-{:x}.sock", home.dev(), home.ino())))
}

pub async fn connect(address: &Path) -> io::Result<UnixStream> {
    UnixStream::connect(address).await
}

pub struct Socket {
    listener: UnixListener,
    address: PathBuf,
}

impl Socket {
    pub fn bind(address: PathBuf) -> io::Result<Self> {
        // The caller holds the home's lock, so a socket that is there was left by a crash.
        let _ = fs::remove_file(&address);
        Ok(Self {
            listener: UnixListener::bind(&address)?,
            address,
        })
    }

    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        Ok(self.listener.accept().await?.0)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.address);
    }
}

/// Resolves when the system asks this process to end.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}
