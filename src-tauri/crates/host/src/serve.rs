//! The engine's process, from taking the home's lock to letting it go.

use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};
use waymark_api::{ApiError, Client, Home, Listener, Presence, Result, VERSION};
use waymark_engine::Shared;

use crate::host::Host;
use crate::log;
use crate::upkeep::{back_up, keep_pruning};

/// The browser does the heavy work, and every thread costs memory.
const WORKERS: usize = 2;
/// How soon an engine that never ends notices that it now should.
const SETTINGS_POLL: Duration = Duration::from_secs(600);
const LOCK_POLL: Duration = Duration::from_millis(5);
const LOCK_PATIENCE: Duration = Duration::from_secs(25);
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(15);
/// For the replies of the runs that the shutdown ended to reach their clients.
const LAST_REPLIES: Duration = Duration::from_millis(10);

/// Is the engine of this home until it is stopped or has been idle. It blocks, so call it outside any runtime.
///
/// A client that starts an engine reads why it failed from its standard error, so print the error there.
pub fn serve(home: Home) -> Result<()> {
    // A proof is a run within a run, which in a debug build outgrows the usual 2 MB. Only what is used is resident.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .thread_stack_size(8 << 20)
        .worker_threads(WORKERS)
        .enable_all()
        .build();
    let runtime = runtime
        .map_err(|error| ApiError::internal(format!("The system gives no threads: {error}.")))?;
    let lock = runtime.block_on(take_lock(&home))?;
    let served = runtime.block_on(run(home));
    runtime.shutdown_timeout(Duration::from_secs(2));
    // Last of all, because `waymark stop` and the next engine wait for it.
    drop(lock);
    served
}

/// The holder may be an engine that is about to listen, or one that is about to end.
async fn take_lock(home: &Home) -> Result<File> {
    let (began, root) = (Instant::now(), home.root().display());
    while began.elapsed() < LOCK_PATIENCE {
        if let Some(lock) = home.try_lock()? {
            return Ok(lock);
        }
        if let Ok(other) = Client::connect(home).await {
            let pid = other.engine_pid();
            return Err(ApiError::conflict(format!(
                "{root} already has an engine, process {pid}. `waymark stop` ends it."
            )));
        }
        sleep(LOCK_POLL).await;
    }
    let log = home.log();
    Err(ApiError::conflict(format!(
        "The engine of {root} does not answer. End the process that {} names.",
        log.display()
    )))
}

async fn run(home: Home) -> Result<()> {
    log::start(&home)?;
    tracing::info!(
        version = VERSION,
        pid = std::process::id(),
        "the engine starts"
    );
    let signal =
        waymark_api::stop_signal().map_err(|error| ApiError::internal(error.to_string()))?;
    let shared = Arc::new(Shared::open(home).inspect_err(|error| tracing::error!("{error}"))?);
    let listener = Listener::bind(&shared.home)?;
    let presence = listener.presence();
    let host = Arc::new(Host::new(shared.clone()));
    host.endpoint.resume().await?;
    tokio::spawn(keep_pruning(shared.clone()));
    let clock = tokio::spawn(host.keep_time());

    let reason = tokio::select! {
        () = waymark_api::serve(listener, host.clone(), shared.events.clone()) => "its socket closed",
        () = host.engine.asked_to_stop() => "a client asked",
        () = signal => "a signal came",
        () = idle(&host, &presence, &shared) => "it was idle",
    };
    tracing::info!(reason, "the engine ends");
    if timeout(SHUTDOWN_PATIENCE, host.shutdown()).await.is_err() {
        tracing::warn!("the browsers did not end in time");
    }
    clock.abort();
    sleep(LAST_REPLIES).await;
    Ok(())
}

async fn idle(host: &Host, presence: &Presence, shared: &Arc<Shared>) {
    loop {
        let Some(time) = shared.settings().idle_time() else {
            sleep(SETTINGS_POLL).await;
            continue;
        };
        presence.no_clients_for(time).await;
        if shared.settings().idle_time().is_some() && host.may_end().await {
            back_up(shared).await;
            // A client may have come meanwhile.
            if timeout(
                Duration::from_secs(1),
                presence.no_clients_for(Duration::ZERO),
            )
            .await
            .is_ok()
                && host.may_end().await
            {
                return;
            }
        }
    }
}
