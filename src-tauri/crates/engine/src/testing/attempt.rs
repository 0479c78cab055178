//! One attempt at one test.

use std::sync::Arc;

use tokio::sync::broadcast;
use waymark_api::{ApiError, Call, Home, Origin, Reply, Result, Status};
use waymark_browser::{Context, Logins};
use waymark_route::Route;
use waymark_store::{SavedRoute, Store};

use super::browser::{Attempt, Test, TestBrowser, browser_error, scratch_error};
use super::redact::Redactor;
use super::trace::TraceWriter;
use crate::Shared;
use crate::jobs::Jobs;
use crate::secrets::Vault;

/// No step's event may be lost, and a block that is skipped sends all of its own at once.
const EVENT_BACKLOG: usize = 4096;

impl TestBrowser {
    /// An error is Waymark's or the browser's. A test that fails is an attempt with a `cause`.
    pub async fn attempt(&self, test: &Test<'_>) -> Result<Attempt> {
        let folder = tempfile::tempdir_in(&self.scratch).map_err(scratch_error)?;
        let home = Home::at(&folder)?;
        let store = Store::open_borrowing(&home, &self.home)?;
        let saved = test
            .files
            .iter()
            .map(|file| store.save_imported(file))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some(twice) = saved.iter().find(|saved| saved.version > 1) {
            return Err(ApiError::conflict(format!(
                "two of its files have the task {:?}. Reword one",
                twice.task
            )));
        }
        let logins = self.logins.lock().clone();
        let context = Arc::new(
            self.host()
                .await?
                .context(&logins, test.traces)
                .await
                .map_err(browser_error)?,
        );
        let shared = Arc::new(Shared {
            events: broadcast::Sender::new(EVENT_BACKLOG),
            codes: self.shared.codes.clone(),
            context: Some(context.clone()),
            traces: test.traces,
            ..Shared::with(home, crate::Settings::clone(&self.shared.settings()), store)
        });
        let attempt = self.watch(&shared, &context, &saved, test, &logins).await;
        context.close().await;
        attempt
    }

    async fn watch(
        &self,
        shared: &Arc<Shared>,
        context: &Context,
        saved: &[SavedRoute],
        test: &Test<'_>,
        first_logins: &Logins,
    ) -> Result<Attempt> {
        let (jobs, known_sites) = (Jobs::new(shared.clone()), shared.store.list_sites()?);
        let mut writer = TraceWriter::new();
        let (reply, cause) = self.run(&jobs, saved, test, &mut writer).await;
        let (mut vault, mut page) = (Vault::new(shared.clone()), None);
        for job in jobs.all() {
            let mut turn = job.take_turn().await;
            let Some(driver) = turn.driver() else {
                continue;
            };
            let logins = context.logins(&driver.window).await;
            driver.vault.guard_keys(&logins);
            if reply.status != Status::Done {
                page = TraceWriter::page_view(driver).await;
            } else if test.signs_in {
                *self.logins.lock() = logins;
            }
            writer.window = Some(driver.window.clone());
            std::mem::swap(&mut vault, &mut driver.vault);
        }
        let mut proposed = saved
            .iter()
            .map(|saved| with_repairs(&shared.store, saved.id))
            .collect::<Result<Vec<_>>>()?;
        let passwords = self.name_passwords(&shared.store, &known_sites, &mut proposed)?;
        vault.guard_keys(first_logins);
        let redactor = Redactor { vault };
        let (trace, images) = writer.trace(&shared.store, test, &proposed, cause, page, &redactor);
        // A download's folder ends with the suite.
        let mut values = reply.values;
        let downloads = reply
            .run
            .map(|run| shared.store.run(run))
            .transpose()?
            .map(|run| run.downloads);
        values.retain(|name, _| !downloads.iter().flatten().any(|download| download == name));
        let healed = !shared.store.list_repairs(&Default::default())?.is_empty();
        Ok(Attempt {
            trace,
            images,
            values: redactor.values(values),
            proposed,
            healed,
            passwords,
            redactor,
        })
    }

    async fn run(
        &self,
        jobs: &Jobs,
        saved: &[SavedRoute],
        test: &Test<'_>,
        writer: &mut TraceWriter,
    ) -> (Reply, Option<String>) {
        let mut events = jobs.shared.events.subscribe();
        let mut call = std::pin::pin!(
            jobs.run_alone(Call {
                task: saved
                    .first()
                    .map(|own| own.name.clone())
                    .unwrap_or_default(),
                inputs: test.inputs.clone(),
                folder: Some(test.folder.display().to_string()),
                origin: Origin::Cli,

                ..Call::default()
            })
        );
        loop {
            tokio::select! {
                biased;
                Ok(event) = events.recv() => writer.hear(event),
                reply = &mut call => return reply,
                () = self.stopping.cancelled() => {
                    jobs.all().iter().for_each(|job| job.cancel());
                    return call.await;
                }
            }
        }
    }
}

fn with_repairs(store: &Store, id: i64) -> Result<Route> {
    let mut route = store.route(id)?.route;
    for repair in store.pending_repairs(id)? {
        repair.change.apply(&mut route);
    }
    Ok(route)
}
