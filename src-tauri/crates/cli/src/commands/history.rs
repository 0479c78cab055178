use console::style;
use serde_json::json;
use waymark_api::{Api, ListRepairs, ListRuns, Repair, Result, RouteRef, RunSummary, Version};

use crate::connection::connect;
use crate::output::{Output, clean, indent, table};
use crate::words::{duration, moment, run_state, word};

pub async fn history(route: String, most_runs: u32, output: Output) -> Result<()> {
    let client = connect().await?;
    let (versions, runs, repairs) = tokio::try_join!(
        client.list_versions(RouteRef {
            route: route.clone()
        }),
        client.list_runs(ListRuns {
            route: Some(route.clone()),
            limit: Some(most_runs),
            ..ListRuns::default()
        }),
        client.list_repairs(ListRepairs {
            route: Some(route),
            all: true
        }),
    )?;
    output.show(
        &json!({ "versions": versions, "runs": runs, "repairs": repairs }),
        || {
            [
                section(
                    "Versions",
                    ["Version", "Saved", "By", "Steps", "Note"],
                    &versions,
                    version,
                ),
                section(
                    "Runs",
                    ["Run", "Started", "State", "Took", "By", "Version", "Cause"],
                    &runs,
                    run,
                ),
                section(
                    "Repairs",
                    ["Repair", "Made", "State", "Step", "By", "Becomes"],
                    &repairs,
                    repair,
                ),
            ]
            .join("\n\n")
        },
    );
    Ok(())
}

fn section<T, const N: usize>(
    title: &str,
    headings: [&str; N],
    items: &[T],
    row: fn(&T) -> [String; N],
) -> String {
    let body = if items.is_empty() {
        "none".into()
    } else {
        table(headings, items.iter().map(row))
    };
    format!("{}\n{}", style(title).bold(), indent(&body, 2))
}

fn version(
    Version {
        version,
        saved_at,
        author,
        route,
        note,
    }: &Version,
) -> [String; 5] {
    [
        version.to_string(),
        moment(*saved_at),
        word(author),
        route.steps.len().to_string(),
        clean(note),
    ]
}

fn run(run: &RunSummary) -> [String; 7] {
    [
        run.id.to_string(),
        moment(run.started_at),
        run_state(run.state),
        run.took_ms.map(duration).unwrap_or_default(),
        word(run.origin),
        run.version.to_string(),
        clean(run.cause.as_deref().unwrap_or_default()),
    ]
}

fn repair(repair: &Repair) -> [String; 6] {
    [
        repair.id.to_string(),
        moment(repair.made_at),
        word(repair.state),
        repair.step.to_string(),
        word(repair.author),
        clean(repair.after_line.as_deref().unwrap_or("(dropped)")),
    ]
}
