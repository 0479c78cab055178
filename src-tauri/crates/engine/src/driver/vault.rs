//! The secrets that one job has met. They go into fields of their own site, and are kept out of all else.

use std::sync::Arc;

use waymark_api::{Event, Inputs};
use waymark_route::syntax::quote;
use waymark_route::template::{Slot, expand, slots};

use super::{Failure, Outcome, Trouble};
use crate::Shared;

const MASK: &str = "•••";
/// Masking anything shorter would garble every page, and show the secret by where the gaps are.
const SHORTEST_MASKED: usize = 4;

struct Secret {
    site: String,
    /// Empty for an input that was typed into a password field.
    name: String,
    value: String,
}

pub struct Vault {
    shared: Arc<Shared>,
    opened: Vec<String>,
    secrets: Vec<Secret>,
}

impl Vault {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, opened: Vec::new(), secrets: Vec::new() }
    }

    pub async fn open(&mut self, site: &str) -> Outcome<()> {
        if !self.opened.iter().any(|known| known == site) {
            let owned = site.to_owned();
            let stored = self.shared.slowly(move |store| store.secrets(&owned)).await?;
            self.secrets.extend(stored.into_iter().map(|(name, value)| Secret { site: site.into(), name, value }));
            self.opened.push(site.into());
        }
        Ok(())
    }

    fn find(&self, site: &str, name: &str) -> Option<&Secret> {
        self.secrets.iter().find(|secret| secret.site == site && secret.name == name)
    }

    /// The text to type into a field of `site`. Inputs and secrets are put in at once, so an input cannot name a secret.
    pub async fn fill_in(&mut self, template: &str, inputs: &Inputs, site: &str) -> Outcome<String> {
        for slot in slots(template) {
            let Slot::Secret(name) = slot else { continue };
            self.open(site).await?;
            if self.find(site, name).is_none() {
                let cause = format!(
                    "the field is on {site}, which has no secret {name}. If it should, a person runs: waymark secret set {name} --site {site}"
                );
                return Err(Failure::new(Trouble::Person, cause));
            }
        }
        Ok(expand(template, |slot| match slot {
            Slot::Input(name) => inputs.get(name).cloned(),
            Slot::Secret(name) => self.find(site, name).map(|secret| secret.value.clone()),
        }))
    }

    /// Stores a typed password, and returns the text that refers to it. Another route's secret is never replaced.
    pub async fn keep(&mut self, site: &str, value: &str) -> Outcome<String> {
        self.open(site).await?;
        let known = self
            .secrets
            .iter()
            .find(|secret| secret.site == site && secret.value == value)
            .map(|secret| secret.name.clone());
        let mut names = std::iter::once("password".to_owned()).chain((2..).map(|number| format!("password_{number}")));
        let name = known.clone().or_else(|| names.find(|name| self.find(site, name).is_none())).unwrap_or_default();
        if known.is_none() {
            let (site, name, value) = (site.to_owned(), name.clone(), value.to_owned());
            self.secrets.push(Secret { site: site.clone(), name: name.clone(), value: value.clone() });
            self.shared.slowly(move |store| store.set_secret(&site, &name, &value)).await?;
            self.shared.emit(Event::Sites);
        }
        Ok(format!("{{{{secret:{name}}}}}"))
    }

    /// Masks a value that is not stored.
    pub fn guard(&mut self, value: &str) {
        self.secrets.push(Secret { site: String::new(), name: String::new(), value: value.into() });
    }

    fn maskable(&self) -> impl Iterator<Item = &Secret> {
        self.secrets.iter().filter(|secret| secret.value.chars().count() >= SHORTEST_MASKED)
    }

    pub fn values(&self) -> Vec<String> {
        self.maskable().map(|secret| secret.value.clone()).collect()
    }

    /// For what people and agents read. A page may echo a secret in quotes or in an address.
    pub fn mask(&self, text: &str) -> String {
        self.maskable().fold(text.to_owned(), |text, Secret { value, .. }| {
            let (quoted, in_address) =
                (quote(value), url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>());
            let forms = [value.as_str(), &quoted[1..quoted.len() - 1], &in_address, &in_address.replace('+', "%20")];
            forms.iter().fold(text, |text, form| text.replace(form, MASK))
        })
    }

    /// For what a route keeps of the page, which `reveal` turns back for comparing.
    pub fn hide(&self, text: &str) -> String {
        let named = self.maskable().filter(|secret| !secret.name.is_empty());
        named.fold(text.to_owned(), |text, secret| match text.contains("{{secret:") {
            true => text.replace(&secret.value, if secret.name.contains(&secret.value) { &secret.value } else { MASK }),
            false => text.replace(&secret.value, &format!("{{{{secret:{}}}}}", secret.name)),
        })
    }

    pub fn reveal(&self, text: &str) -> String {
        let named = |name| self.secrets.iter().find(|secret| secret.name == name).map(|secret| secret.value.clone());
        expand(text, |slot| if let Slot::Secret(name) = slot { named(name) } else { None })
    }
}
