//! Who is told of an outcome, and in what words.

use serde_json::json;
use waymark_api::*;
use waymark_route::words::clip;
use waymark_store::NewDelivery;

use super::news;
use crate::shared::Shared;

const MOST_ROWS_TOLD: usize = 10;

pub fn add_notifier(
    shared: &Shared,
    AddNotifier { route, on, to }: AddNotifier,
) -> Result<Notifier> {
    let is_an_address =
        |url: &str| url::Url::parse(url).is_ok_and(|url| ["http", "https"].contains(&url.scheme()));
    let problem = match &to {
        Receiver::Webhook { url } if !is_an_address(url) => {
            "A webhook needs a whole address, such as https://hooks.example.com/abc."
        }
        Receiver::Command { line, .. } if line.trim().is_empty() => {
            "The command is empty. Write the line that gets the news."
        }
        Receiver::File { .. } => {
            "A notifier is a webhook or a command. A run or a schedule adds its rows to a file."
        }
        _ => {
            let notifier =
                shared
                    .store
                    .add_notifier(shared.store.find_route(&route)?.id, on, &to)?;
            shared.emit(Event::Deliveries);
            return Ok(notifier);
        }
    };
    Err(ApiError::invalid(problem))
}

/// Queues the reply of a run, a batch or a rehearsal for the route's notifiers. A fault here must not change that reply.
pub fn tell(shared: &Shared, route_id: i64, reply: &Reply) {
    let finished = reply.run.filter(|_| reply.status == Status::Done);
    tell_of_runs(shared, route_id, reply, finished.as_slice());
}

/// `finished` are the runs whose values may have changed: those of a batch's rows.
pub fn tell_of_runs(shared: &Shared, route_id: i64, reply: &Reply, finished: &[i64]) {
    if let Err(error) = queue(shared, route_id, reply, finished) {
        tracing::error!(%error, "a notification could not be stored");
    }
}

fn queue(shared: &Shared, route_id: i64, reply: &Reply, finished: &[i64]) -> Result<()> {
    let (notifiers, untold) = (
        shared.store.notifiers(Some(route_id))?,
        shared.store.note_told(finished)?,
    );
    let change = if notifiers.is_empty() {
        None
    } else {
        changes_in(shared, route_id, &untold, reply.run.is_none())?
    };
    for Notifier { id, route, on, to } in notifiers {
        let is_due = match on {
            Occasion::Failure => !matches!(reply.status, Status::Done | Status::Ok),
            Occasion::Change => change.is_some(),
            Occasion::Always => true,
        };
        if is_due {
            let mut payload = json!(reply);
            if matches!(to, Receiver::Webhook { .. }) {
                // A chat shows only these two, and the reply's text does not name its route.
                payload["text"] = for_a_chat(&reply.text).into();
                payload["attachments"] = json!([{ "text": for_a_chat(&change.as_ref().map_or(route.clone(), |change| format!("{route}: {change}"))) }]);
            }
            let about = clip(
                change
                    .as_deref()
                    .or(reply.text.lines().next())
                    .unwrap_or_default(),
                160,
            );
            shared.store.queue_delivery(NewDelivery {
                route_id,
                notifier: Some(id),
                to: &to,
                about: &about,
                payload: &payload.to_string(),
            })?;
            shared.outbox.has_news.notify_one();
            shared.emit(Event::Deliveries);
        }
    }
    Ok(())
}

fn changes_in(
    shared: &Shared,
    route_id: i64,
    runs: &[i64],
    are_rows: bool,
) -> Result<Option<String>> {
    let (store, mut changes) = (&shared.store, Vec::new());
    let route = store.route(route_id)?.route;
    for run in runs {
        let now = store.run(*run)?;
        let Some(before) = store.run_before(*run)? else {
            continue;
        };
        let before = news::to_compare_with(news::comparable(&store.run(before)?), &route);
        let change = news::of_success(&[], Some(&before), &news::comparable(&now));
        changes.extend(change.map(|change| {
            if are_rows {
                news::of_row(&now.inputs, &change)
            } else {
                change
            }
        }));
        if changes.len() > MOST_ROWS_TOLD {
            changes[MOST_ROWS_TOLD] = "More rows have changed.".into();
            break;
        }
    }
    Ok((!changes.is_empty()).then(|| changes.join(" ")))
}

/// A page's `<!channel>` must call nobody, and its `<address|words>` must hide no link.
fn for_a_chat(text: &str) -> String {
    text.replace('<', "&lt;")
}
