//! `notify`.

use serde_json::json;
use waymark_api::{AddNotifier, Api, Delivery, Id, Nothing, Notifier, Occasion, Receiver, Result};

use crate::chore_arguments::{NotifyCommand, OccasionName};
use crate::connection::connect;
use crate::output::{Output, clean, table};
use crate::words::{moment, word};

pub async fn run(command: NotifyCommand, output: Output) -> Result<()> {
    let client = connect().await?;
    match command {
        NotifyCommand::Add {
            route,
            webhook,
            command,
            on,
        } => {
            let folder = std::env::current_dir()
                .ok()
                .map(|folder| folder.display().to_string());
            let to = webhook.map_or_else(
                || Receiver::Command {
                    line: command.unwrap_or_default(),
                    folder,
                },
                |url| Receiver::Webhook { url },
            );
            let (on, when) = match on {
                OccasionName::Failure => (Occasion::Failure, "fails"),
                OccasionName::Change => (Occasion::Change, "reads a changed value"),
                OccasionName::Always => (Occasion::Always, "has run"),
            };
            let added = client.add_notifier(AddNotifier { route, on, to }).await?;
            output.show(&added, || {
                clean(&format!(
                    "Notifier {} tells the {} when {} {when}.",
                    added.id, added.to, added.route
                ))
            });
        }
        NotifyCommand::List => {
            let notifiers = client.list_notifiers(Nothing {}).await?;
            let row = |Notifier { id, route, on, to }: &Notifier| {
                [
                    id.to_string(),
                    clean(route),
                    word(*on),
                    clean(&to.to_string()),
                ]
            };
            output.show(&notifiers, || match notifiers.as_slice() {
                [] => "No notifiers yet. Add one with `waymark notify add ROUTE --webhook URL`."
                    .into(),
                all => table(["Id", "Route", "On", "To"], all.iter().map(row)),
            });
        }
        NotifyCommand::Delete { id } => {
            let deleted = client.delete_notifier(Id { id }).await?;
            output.show(&deleted, || {
                format!("Deleted notifier {id} of {}.", deleted.route)
            });
        }
        NotifyCommand::Deliveries => {
            let deliveries = client.list_deliveries(Nothing {}).await?;
            output.show(&deliveries, || match deliveries.as_slice() {
                [] => "Nothing has been handed on yet.".into(),
                all => table(
                    ["Id", "Made", "Route", "To", "State", "What"],
                    all.iter().map(listed),
                ),
            });
        }
        NotifyCommand::Retry { id } => {
            client.retry_delivery(Id { id }).await?;
            output.show(&json!({ "id": id }), || {
                "It is tried again now. `waymark notify deliveries` shows how that went.".into()
            });
        }
    }
    Ok(())
}

fn listed(
    Delivery {
        id,
        made_at,
        route,
        to,
        state,
        about,
        problem,
        ..
    }: &Delivery,
) -> [String; 6] {
    let what = problem
        .as_ref()
        .map_or(about.clone(), |problem| format!("{about} ({problem})"));
    [
        id.to_string(),
        moment(*made_at),
        clean(route),
        clean(&to.to_string()),
        word(*state),
        clean(&what),
    ]
}
