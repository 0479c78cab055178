//! Sleeps until a delivery is due, and makes it.

use std::sync::Arc;

use waymark_api::{Event, Receiver, Result};
use waymark_store::now;

use super::retries::{self, Hindrance};
use super::{files, send};
use crate::alarm;
use crate::shared::Shared;

pub async fn keep_delivering(shared: Arc<Shared>) {
    loop {
        let next_at = deliver_due(&shared).await;
        alarm::sleep_until(next_at, "deliveries", &shared.outbox.has_news).await;
    }
}

/// Returns when the next one is due.
async fn deliver_due(shared: &Shared) -> Result<Option<i64>> {
    let mut due = shared.store.waiting_deliveries()?;
    due.retain(|delivery| delivery.next_at <= Some(now()));
    let mut served = Vec::new();
    for delivery in due {
        let outcome = match (&delivery.to, shared.store.payload(delivery.id)?) {
            (Receiver::Webhook { url }, Some(payload)) => {
                send::post(url, delivery.id, payload).await
            }
            (Receiver::Command { line, folder }, Some(payload)) => {
                send::pipe(line, folder.as_deref(), &payload).await
            }
            (Receiver::File { path }, _) if !served.contains(path) => {
                files::add_waiting_rows(shared, path).await?;
                served.push(path.clone());
                continue;
            }
            _ => continue,
        };
        shared.store.note_attempt(
            &[delivery.id],
            &retries::after(outcome.map_err(Hindrance::Failed), delivery.tries, now()),
        )?;
        shared.emit(Event::Deliveries);
    }
    Ok(shared
        .store
        .waiting_deliveries()?
        .iter()
        .filter_map(|delivery| delivery.next_at)
        .min())
}
