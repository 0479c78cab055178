//! What differs between Linux, macOS and Windows. Each pair of modules offers the same functions.

pub mod paths;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod unix_processes;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_processes;

#[cfg(unix)]
pub use {unix::*, unix_processes::*};
#[cfg(windows)]
pub use {windows::*, windows_processes::*};

/// What a browser writes to, and what it reads from.
pub type Pipes = (
    Box<dyn tokio::io::AsyncRead + Send + Unpin>,
    Box<dyn tokio::io::AsyncWrite + Send + Unpin>,
);
