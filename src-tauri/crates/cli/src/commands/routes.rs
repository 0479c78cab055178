//! `list`, and the commands that change a route as a whole.

use waymark_api::{Api, Id, Nothing, RestoreVersion, Result, RouteRef, RouteSummary, SetPolicy};
use waymark_route::Policy;

use crate::connection::connect;
use crate::output::{Output, clean, table};
use crate::words::{count, run_state, word};

pub async fn list(output: Output) -> Result<()> {
    let routes = connect().await?.list_routes(Nothing {}).await?;
    output.show(&routes, || match routes.as_slice() {
        [] => "No routes yet. Learn one with `waymark learn`, or try `waymark demo`.".into(),
        routes => table(
            ["Name", "Site", "Steps", "Last run", "Task"],
            routes.iter().map(row),
        ),
    });
    Ok(())
}

fn row(route: &RouteSummary) -> [String; 5] {
    let mut last = route
        .recent
        .last()
        .map_or("never".into(), |state| run_state(*state));
    if route.pending_repairs > 0 {
        last += &format!(", {}", count(route.pending_repairs, "pending repair"));
    }
    [
        clean(&route.name),
        clean(&route.site),
        route.steps.to_string(),
        last,
        clean(&route.task),
    ]
}

pub async fn restore(route: String, version: u32, output: Output) -> Result<()> {
    let restored = connect()
        .await?
        .restore_version(RestoreVersion { route, version })
        .await?
        .summary;
    output.show(&restored, || {
        format!(
            "Restored version {version} of {} as version {}.",
            restored.name, restored.version
        )
    });
    Ok(())
}

pub async fn set_policy(route: String, policy: Policy, output: Output) -> Result<()> {
    let route = connect()
        .await?
        .set_policy(SetPolicy { route, policy })
        .await?;
    output.show(&route, || {
        format!("{} now has the policy {}.", route.name, word(route.policy))
    });
    Ok(())
}

pub async fn delete(route: String, output: Output) -> Result<()> {
    let route = connect().await?.delete_route(RouteRef { route }).await?;
    output.show(&route, || {
        format!(
            "Deleted {}. `waymark undelete {}` takes that back.",
            route.name, route.id
        )
    });
    Ok(())
}

pub async fn undelete(id: i64, output: Output) -> Result<()> {
    let route = connect().await?.undelete_route(Id { id }).await?;
    output.show(&route, || format!("{} is back.", route.name));
    Ok(())
}

pub async fn mark_rows(rows: waymark_api::MarkRows, output: Output) -> Result<()> {
    connect().await?.mark_rows(rows.clone()).await?;
    let marked = crate::words::count(rows.keys.len() as u32, "row");
    output.show(&rows, || match rows.done {
        true => format!("Marked {marked} as done."),
        false => format!("Marked {marked} as to do. The next run takes care of that."),
    });
    Ok(())
}

pub async fn forget_rows(route: String, output: Output) -> Result<()> {
    let rows = connect().await?.forget_rows(RouteRef { route }).await?;
    output.show(&serde_json::json!({ "forgotten": rows }), || {
        format!(
            "Forgot {}. The next run takes every row as new.",
            crate::words::count(rows, "row")
        )
    });
    Ok(())
}
