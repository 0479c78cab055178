//! Prunes the database and backs it up.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;
use waymark_engine::{Shared, today};

/// Late enough to stay out of the way of the call that started the engine.
const FIRST_PRUNING: Duration = Duration::from_secs(45);
const BETWEEN_PRUNINGS: Duration = Duration::from_secs(6 * 60 * 60);

pub async fn back_up(shared: &Arc<Shared>) {
    let (home, day) = (shared.home.clone(), today().to_string());
    if let Err(error) = shared
        .slowly(move |_| waymark_store::back_up(&home, &day))
        .await
    {
        tracing::error!(%error, "could not back the database up");
    }
}

pub async fn keep_pruning(shared: Arc<Shared>) {
    sleep(FIRST_PRUNING).await;
    loop {
        if let Err(error) = shared
            .slowly(|store| store.prune(waymark_store::now()))
            .await
        {
            tracing::warn!(%error, "could not prune");
        }
        back_up(&shared).await;
        sleep(BETWEEN_PRUNINGS).await;
    }
}
