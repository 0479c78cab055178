//! Keeps a job's Ledger: the lines that write in it, and what the engine adds by itself.

use serde::{Deserialize, Serialize};
use waymark_api::{Event, Inputs, JobSummary, Result};
use waymark_route::ledger::{Category, Confidence, Ledger, MOST_ENTRIES};
use waymark_route::syntax::{Note, Query, quote};
use waymark_route::view::{Kind, Outline};
use waymark_route::words::clip;
use waymark_route::{Action, Effect, Step, Trouble};
use waymark_store::JobKey;

use super::draft::Draft;
use super::status::Key;
use crate::driver::Driver;
use crate::failure::{Failure, Outcome};
use crate::shared::Shared;

const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "spinbutton", "listbox"];

/// What is stored of a job that is being learned or repaired.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stored {
    pub ledger: Ledger,
    /// Absent for a repair.
    #[serde(rename = "trail")]
    pub draft: Option<Draft>,
    pub inputs: Inputs,
    pub followed: Inputs,
    pub background: Vec<String>,
    pub last_ref: u32,
}

fn stored_key(key: &Key) -> JobKey {
    JobKey {
        profile: key.profile.clone(),
        site: key.site.clone(),
        task: key.task.clone(),
    }
}

pub fn load(shared: &Shared, key: &Key) -> Option<Stored> {
    serde_json::from_str(&shared.store.load_job(&stored_key(key)).ok()??).ok()
}

/// The job goes on in memory if this fails, so a failure is only logged.
pub fn store(shared: &Shared, key: &Key, ledger: &Ledger, draft: Option<&Draft>, driver: &Driver) {
    if let Err(error) = put(shared, key, &snapshot(ledger, draft, driver)) {
        tracing::error!(%error, "a job could not be stored");
    }
    shared.emit(Event::Jobs);
}

pub fn put(shared: &Shared, key: &Key, stored: &Stored) -> waymark_store::Result<()> {
    let is_in_doubt = stored
        .draft
        .as_ref()
        .is_some_and(|draft| draft.in_doubt.is_some());
    shared.store.save_job(
        &stored_key(key),
        &serde_json::to_string(stored).unwrap_or_default(),
    )?;
    if is_in_doubt {
        shared.store.sync()
    } else {
        Ok(())
    }
}

pub fn snapshot(ledger: &Ledger, draft: Option<&Draft>, driver: &Driver) -> Stored {
    let without_passwords = |inputs: &Inputs| {
        inputs
            .clone()
            .into_iter()
            .filter(|(_, value)| driver.vault.mask(value) == *value)
            .collect()
    };
    Stored {
        ledger: ledger.clone(),
        draft: draft.cloned(),
        inputs: without_passwords(&driver.inputs),
        followed: without_passwords(&driver.followed),
        background: driver.background.clone(),
        last_ref: driver.viewer.refs.last(),
    }
}

pub fn forget(shared: &Shared, key: &Key) {
    if load(shared, key).is_some() && shared.store.delete_job(&stored_key(key)).is_ok() {
        shared.emit(Event::Jobs);
    }
}

pub fn summaries(shared: &Shared) -> Result<Vec<JobSummary>> {
    let summaries = shared.store.list_jobs()?.into_iter().filter_map(|job| {
        let Stored { ledger, .. } = serde_json::from_str(&job.json).ok()?;
        Some(JobSummary {
            ledger: ledger.print(),
            task: ledger.goal,
            site: job.key.site,
            profile: job.key.profile,
            updated_at: job.updated_at,
        })
    });
    Ok(summaries.collect())
}

/// Tells the Ledger which page the job is on.
pub fn arrive(ledger: &mut Ledger, driver: &Driver) {
    let Ok(address) = url::Url::parse(&driver.window.address()) else {
        return;
    };
    // Many apps keep their page behind the #.
    let inner = address
        .fragment()
        .filter(|fragment| fragment.starts_with('/'))
        .map(|fragment| format!("#{fragment}"));
    ledger.arrive(&driver.vault.mask(&clip(
        &(address.path().to_owned() + &inner.unwrap_or_default()),
        200,
    )));
}

/// What the Ledger knows that matters on this page.
pub fn recall(ledger: &mut Ledger, driver: &Driver, outline: &Outline) -> String {
    arrive(ledger, driver);
    let controls: Vec<_> = outline
        .root
        .walk()
        .filter(|node| node.kind == Kind::Control)
        .collect();
    let fields: Vec<_> = controls
        .iter()
        .filter(|node| FIELDS.contains(&node.role.as_str()))
        .take(100)
        .map(|node| node.name.as_str())
        .collect();
    ledger.recall(
        &controls
            .iter()
            .map(|node| node.name.as_str())
            .collect::<Vec<_>>(),
        &fields,
    )
}

/// The name of the one control that a query means right now.
pub async fn control_named(driver: &Driver, query: &Query) -> Outcome<Option<String>> {
    let [id] = driver.matches(query).await?[..] else {
        return Ok(None);
    };
    Ok(Some(
        driver.vault.mask(
            driver
                .window
                .describe(&driver.window.element(id)?, false)
                .await?
                .fingerprint
                .words(),
        ),
    ))
}

/// Does a line that writes in the Ledger.
pub async fn write(
    shared: &Shared,
    site: &str,
    ledger: &mut Ledger,
    driver: &Driver,
    note: &Note,
) -> Outcome<()> {
    let tidy = |text: &str| {
        driver
            .vault
            .mask(&text.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    arrive(ledger, driver);
    match note {
        Note::Plan(steps) => ledger.plan = steps.iter().map(|step| tidy(step)).collect(),
        Note::Now(subgoal) => ledger.subgoal = tidy(subgoal),
        Note::Checkpoint(name) => ledger.set_checkpoint(name),
        Note::Entry { .. } if ledger.is_full() => {
            return Err(Failure::misuse(format!(
                "a ledger takes {MOST_ENTRIES} entries. Split the job"
            )));
        }
        Note::Entry {
            category,
            confidence,
            about,
            text,
        } => {
            let control = match about {
                Some(query) => Some(control_named(driver, query).await?.ok_or_else(|| {
                    Failure::misuse(format!(
                        "{query} is not one element of this page. Use a ref"
                    ))
                })?),
                None => None,
            };
            ledger
                .add(*category, *confidence, &tidy(text), control.as_deref())
                .is_dead_end = *category == Category::Warning && control.is_some();
            if *category == Category::Site && shared.store.add_site_fact(site, &tidy(text))? {
                shared.emit(Event::Sites);
            }
        }
    }
    Ok(())
}

pub fn passed(ledger: &mut Ledger, driver: &Driver, step: &Step, value: Option<&str>) {
    let telling = |effect: &&Effect| {
        matches!(
            effect,
            Effect::Message { .. }
                | Effect::Address { .. }
                | Effect::Tab { .. }
                | Effect::Download { .. }
        )
    };
    let effect = step
        .check
        .iter()
        .rfind(telling)
        .map_or("ok".into(), Effect::to_string);
    ledger.add_outcome(&driver.vault.mask(&format!(
        "{} {}: {effect}",
        ledger.step,
        clip(&step.intent, 60)
    )));
    if let Some(value) = value.filter(|_| !ledger.is_full()) {
        let name = if let Action::Read { name, .. } | Action::ReadDownload { name } = &step.action {
            name.replace('_', " ")
        } else {
            "download".into()
        };
        ledger.add(
            Category::Value,
            Confidence::Seen,
            &format!("{name} is {}", quote(&clip(&driver.vault.mask(value), 200))),
            None,
        );
    }
    arrive(ledger, driver);
}

/// `tried` is the line as it can be shown, which is without any text that it would have typed.
pub fn failed(ledger: &mut Ledger, driver: &Driver, tried: &str, failure: &Failure) {
    let warning = driver.vault.mask(&format!(
        "{} failed: {}",
        clip(tried, 70),
        clip(&failure.sentence(), 150)
    ));
    ledger.add_outcome(&warning);
    if failure.trouble != Trouble::Usage
        && failure.trouble != Trouble::Cancelled
        && !ledger.is_full()
    {
        ledger.add(Category::Warning, Confidence::Seen, &warning, None);
    }
}
