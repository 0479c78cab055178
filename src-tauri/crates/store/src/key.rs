//! The one key that encrypts a home's secrets.

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store as Keyring;
use keyring_core::api::CredentialStoreApi;
use parking_lot::Mutex;
#[cfg(windows)]
use windows_native_keyring_store::Store as Keyring;
#[cfg(all(unix, not(target_os = "macos")))]
use zbus_secret_service_keyring_store::Store as Keyring;

use crate::columns::{Queries, only};
use crate::{Result, Store, StoreError};

pub type KeyBytes = [u8; 32];

const SERVICE: &str = "waymark";
/// The note that holds `file`, or else the name of the keyring's entry.
const NOTE: &str = "key";
const IN_FILE: &str = "file";
/// A keyring that takes longer to accept a new key counts as none.
const PATIENCE_TO_STORE: Duration = Duration::from_secs(5);
/// Long enough for a person to unlock it.
const PATIENCE_TO_READ: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyPlace {
    Keyring,
    File,
}

/// It is loaded at its first use, as asking a keyring is slow.
pub struct Key {
    file: PathBuf,
    preferred: KeyPlace,
    loaded: Mutex<Option<KeyBytes>>,
}

impl Key {
    pub fn new(file: PathBuf, preferred: KeyPlace) -> Self {
        Self {
            file,
            preferred,
            loaded: Mutex::new(None),
        }
    }

    fn load(&self, note: &str) -> Result<KeyBytes, String> {
        let bytes = if note == IN_FILE {
            std::fs::read(&self.file)
                .map_err(|error| format!("{}: {error}", self.file.display()))?
        } else {
            with_keyring(note, PATIENCE_TO_READ, |entry| entry.get_password())
                .map(|hex| from_hex(&hex))
                .map_err(|cause| format!("the system's keyring: {cause}"))?
        };
        bytes.try_into().map_err(|_| "it is damaged".into())
    }

    /// Returns the note that finds it again.
    fn keep(&self, key: KeyBytes) -> Result<String> {
        if self.preferred == KeyPlace::Keyring {
            let name = format!("home-{}", to_hex(&random::<8>()?));
            // As text, because some keyrings keep nothing else.
            match with_keyring(&name, PATIENCE_TO_STORE, move |entry| {
                entry.set_password(&to_hex(&key))
            }) {
                Ok(()) => return Ok(name),
                Err(cause) => {
                    tracing::info!(cause, "there is no keyring, so the key goes into a file")
                }
            }
        }
        let file = waymark_api::private_file()
            .create(true)
            .write(true)
            .truncate(true)
            .open(&self.file);
        file.and_then(|mut file| file.write_all(&key).and_then(|()| file.sync_all()))
            .map_err(|error| {
                StoreError::Unusable(format!(
                    "{} cannot be written: {error}. Make room on the disk.",
                    self.file.display()
                ))
            })?;
        Ok(IN_FILE.into())
    }
}

impl Store {
    /// Where the key is, after proving that it can be read. Nothing if no secret needs one yet.
    pub fn check_key(&self) -> Result<Option<KeyPlace>> {
        if !self.has_secrets()? {
            return Ok(None);
        }
        self.key()?;
        Ok(self.note(NOTE)?.map(|note| {
            if note == IN_FILE {
                KeyPlace::File
            } else {
                KeyPlace::Keyring
            }
        }))
    }

    pub(crate) fn key(&self) -> Result<KeyBytes> {
        let mut loaded = self.key.loaded.lock();
        if let Some(key) = *loaded {
            return Ok(key);
        }
        // A key file without its note belongs to a database that was moved away and may come back.
        let note = self.note(NOTE)?;
        let (key, note) = match self.key.load(note.as_deref().unwrap_or(IN_FILE)) {
            Ok(key) => (key, note.unwrap_or(IN_FILE.into())),
            Err(cause) if self.has_secrets()? => {
                return Err(StoreError::Unusable(format!(
                    "The key for secrets cannot be read ({cause}). Unlock the keyring or put the key back. If it is \
                     lost, remove each secret with `waymark secret delete` and set it again."
                )));
            }
            Err(_) => {
                let key = random()?;
                (key, self.key.keep(key)?)
            }
        };
        self.set_note(NOTE, &note)?;
        Ok(*loaded.insert(key))
    }

    fn has_secrets(&self) -> Result<bool> {
        Ok(self
            .db
            .lock()
            .one("SELECT 1 FROM secrets LIMIT 1", [], only::<i64>)?
            .is_some())
    }
}

/// On a thread of its own, because a keyring's daemon may never answer. It is asked anew each time, as an engine
/// that starts at login may be there before it.
fn with_keyring<T: Send + 'static>(
    name: &str,
    patience: Duration,
    action: impl FnOnce(keyring_core::Entry) -> keyring_core::Result<T> + Send + 'static,
) -> Result<T, String> {
    let (name, (sender, answer)) = (name.to_owned(), mpsc::channel());
    std::thread::spawn(move || {
        let _ = sender.send(
            Keyring::new()
                .and_then(|keyring| keyring.build(SERVICE, &name, None))
                .and_then(action)
                .map_err(|error| error.to_string()),
        );
    });
    answer
        .recv_timeout(patience)
        .map_err(|_| format!("no answer in {} s", patience.as_secs()))?
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| {
        StoreError::Unusable(format!("The system gives no random numbers: {error}."))
    })?;
    Ok(bytes)
}

fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn from_hex(hex: &str) -> Vec<u8> {
    (0..hex.len())
        .step_by(2)
        .filter_map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok())
        .collect()
}

#[test]
fn a_key_survives_being_text() {
    let key = random::<32>().unwrap();
    assert_eq!(from_hex(&to_hex(&key)), key);
}
