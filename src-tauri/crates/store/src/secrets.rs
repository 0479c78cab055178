//! Secrets, kept only as ciphertext. The first use of one may wait for the keyring.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

use crate::columns::{Queries, only};
use crate::key::random;
use crate::{Result, Store, StoreError};

const NONCE_BYTES: usize = 24;
const LONGEST_NAME: usize = 80;
const LONGEST_VALUE: usize = 64 << 10;

fn check(name: &str, value: &str) -> Result<()> {
    let plain = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    if !name.splitn(2, '@').all(plain) || name.len() > LONGEST_NAME {
        return Err(StoreError::Invalid(format!(
            "A secret's name has up to {LONGEST_NAME} letters, digits, dashes and underscores, such as \"password\"."
        )));
    }
    if value.is_empty() || value.len() > LONGEST_VALUE {
        return Err(StoreError::Invalid(format!(
            "A secret needs a value, of at most {} KB.",
            LONGEST_VALUE >> 10
        )));
    }
    Ok(())
}

impl Store {
    /// The name `password@work` is the `password` of the profile `work` alone.
    pub fn set_secret(&self, site: &str, name: &str, value: &str) -> Result<()> {
        check(name, value)?;
        let nonce = random::<NONCE_BYTES>()?;
        let payload = Payload {
            msg: value.as_bytes(),
            aad: &binding(site, name),
        };
        let ciphertext = self.cipher()?.encrypt(&nonce.into(), payload);
        let ciphertext = ciphertext
            .map_err(|_| StoreError::Unusable("The secret could not be encrypted.".into()))?;
        let sealed = [nonce.as_slice(), &ciphertext].concat();
        self.write(|db| {
            db.run(
                "DELETE FROM secret_commands WHERE site = ? AND name = ?",
                (site, name),
            )?;
            db.run(
                "INSERT OR REPLACE INTO secrets VALUES (?, ?, ?)",
                (site, name, &sealed),
            )
            .map(drop)
        })
    }

    /// In place of its value, keeps the command line that prints it.
    pub fn set_secret_command(&self, site: &str, name: &str, line: &str) -> Result<()> {
        check(name, line)?;
        self.write(|db| {
            db.run(
                "DELETE FROM secrets WHERE site = ? AND name = ?",
                (site, name),
            )?;
            db.run(
                "INSERT OR REPLACE INTO secret_commands VALUES (?, ?, ?)",
                (site, name, line),
            )
            .map(drop)
        })
    }

    /// The names and command lines of a site.
    pub fn secret_commands(&self, site: &str) -> Result<Vec<(String, String)>> {
        self.db.lock().all(
            "SELECT name, line FROM secret_commands WHERE site = ?",
            [site],
            |row| row.try_into(),
        )
    }

    pub fn secret(&self, site: &str, name: &str) -> Result<Option<String>> {
        let sql = "SELECT sealed FROM secrets WHERE site = ? AND name = ?";
        let sealed: Option<Vec<u8>> = self.db.lock().one(sql, (site, name), only)?;
        sealed
            .map(|sealed| self.unseal(site, name, &sealed))
            .transpose()
    }

    /// The names and values of all secrets of a site. A site without any needs no key.
    pub fn secrets(&self, site: &str) -> Result<Vec<(String, String)>> {
        let sql = "SELECT name, sealed FROM secrets WHERE site = ? ORDER BY name";
        let all: Vec<(String, Vec<u8>)> = self.db.lock().all(sql, [site], |row| row.try_into())?;
        all.into_iter()
            .map(|(name, sealed)| self.unseal(site, &name, &sealed).map(|value| (name, value)))
            .collect()
    }

    /// The secrets of a site as a profile names them, its own first.
    pub fn secrets_for(&self, site: &str, profile: &str) -> Result<Vec<(String, String)>> {
        let (own, shared): (Vec<_>, Vec<_>) = self
            .secrets(site)?
            .into_iter()
            .partition(|(name, _)| name.contains('@'));
        let own = own.into_iter().filter_map(|(name, value)| {
            Some((name.strip_suffix(&format!("@{profile}"))?.into(), value))
        });
        Ok(own.chain(shared).collect())
    }

    /// False if there was none.
    pub fn delete_secret(&self, site: &str, name: &str) -> Result<bool> {
        self.write(|db| {
            let commands = db.run(
                "DELETE FROM secret_commands WHERE site = ? AND name = ?",
                (site, name),
            )?;
            Ok(commands
                + db.run(
                    "DELETE FROM secrets WHERE site = ? AND name = ?",
                    (site, name),
                )?
                > 0)
        })
    }

    fn unseal(&self, site: &str, name: &str, sealed: &[u8]) -> Result<String> {
        let cipher = self.cipher()?;
        let value = sealed
            .split_first_chunk::<NONCE_BYTES>()
            .and_then(|(nonce, msg)| {
                cipher
                    .decrypt(
                        &(*nonce).into(),
                        Payload {
                            msg,
                            aad: &binding(site, name),
                        },
                    )
                    .ok()
            });
        value.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(|| {
            StoreError::Unusable(format!(
                "The secret {name} of {site} cannot be decrypted. Set it again: `waymark secret set {name} --site {site}`."
            ))
        })
    }

    fn cipher(&self) -> Result<XChaCha20Poly1305> {
        Ok(XChaCha20Poly1305::new(&self.key()?.into()))
    }
}

/// Ties a ciphertext to its row, so that one which is moved to another site cannot be read there.
fn binding(site: &str, name: &str) -> Vec<u8> {
    format!("{site}\0{name}").into_bytes()
}
