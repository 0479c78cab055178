//! One attempt at one test.

use std::sync::Arc;

use tokio::sync::broadcast;
use waymark_api::{Call, Home, Origin, Purpose, Reply, Result, Status};
use waymark_browser::Context;
use waymark_route::Route;
use waymark_store::{SavedRoute, Store};

use super::evidence::Witness;
use super::{Attempt, Bench, Redactor, Test, browser_error, scratch_error};
use crate::Shared;
use crate::driver::Vault;
use crate::jobs::Jobs;

/// No step's event may be lost while the witness asks the browser for something.
const EVENT_BACKLOG: usize = 4096;

impl Bench {
    /// An error is Waymark's or the browser's. A test that fails is an attempt with a `cause`.
    pub async fn attempt(&self, test: &Test<'_>) -> Result<Attempt> {
        let folder = tempfile::tempdir_in(&self.scratch).map_err(scratch_error)?;
        let home = Home::at(&folder)?;
        let store = Store::open_borrowing(&home, &self.home)?;
        let saved = test.files.iter().map(|file| store.save_imported(file)).collect::<Result<Vec<_>, _>>()?;
        let logins = self.logins.lock().clone();
        let context = Arc::new(self.host().await?.context(&logins, test.traces).await.map_err(browser_error)?);
        let shared = Arc::new(Shared {
            events: broadcast::Sender::new(EVENT_BACKLOG),
            codes: self.shared.codes.clone(),
            context: Some(context.clone()),
            traces: test.traces,
            ..Shared::with(home, self.shared.settings.clone(), store)
        });
        let attempt = self.watch(&shared, &context, &saved, test, Witness::new(logins.values())).await;
        context.close().await;
        attempt
    }

    async fn watch(
        &self,
        shared: &Arc<Shared>,
        context: &Context,
        saved: &[SavedRoute],
        test: &Test<'_>,
        mut witness: Witness,
    ) -> Result<Attempt> {
        let (jobs, known_sites) = (Jobs::new(shared.clone()), shared.store.list_sites()?);
        let reply = self.run(&jobs, context, saved, test, &mut witness).await;
        let (mut vault, mut page) = (Vault::new(shared.clone()), None);
        for job in jobs.desk.jobs() {
            let mut turn = job.take_turn().await;
            let Some(driver) = turn.driver() else { continue };
            let logins = context.logins(&driver.window).await;
            witness.keys.extend(logins.values());
            if reply.status != Status::Done {
                page = Witness::page_view(driver).await;
            } else if test.signs_in {
                *self.logins.lock() = logins;
            }
            witness.window = Some(driver.window.clone());
            std::mem::swap(&mut vault, &mut driver.vault);
        }
        let mut proposed =
            saved.iter().map(|saved| with_repairs(&shared.store, saved.id)).collect::<Result<Vec<_>>>()?;
        let passwords = self.name_passwords(&shared.store, &known_sites, &mut proposed)?;
        let redactor = Redactor::new(vault, &witness.keys);
        let (trace, images) = witness.trace(&shared.store, test, &proposed, &reply, page, &redactor);
        // A download's folder ends with the suite.
        let mut values = reply.values;
        let downloads = reply.run.map(|run| shared.store.run(run)).transpose()?.map(|run| run.downloads);
        values.retain(|name, _| !downloads.iter().flatten().any(|download| download == name));
        let healed = !shared.store.list_repairs(&Default::default())?.is_empty();
        Ok(Attempt { trace, images, values: redactor.values(values), proposed, healed, passwords, redactor })
    }

    async fn run(
        &self,
        jobs: &Jobs,
        context: &Context,
        saved: &[SavedRoute],
        test: &Test<'_>,
        witness: &mut Witness,
    ) -> Reply {
        let mut events = jobs.desk.shared.events.subscribe();
        let mut call = std::pin::pin!(jobs.call(Call {
            task: saved.first().map(|own| own.name.clone()).unwrap_or_default(),
            inputs: test.inputs.clone(),
            folder: Some(test.folder.display().to_string()),
            origin: Origin::Cli,
            purpose: Purpose::Replay,
            ..Call::default()
        }));
        loop {
            tokio::select! {
                biased;
                Ok(event) = events.recv() => {
                    let window = jobs.desk.jobs().iter().find_map(|job| job.face.lock().window.clone());
                    // A cookie that a later step deletes may be in the console by then.
                    if let (true, Some(window)) = (witness.hear(event) && test.traces, window) {
                        witness.keys.extend(context.logins(&window).await.values());
                    }
                }
                reply = &mut call => return reply,
                () = self.stopping.cancelled() => {
                    jobs.desk.jobs().iter().for_each(|job| job.cancel());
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
