//! The secrets that one job has met. They go into fields of their own site, and are kept out of all else.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use serde_json::Value;
use waymark_api::{Event, Inputs};
use waymark_route::syntax::quote;
use waymark_route::template::{Slot, expand, slots};

use waymark_route::{Cause, Step, Trouble, site_of};

use super::environment::{Environment, variable_part};
use crate::codes::check_seed;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use crate::shared::Shared;

const MASK: &str = "•••";
/// Masking anything shorter would garble every page, and show the secret by where the gaps are.
const SHORTEST_MASKED: usize = 4;
const LONGEST_CUT: usize = 300;

#[derive(Clone)]
struct Secret {
    site: String,
    /// Empty for an input that was typed into a password field.
    name: String,
    value: String,
}

pub struct Vault {
    shared: Arc<Shared>,
    environment: Environment,
    opened: Vec<String>,
    /// The sites and names of the secrets that commands have printed.
    fetched: Vec<(String, String)>,
    /// The sites and names of the secrets that it has stored itself.
    pub kept: Vec<(String, String)>,
    secrets: Vec<Secret>,
}

impl Vault {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            environment: Environment::default(),
            opened: Vec::new(),
            fetched: Vec::new(),
            kept: Vec::new(),
            secrets: Vec::new(),
        }
    }

    /// Tells it the profile and the variables of its call, before any site is opened.
    pub fn set_environment(&mut self, environment: &Environment) {
        environment.values().for_each(|value| self.guard(value));
        self.environment = environment.clone();
    }

    /// Masks what another has met too.
    pub fn take_in(&mut self, other: &Self) {
        let known = self.values();
        other
            .values()
            .iter()
            .filter(|value| !known.contains(value))
            .for_each(|value| self.guard(value));
    }

    pub async fn open(&mut self, site: &str) -> Outcome<()> {
        if !self.opened.iter().any(|known| known == site) {
            let (owned, profile) = (site.to_owned(), self.environment.profile().to_owned());
            let stored = self
                .shared
                .slowly(move |store| store.secrets_for(&owned, &profile))
                .await?;
            self.secrets.extend(
                self.environment
                    .secrets(site)
                    .into_iter()
                    .chain(stored)
                    .map(|(name, value)| Secret {
                        site: site.into(),
                        name,
                        value,
                    }),
            );
            self.opened.push(site.into());
        }
        Ok(())
    }

    /// Reads its sites' secrets anew, as a person may have stored one. The old values stay masked.
    pub async fn reopen(&mut self) -> Outcome<()> {
        for secret in &mut self.secrets {
            (secret.site, secret.name) = Default::default();
        }
        self.fetched.clear();
        for site in std::mem::take(&mut self.opened) {
            self.open(&site).await?;
        }
        Ok(())
    }

    /// Opens the site that a job starts on. One that has secrets and is reached over https keeps them for https.
    pub async fn open_start(&mut self, address: &str) -> Outcome<()> {
        let (site, store) = (site_of(address).unwrap_or_default(), self.shared.clone());
        self.open(&site).await?;
        let has_secrets = self.secrets.iter().any(|secret| secret.site == site);
        if has_secrets && address.starts_with("https:") && store.store.uses_https(&site)?.is_none()
        {
            store.store.set_uses_https(&site, true)?;
        }
        Ok(())
    }

    /// A site is its host and port, so its name does not tell it from its twin without encryption.
    fn check_scheme(&self, address: &str, site: &str, name: &str) -> Outcome<()> {
        let uses_https = self.shared.store.uses_https(site)?;
        if address.starts_with("https:") {
            if uses_https != Some(true) {
                self.shared.store.set_uses_https(site, true)?;
            }
            return Ok(());
        }
        // Where nothing is known, an agent could be leading the way to the twin. One port has no twin.
        let has_twin = self.environment.is_an_agents
            && !site.contains(':')
            && !["localhost", "127.0.0.1"].contains(&site);
        if uses_https.unwrap_or(has_twin) && address.starts_with("http:") {
            return Err(Failure::new(
                Trouble::Setup,
                Cause::NotEncrypted {
                    site: site.into(),
                    name: name.into(),
                },
            ));
        }
        Ok(())
    }

    fn find(&self, site: &str, name: &str) -> Option<&Secret> {
        self.secrets
            .iter()
            .find(|secret| secret.site == site && same_name(&secret.name, name))
    }

    pub async fn secret(&mut self, site: &str, name: &str) -> Outcome<Option<String>> {
        self.fetch(site, name).await?;
        Ok(self.find(site, name).map(|secret| secret.value.clone()))
    }

    /// Opens the site, and runs this secret's command if it has one. That is done once for each job, and only when it is needed.
    async fn fetch(&mut self, site: &str, name: &str) -> Outcome<()> {
        self.open(site).await?;
        let commands = self.shared.store.secret_commands(site)?;
        let line_of = |name: &str| {
            commands
                .iter()
                .find(|(own, _)| same_name(own, name))
                .map(|(_, line)| line)
        };
        let is_settled = self.fetched.contains(&(site.into(), name.into()))
            || self
                .environment
                .secrets(site)
                .iter()
                .any(|(own, _)| same_name(own, name));
        let own = line_of(&format!("{name}@{}", self.environment.profile()));
        let Some(line) = own
            .or(line_of(name).filter(|_| self.find(site, name).is_none()))
            .filter(|_| !is_settled)
        else {
            return Ok(());
        };
        // Some password managers print their notes on further lines.
        let first_line = |printed: String| {
            printed
                .lines()
                .next()
                .filter(|line| !line.is_empty())
                .map(String::from)
                .ok_or("printed nothing".to_owned())
        };
        let value = crate::shell::run(line, None, "").await.and_then(first_line);
        let value = value.map_err(|problem| {
            Failure::new(
                Trouble::Setup,
                Cause::SecretCommand {
                    name: name.into(),
                    problem,
                },
            )
        })?;
        self.secrets.insert(
            0,
            Secret {
                site: site.into(),
                name: name.into(),
                value,
            },
        );
        self.fetched.push((site.into(), name.into()));
        Ok(())
    }

    /// The text to type into a field at `address`. Inputs and secrets are put in at once, so an input cannot name a secret.
    pub async fn fill_in(
        &mut self,
        template: &str,
        inputs: &Inputs,
        address: &str,
        progress: &Progress,
    ) -> Outcome<String> {
        let (mut codes, site) = (HashMap::new(), &site_of(address).unwrap_or_default());
        for slot in slots(template) {
            let Some(name) = slot.secret() else { continue };
            self.fetch(site, name).await?;
            let Some(secret) = self.find(site, name) else {
                return Err(Failure::new(
                    Trouble::Setup,
                    Cause::NoSecret {
                        site: site.clone(),
                        name: name.into(),
                    },
                ));
            };
            self.check_scheme(address, site, name)?;
            if matches!(slot, Slot::Totp(_)) && !codes.contains_key(name) {
                let code = self.fresh_code(secret, progress).await?;
                self.guard(&code);
                codes.insert(name, code);
            }
        }
        Ok(expand(template, |slot| match slot {
            Slot::Input(name) => inputs.get(name).cloned(),
            Slot::Secret(name) => self.find(site, name).map(|secret| secret.value.clone()),
            Slot::Totp(name) => codes.get(name).cloned(),
        }))
    }

    async fn fresh_code(&self, seed: &Secret, progress: &Progress) -> Outcome<String> {
        loop {
            match self
                .shared
                .codes
                .take(&seed.value, UNIX_EPOCH.elapsed().unwrap_or_default())
            {
                Some(Ok(code)) => return Ok(code),
                Some(Err(wait)) => {
                    progress.log("waited for a fresh one-time code");
                    tokio::time::sleep(wait.min(waymark_route::timing::LOGGED_WAIT)).await;
                    progress.renew();
                }
                None => {
                    let problem = check_seed(&seed.value).err().unwrap_or_default();
                    return Err(Failure::new(
                        Trouble::Setup,
                        Cause::BadSeed {
                            name: seed.name.clone(),
                            problem,
                        },
                    ));
                }
            }
        }
    }

    /// Stores a typed password, and returns the text that refers to it. Another route's secret is never replaced.
    pub async fn keep(&mut self, address: &str, value: &str) -> Outcome<String> {
        let site: &str = &site_of(address).unwrap_or_default();
        self.open(site).await?;
        // A site's first secret says by which scheme it is reached.
        if !self.secrets.iter().any(|secret| secret.site == site)
            && self.shared.store.uses_https(site)?.is_none()
        {
            self.shared
                .store
                .set_uses_https(site, address.starts_with("https:"))?;
        }
        let known = self
            .secrets
            .iter()
            .find(|secret| secret.site == site && secret.value == value)
            .map(|secret| secret.name.clone());
        let mut names = std::iter::once("password".to_owned())
            .chain((2..).map(|number| format!("password_{number}")));
        let commands = self.shared.store.secret_commands(site)?;
        let is_free = |name: &String| {
            self.find(site, name).is_none() && commands.iter().all(|(own, _)| !same_name(own, name))
        };
        let name = known
            .clone()
            .or_else(|| names.find(is_free))
            .unwrap_or_default();
        if known.is_none() {
            let (site, name, value) = (site.to_owned(), name.clone(), value.to_owned());
            self.kept.push((site.clone(), name.clone()));
            self.secrets.push(Secret {
                site: site.clone(),
                name: name.clone(),
                value: value.clone(),
            });
            self.shared
                .slowly(move |store| store.set_secret(&site, &name, &value))
                .await?;
            self.shared.emit(Event::Sites);
        }
        Ok(format!("{{{{secret:{name}}}}}"))
    }

    /// Deletes the passwords that it has stored and that none of these steps types. They stay masked.
    pub fn discard_unused(&mut self, steps: &[Step]) {
        let is_used = |name: &str| {
            steps
                .iter()
                .flat_map(Step::slots)
                .any(|slot| slot.secret() == Some(name))
        };
        for (site, name) in self.kept.extract_if(.., |(_, name)| !is_used(name)) {
            if let Err(error) = self.shared.store.delete_secret(&site, &name) {
                tracing::error!(%error, "a password that is not needed could not be deleted");
            }
            for secret in self
                .secrets
                .iter_mut()
                .filter(|secret| secret.site == site && secret.name == name)
            {
                (secret.site, secret.name) = Default::default();
            }
            self.shared.emit(Event::Sites);
        }
    }

    /// Masks a value that is not stored.
    pub fn guard(&mut self, value: &str) {
        self.secrets.push(Secret {
            site: String::new(),
            name: String::new(),
            value: value.into(),
        });
    }

    fn maskable(&self) -> impl Iterator<Item = &Secret> {
        let mut secrets: Vec<_> = self
            .secrets
            .iter()
            .filter(|secret| secret.value.chars().count() >= SHORTEST_MASKED)
            .collect();
        // One may be a part of another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
        secrets.into_iter()
    }

    pub fn mask_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.mask(text),
            Value::Number(number) if self.mask(&number.to_string()).contains(MASK) => {
                *value = MASK.into()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_value(item)),
            Value::Object(record) => {
                record.values_mut().for_each(|item| self.mask_value(item));
                *record = std::mem::take(record)
                    .into_iter()
                    .map(|(name, item)| (self.mask(&name), item))
                    .collect();
            }
            _ => {}
        }
    }

    pub fn holds_secret(&self, text: &str) -> bool {
        self.maskable().any(|secret| text.contains(&secret.value))
    }

    pub fn values(&self) -> Vec<String> {
        self.maskable().map(|secret| secret.value.clone()).collect()
    }

    /// For what people and agents read. A page may echo a secret in quotes or in an address.
    pub fn mask(&self, text: &str) -> String {
        self.maskable()
            .fold(text.to_owned(), |text, Secret { value, .. }| {
                let quoted = quote(value);
                let text = mask_encoded(&text.replace(&quoted[1..quoted.len() - 1], MASK), value);
                // A long text may have been cut short in the middle of it.
                let starts = value
                    .char_indices()
                    .skip(SHORTEST_MASKED)
                    .take(if text.contains('…') { LONGEST_CUT } else { 0 });
                starts.fold(text, |text, (end, _)| {
                    text.replace(&format!("{}…", &value[..end]), &format!("{MASK}…"))
                })
            })
    }

    /// For what a route keeps of the page, which `reveal` turns back for comparing.
    pub fn hide(&self, text: &str) -> String {
        let named = self.maskable().filter(|secret| !secret.name.is_empty());
        named.fold(text.to_owned(), |text, secret| {
            let text = match text.contains("{{secret:") {
                true if secret.name.contains(&secret.value) => return text,
                true => text,
                false => text.replace(&secret.value, &format!("{{{{secret:{}}}}}", secret.name)),
            };
            if secret.name.contains(&secret.value) {
                text
            } else {
                mask_encoded(&text, &secret.value)
            }
        })
    }

    /// For what is stored and later only compared. Texts that differ by a stored secret stay apart.
    pub fn disguise(&self, text: &str) -> String {
        self.mask(&self.hide(text))
    }

    pub fn reveal(&self, text: &str) -> String {
        let named = |name| {
            self.secrets
                .iter()
                .find(|secret| same_name(&secret.name, name))
                .map(|secret| secret.value.clone())
        };
        expand(text, |slot| {
            if let Slot::Secret(name) = slot {
                named(name)
            } else {
                None
            }
        })
    }
}

/// Masks the secret also where an address has escaped some of it, in UTF-8 or as an older form does.
fn mask_encoded(text: &str, secret: &str) -> String {
    let text = text.replace(secret, MASK);
    if !text.contains(['%', '+']) {
        return text;
    }
    let spellings = |c: char| {
        let utf8: String = c
            .to_string()
            .bytes()
            .map(|byte| format!("%(?:25)?{byte:02x}"))
            .collect();
        let plus = if c == ' ' { r"|\+" } else { "" };
        format!(
            "(?:{}|(?i:{utf8}|%{:02x}){plus})",
            regex::escape(&c.to_string()),
            u32::from(c)
        )
    };
    let pattern = regex::Regex::new(
        &secret
            .chars()
            .take(LONGEST_CUT)
            .map(spellings)
            .collect::<String>(),
    );
    pattern.map_or(text.clone(), |pattern| {
        pattern.replace_all(&text, MASK).into()
    })
}

/// A variable's name keeps neither case nor dashes.
fn same_name(a: &str, b: &str) -> bool {
    a == b || a.is_ascii() && variable_part(a) == variable_part(b)
}

#[test]
fn a_secret_is_masked_however_an_address_spells_it() {
    for spelled in [
        "süß & sauer",
        "s%C3%BC%C3%9F+%26+sauer",
        "s%fc%df%20%26%20sauer",
        "süß%2520%2526%2520sauer",
    ] {
        let masked = mask_encoded(&format!("/in?pw={spelled}&next=1"), "süß & sauer");
        assert_eq!(masked, format!("/in?pw={MASK}&next=1"));
    }
}
