//! Windows: the named pipe, paths and signals.

use std::fs::{self, OpenOptions};
use std::io;

use std::path::{Path, PathBuf};

use std::time::Duration;

use tokio::net::windows::named_pipe::{
    ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
};

const ERROR_PIPE_BUSY: i32 = 231;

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
    Ok(crate::paths::pipe_name(&folder.canonicalize()?.to_string_lossy()).into())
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
