//! Chromium forgets session cookies when it ends, and many logins are one. They are kept in the profile.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::connection::Session;

const ANSWER_LIMIT: Duration = Duration::from_secs(2);
const KEPT_FIELDS: [&str; 10] =
    ["name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "sourceScheme", "sourcePort", "partitionKey"];

pub struct SessionCookies {
    file: PathBuf,
    written: Mutex<String>,
}

impl SessionCookies {
    pub fn of(profile: &Path) -> Self {
        let file = profile.join("session-cookies.json");
        Self { written: Mutex::new(fs::read_to_string(&file).unwrap_or_else(|_| "[]".into())), file }
    }

    /// One at a time, as a cookie that is refused would take the others with it.
    pub async fn restore(&self, root: &Session) {
        let cookies: Vec<Value> = serde_json::from_str(&self.written.lock()).unwrap_or_default();
        let set = |cookie| root.call::<Value, _>("Storage.setCookies", json!({"cookies": [cookie]}));
        futures::future::join_all(cookies.into_iter().map(set)).await;
    }

    /// What a browser with no window says is no news.
    pub async fn save(&self, root: &Session, has_windows: impl Fn() -> bool) {
        let asked = tokio::time::timeout(ANSWER_LIMIT, root.call::<Value, _>("Storage.getCookies", json!({})));
        let Ok(Ok(mut answer)) = asked.await else { return };
        let Some(cookies) = answer["cookies"].as_array_mut() else { return };
        cookies.retain(|cookie| cookie["session"] == true);
        for cookie in cookies.iter_mut().filter_map(Value::as_object_mut) {
            cookie.retain(|field, _| KEPT_FIELDS.contains(&field.as_str()));
        }
        let (text, mut written) = (answer["cookies"].to_string(), self.written.lock());
        if text != *written && has_windows() {
            match self.write(&text) {
                Ok(()) => *written = text,
                Err(error) => tracing::warn!(%error, "the session cookies could not be kept"),
            }
        }
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let (draft, mut options) = (self.file.with_extension("new"), fs::File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).write(true).truncate(true).open(&draft)?.write_all(text.as_bytes())?;
        fs::rename(draft, &self.file)
    }
}
