//! All that differs between Unix and Windows: the local socket, permissions, detaching and signals.

pub use system::*;

#[cfg(unix)]
mod system {
    use std::fs::{self, DirBuilder, OpenOptions};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::Command;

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

    /// Keeps Ctrl-C in the client's terminal from reaching the program.
    pub fn detach(command: &mut Command) {
        command.process_group(0);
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
}

#[cfg(windows)]
mod system {
    use std::fs::{self, OpenOptions};
    use std::io;
    use std::os::windows::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::time::Duration;

    use tokio::net::windows::named_pipe::{
        ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
    };

    const ERROR_PIPE_BUSY: i32 = 231;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    /// A pipe's whole name may have 256 characters.
    const LONGEST_PIPE_NAME: usize = 200;

    /// What lies in a user's profile inherits rights for that user alone.
    pub fn private_folder(path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    /// Options that make a new file readable by its owner alone.
    pub fn private_file() -> OpenOptions {
        OpenOptions::new()
    }

    /// Not `canonicalize`, whose `\\?\` paths other programs refuse.
    pub fn real_path(path: &Path) -> io::Result<PathBuf> {
        std::path::absolute(path)
    }

    pub fn address(folder: &Path) -> io::Result<PathBuf> {
        let path = folder.canonicalize()?.to_string_lossy().replace('\\', "|");
        let tail: String = path
            .chars()
            .skip(path.chars().count().saturating_sub(LONGEST_PIPE_NAME))
            .collect();
        Ok(format!(r"\\.\pipe\waymark-{tail}").into())
    }

    pub async fn connect(address: &Path) -> io::Result<NamedPipeClient> {
        loop {
            match ClientOptions::new().open(address) {
                Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                    tokio::time::sleep(Duration::from_millis(2)).await;
                }
                result => return result,
            }
        }
    }

    pub struct Socket {
        next: NamedPipeServer,
        address: PathBuf,
    }

    impl Socket {
        pub fn bind(address: PathBuf) -> io::Result<Self> {
            Ok(Self {
                next: ServerOptions::new()
                    .first_pipe_instance(true)
                    .create(&address)?,
                address,
            })
        }

        pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
            self.next.connect().await?;
            Ok(std::mem::replace(
                &mut self.next,
                ServerOptions::new().create(&self.address)?,
            ))
        }
    }

    /// Keeps Ctrl-C in the client's terminal from reaching the program.
    pub fn detach(command: &mut Command) {
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    }

    /// Resolves when the system asks this process to end.
    pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
        let mut interrupt = tokio::signal::windows::ctrl_c()?;
        let mut shutdown = tokio::signal::windows::ctrl_shutdown()?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = shutdown.recv() => {}
            }
        })
    }
}
