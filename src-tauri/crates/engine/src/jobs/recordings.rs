//! The job of a recording: opened, kept on disk for a later engine, and saved as a route.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark_api::{ApiError, Call, Inputs, Origin, Result, StartRecording};
use waymark_route::ProposedInput;
use waymark_store::{JobKey, SavedRoute};

use super::job::{Job, Turn};
use super::learning::Learning;
use super::ledger::{self, Stored};
use super::registry::Jobs;
use super::request::Request;
use crate::failure::{Failure, Outcome};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredRecording {
    job: Stored,
    faults: HashMap<u32, String>,
    /// The sites and names of the passwords that it has stored.
    passwords: Vec<(String, String)>,
}

pub struct OpenedRecording {
    pub job: Arc<Job>,
    pub turn: Turn,
    pub learning: Learning,
    /// By step id: why the site turned the step down.
    pub faults: HashMap<u32, String>,
    /// Why a recording that was taken up is not on the page where it ended.
    pub caveat: Option<String>,
}

fn key_of(job: &Job, task: &str) -> JobKey {
    JobKey {
        profile: job.key.profile.clone(),
        site: job.key.site.clone(),
        task: task.into(),
    }
}

impl Jobs {
    pub fn read_recording(
        &self,
        StartRecording { task, url, profile }: StartRecording,
    ) -> Result<Request> {
        if task.trim().is_empty() || url.trim().is_empty() {
            return Err(ApiError::invalid(
                "A recording needs a task and a start address. Give both.",
            ));
        }
        let call = Call {
            task,
            url: Some(url),
            profile,
            origin: Origin::Studio,
            ..Call::default()
        };
        self.read(call).map_err(ApiError::invalid)
    }

    pub async fn open_recording(&self, request: Request) -> Result<OpenedRecording> {
        let job = self.persons_job(&request.key.profile, &request.key.site, &request.task);
        let stored = self
            .shared
            .store
            .load_recording(&key_of(&job, &request.task))?;
        let stored = stored.and_then(|json| serde_json::from_str::<StoredRecording>(&json).ok());
        // One that was cut off is opened in any case, or it could never be discarded.
        if let Some(saved) = request.saved.as_ref().filter(|_| stored.is_none()) {
            return Err(ApiError::conflict(already_saved(&saved.name)));
        }
        let turn = job.take_turn().await;
        let opened = async {
            let Some(stored) = stored else {
                let url = request.start_url().unwrap_or_default();
                return Ok((
                    Learning::open(&job.context, &request, url).await?,
                    HashMap::new(),
                    None,
                ));
            };
            let mut learning = Learning::restore(&job.context, &request, stored.job).await?;
            learning.driver.vault.kept = stored.passwords;
            let lost = learning.find_way_back().await.err();
            Outcome::Ok((
                learning,
                stored.faults,
                lost.map(|failure| failure.for_a_person()),
            ))
        };
        match opened.await {
            Ok((learning, faults, caveat)) => Ok(OpenedRecording {
                job,
                turn,
                learning,
                faults,
                caveat,
            }),
            Err(failure) => {
                turn.clear();
                Err(failure.into_studios_error())
            }
        }
    }
}

impl Learning {
    /// Keeps all of its steps but `unfinished`. The recording goes on in memory if this fails.
    pub fn remember_recording(
        &self,
        job: &Job,
        faults: &HashMap<u32, String>,
        unfinished: Option<u32>,
    ) {
        let (mut draft, vault) = (self.draft.clone(), &self.driver.vault);
        draft.steps.retain(|step| Some(step.id) != unfinished);
        let (store, key) = (&job.shared.store, key_of(job, &self.task));
        let stored = StoredRecording {
            job: ledger::snapshot(&self.ledger, Some(&draft), &self.driver),
            faults: faults
                .iter()
                .map(|(id, fault)| (*id, vault.mask(fault)))
                .collect(),
            passwords: vault.kept.clone(),
        };
        let json = serde_json::to_string(&stored).unwrap_or_default();
        let outcome = match draft.steps.len() as u32 {
            0 if stored.passwords.is_empty() => store.delete_recording(&key),
            steps => store.save_recording(&key, &draft.url, steps, &json),
        };
        if let Err(error) = outcome {
            tracing::error!(%error, "a recording could not be stored");
        }
    }

    /// Also deletes the passwords that it has stored and that none of its steps types.
    pub fn forget_recording(&mut self, job: &Job) -> Outcome<()> {
        self.driver.vault.discard_unused(&self.draft.steps);
        Ok(job
            .shared
            .store
            .delete_recording(&key_of(job, &self.task))?)
    }

    /// Returns the route, and the values that its inputs had.
    pub async fn save_recording(
        &mut self,
        job: &Job,
        inputs: &[ProposedInput],
    ) -> Outcome<(SavedRoute, Inputs)> {
        let store = &job.shared.store;
        if let Some(saved) = store
            .route_for(&job.key.site, &self.task)?
            .filter(|saved| !saved.retired)
        {
            return Err(Failure::misuse(already_saved(&saved.name)));
        }
        let (recorded, mut route) = (self.draft.clone(), self.draft.route());
        let values = route.take_inputs(inputs).map_err(Failure::misuse)?;
        (self.draft.steps, self.draft.declared) = (route.steps, route.declared);
        let saved = self
            .store(Origin::Studio)
            .await
            .inspect_err(|_| self.draft = recorded)?;
        store.set_profile(saved.id, &job.key.profile)?;
        self.forget_recording(job)?;
        Ok((saved, values))
    }
}

fn already_saved(name: &str) -> String {
    format!(
        "This site has a route for that task already: {name}. Word the task differently, or delete that route."
    )
}
