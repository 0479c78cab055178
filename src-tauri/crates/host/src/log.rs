//! The engine's log: one file and its predecessor, each of a bounded size.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use tracing_subscriber::EnvFilter;
use waymark_api::{ApiError, Home, Result};

const LARGEST_FILE: u64 = 4 << 20;

pub fn start(home: &Home) -> Result<()> {
    let file = BoundedFile::open(home.log(), LARGEST_FILE).map_err(|error| {
        ApiError::storage(format!(
            "{} cannot be written: {error}. Make it writable.",
            home.log().display()
        ))
    })?;
    let filter = EnvFilter::try_from_env("WAYMARK_LOG")
        .unwrap_or_else(|_| EnvFilter::new("warn,waymark=info"));
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_ansi(false)
        .log_internal_errors(false);
    if logger.with_writer(Mutex::new(file)).try_init().is_ok() {
        // A detached engine has no terminal to panic on.
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!("{panic}");
            usual(panic);
        }));
    }
    Ok(())
}

struct BoundedFile {
    path: PathBuf,
    file: File,
    size: u64,
    limit: u64,
}

impl BoundedFile {
    fn open(path: PathBuf, limit: u64) -> io::Result<Self> {
        let file = waymark_api::private_file()
            .create(true)
            .append(true)
            .open(&path)?;
        Ok(Self {
            size: file.metadata()?.len(),
            path,
            file,
            limit,
        })
    }
}

impl Write for BoundedFile {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.size + line.len() as u64 > self.limit {
            // It fails if someone has deleted the log, and a new one is as good then.
            let _ = fs::rename(&self.path, self.path.with_extension("old.log"));
            *self = Self::open(self.path.clone(), self.limit)?;
        }
        let written = self.file.write(line)?;
        self.size += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[test]
fn only_the_newest_lines_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut log = BoundedFile::open(folder.path().join("engine.log"), 4).unwrap();
    for line in ["1\n", "2\n", "3\n", "4\n", "5\n"] {
        log.write_all(line.as_bytes()).unwrap();
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(
        [read("engine.old.log"), read("engine.log")],
        ["3\n4\n", "5\n"]
    );
}
