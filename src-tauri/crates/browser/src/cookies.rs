//! Cookies, taken out of a browser and put back.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::connection::Session;
use crate::{BrowserError, Result};

pub const FILE: &str = "session-cookies.json";
const ANSWER_LIMIT: Duration = Duration::from_secs(2);
const SETTABLE_FIELDS: [&str; 11] = [
    "name",
    "value",
    "domain",
    "path",
    "secure",
    "httpOnly",
    "sameSite",
    "sourceScheme",
    "sourcePort",
    "partitionKey",
    "expires",
];

/// `scope` is `{}` for the profile, or names a `browserContextId`. Session cookies have no `expires`.
pub async fn read(root: &Session, scope: Value) -> Result<Vec<Value>> {
    let mut answer: Value = root.call("Storage.getCookies", scope).await?;
    let mut cookies = answer["cookies"]
        .as_array_mut()
        .map(std::mem::take)
        .unwrap_or_default();
    for cookie in cookies.iter_mut().filter_map(Value::as_object_mut) {
        let lasts = cookie.get("session") != Some(&true.into());
        cookie.retain(|field, _| {
            SETTABLE_FIELDS.contains(&field.as_str()) && (lasts || field != "expires")
        });
    }
    Ok(cookies)
}

/// One at a time, as a cookie that is refused would take the others with it.
pub async fn set(root: &Session, scope: Value, cookies: &[Value]) {
    let set_one = |cookie| {
        let mut params = scope.clone();
        params["cookies"] = json!([cookie]);
        root.call::<Value, _>("Storage.setCookies", params)
    };
    futures::future::join_all(cookies.iter().map(set_one)).await;
}

/// Chromium forgets session cookies when it ends, and many logins are one. They are kept in the profile.
pub struct SessionCookies {
    file: PathBuf,
    written: Mutex<String>,
}

impl SessionCookies {
    pub fn of(profile: &Path) -> Self {
        let file = profile.join(FILE);
        Self {
            written: Mutex::new(fs::read_to_string(&file).unwrap_or_else(|_| "[]".into())),
            file,
        }
    }

    pub async fn restore(&self, root: &Session) {
        let cookies: Vec<Value> = serde_json::from_str(&self.written.lock()).unwrap_or_default();
        set(root, json!({}), &cookies).await;
    }

    /// What a browser with no window says is no news.
    pub async fn save(&self, root: &Session, has_windows: impl Fn() -> bool) {
        let Ok(Ok(mut cookies)) = tokio::time::timeout(ANSWER_LIMIT, read(root, json!({}))).await
        else {
            return;
        };
        cookies.retain(|cookie| cookie.get("expires").is_none());
        let (text, mut written) = (Value::from(cookies).to_string(), self.written.lock());
        if text != *written && has_windows() {
            match self.write(&text) {
                Ok(()) => *written = text,
                Err(error) => tracing::warn!(%error, "the session cookies could not be kept"),
            }
        }
    }

    /// For a profile whose cookies another browser has changed.
    pub fn forget(profile: &Path) {
        let _ = fs::remove_file(profile.join(FILE));
    }

    /// Puts these and the browser's lasting cookies where another profile's first window finds them.
    pub async fn copy(&self, root: &Session, profile: &Path) -> Result<()> {
        let failed =
            |why: String| BrowserError::Launch(format!("the cookies could not be copied: {why}"));
        let read = tokio::time::timeout(ANSWER_LIMIT, read(root, json!({}))).await;
        let mut cookies = read.map_err(|_| failed("the browser did not answer".into()))??;
        cookies.retain(|cookie| cookie.get("expires").is_some());
        cookies
            .extend(serde_json::from_str::<Vec<Value>>(&self.written.lock()).unwrap_or_default());
        let text = Value::from(cookies).to_string();
        Self::of(profile)
            .write(&text)
            .map_err(|error| failed(error.to_string()))
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let draft = self.file.with_extension("new");
        waymark_system::private_file()
            .create(true)
            .write(true)
            .truncate(true)
            .open(&draft)?
            .write_all(text.as_bytes())?;
        fs::rename(draft, &self.file)
    }
}
