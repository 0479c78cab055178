//! `settings.json` in the home.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use url::Url;
use waymark_api::{ApiError, Home, Result};

const LONGEST_STEP_TIMEOUT_S: u32 = 3600;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub headless: bool,
    /// What a route may open besides `http` and `https`.
    pub extra_schemes: Vec<String>,
    pub ignore_certificate_errors: bool,
    pub step_timeout_s: u32,
    /// The engine ends when it has had no client and no work for this long. 0 is never.
    pub idle_minutes: u32,
    /// Whether a new key for secrets goes into the system's keyring, where there is one.
    pub keyring: bool,
    /// Whether scheduled runs tell the desktop of failures, repairs and changed values.
    pub notifications: bool,
    /// The folders that agents may upload from, with all that is below them.
    pub upload_folders: Vec<PathBuf>,
    /// The same for those that agents may save files to.
    pub save_folders: Vec<PathBuf>,
    /// How many rows a batch may begin in a minute, by site.
    pub rows_per_minute: BTreeMap<String, u32>,
    /// Such as `http://proxy.example:3128` or `socks5://localhost:1080`.
    pub proxy: Option<String>,
    pub proxy_bypass: Vec<String>,
    /// The user's name for each site or proxy that asks for HTTP authentication.
    pub basic_auth: BTreeMap<String, String>,
    #[serde(skip)]
    pub(crate) home: Option<Home>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            headless: true,
            extra_schemes: Vec::new(),
            ignore_certificate_errors: false,
            step_timeout_s: 30,
            idle_minutes: 15,
            keyring: true,
            notifications: true,
            upload_folders: Vec::new(),
            save_folders: Vec::new(),
            rows_per_minute: BTreeMap::new(),
            proxy: None,
            proxy_bypass: Vec::new(),
            basic_auth: BTreeMap::new(),
            home: None,
        }
    }
}

impl Settings {
    /// A missing file gives the defaults.
    pub fn of(home: &Home) -> Result<Self> {
        let path = home.settings();
        let settings = match std::fs::read_to_string(&path) {
            Ok(text) => Self::parse(&text),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        settings
            .map(|settings| Self {
                home: Some(home.clone()),
                ..settings
            })
            .map_err(|cause| {
                ApiError::invalid(format!(
                    "{}: {cause}. Correct the file, or delete it to get the defaults.",
                    path.display()
                ))
            })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut settings: Self = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if !(1..=LONGEST_STEP_TIMEOUT_S).contains(&settings.step_timeout_s) {
            return Err(format!(
                "step_timeout_s has to be from 1 to {LONGEST_STEP_TIMEOUT_S}"
            ));
        }
        if let Some(folder) = settings
            .upload_folders
            .iter()
            .chain(&settings.save_folders)
            .find(|folder| folder.is_relative())
        {
            return Err(format!(
                "upload_folders and save_folders take full paths, and {} is none",
                folder.display()
            ));
        }
        if let Some(proxy) = &settings.proxy {
            let url = Url::parse(proxy).ok().filter(|url| {
                ["http", "https", "socks4", "socks5"].contains(&url.scheme()) && url.has_host()
            });
            let url = url.ok_or("proxy takes an address such as http://proxy.example:3128")?;
            if !url.username().is_empty() {
                return Err("proxy takes no user or password. Put the user into basic_auth, and the password into the secret basic_auth".into());
            }
            settings.proxy = Some(proxy.trim_end_matches('/').into());
        }
        if settings.rows_per_minute.values().any(|rate| *rate == 0) {
            return Err("rows_per_minute takes numbers from 1 up".into());
        }
        (settings.basic_auth, settings.rows_per_minute) = (
            by_site(settings.basic_auth)?,
            by_site(settings.rows_per_minute)?,
        );
        for scheme in &mut settings.extra_schemes {
            *scheme = scheme.trim_end_matches([':', '/']).to_lowercase();
        }
        Ok(settings)
    }

    /// Whether a browser that was started with these settings would be the same with the others.
    pub fn suits_browser_of(&self, other: &Self) -> bool {
        let of_browser = |it: &Self| {
            (
                it.headless,
                it.ignore_certificate_errors,
                it.proxy.clone(),
                it.proxy_bypass.clone(),
                it.basic_auth.clone(),
            )
        };
        of_browser(self) == of_browser(other)
    }

    pub fn step_timeout(&self) -> Duration {
        Duration::from_secs(self.step_timeout_s.into())
    }

    pub fn idle_time(&self) -> Option<Duration> {
        (self.idle_minutes > 0).then(|| Duration::from_secs(u64::from(self.idle_minutes) * 60))
    }

    /// Parses an address that a route wants to open. The error names the fix.
    pub fn check_url(&self, address: &str) -> Result<Url, String> {
        let in_full = "Write it in full, as in https://example.com/";
        let url = Url::parse(address)
            .map_err(|error| format!("{address:?} is not an address ({error}). {in_full}."))?;
        let scheme = url.scheme();
        if matches!(scheme, "http" | "https")
            || self.extra_schemes.iter().any(|allowed| allowed == scheme)
        {
            return Ok(url);
        }
        Err(format!(
            "{address:?} is not an http or https address. {in_full}, or add {scheme:?} to extra_schemes in settings.json."
        ))
    }
}

/// A site may be written as an address.
fn by_site<T>(written: BTreeMap<String, T>) -> Result<BTreeMap<String, T>, String> {
    let named = |(site, value): (String, T)| {
        Ok((
            crate::catalogue::site_named(&site).map_err(|error| error.message)?,
            value,
        ))
    };
    written.into_iter().map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_out_keeps_its_default() {
        assert_eq!(Settings::parse("\u{feff} \n"), Ok(Settings::default()));
        assert_eq!(
            Settings::parse(r#"{"headless": false}"#),
            Ok(Settings {
                headless: false,
                ..Settings::default()
            })
        );
    }

    #[test]
    fn a_mistake_is_named() {
        let error = |text| Settings::parse(text).unwrap_err();
        assert!(error(r#"{"headles": true}"#).contains("`headless`"));
        assert!(error("{\n\"headless\": 1}").contains("line 2"));
        assert!(error(r#"{"step_timeout_s": 0}"#).contains("from 1 to 3600"));
    }

    #[test]
    fn other_schemes_have_to_be_allowed() {
        assert!(
            Settings::default()
                .check_url("file:///page.html")
                .unwrap_err()
                .contains("extra_schemes")
        );
        let settings = Settings::parse(r#"{"extra_schemes": ["File://"]}"#).unwrap();
        assert!(settings.check_url("file:///page.html").is_ok());
        assert!(settings.check_url("javascript:1").is_err());
    }
}
