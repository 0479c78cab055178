//! The routes that an agent hears of before its first call.

use waymark_api::{Offer, PublishedRoute, Result, RouteSummary};
use waymark_route::typed::Form;
use waymark_route::{Action, Stakes, Step};
use waymark_store::Store;

use crate::jobs::{check_calls, routes_within};

/// More than a tool's description has room for.
const MOST_USED: u32 = 60;
/// Models take names of 64 characters, and clients put the server's name in front.
const LONGEST_NAME: usize = 48;
/// Of Waymark's own tools.
const OWN_PREFIX: &str = "waymark_";

pub fn offer(store: &Store) -> Result<Offer> {
    let published = store
        .published_routes()?
        .into_iter()
        .map(|route| publish(store, route));
    Ok(Offer {
        most_used: store.most_used_routes(MOST_USED)?,
        published: published.collect::<Result<_>>()?,
    })
}

pub fn find_published(store: &Store, tool: &str) -> Result<Option<PublishedRoute>> {
    let mut published = store.published_routes()?.into_iter();
    let found = published.find(|route| tool_name(route.id, &route.name) == tool);
    found.map(|route| publish(store, route)).transpose()
}

/// The route's name where clients accept that. Any other holds its id, so no two tools share one.
fn tool_name(id: i64, name: &str) -> String {
    if name.is_ascii() && name.len() <= LONGEST_NAME && !name.starts_with(OWN_PREFIX) {
        return name.into();
    }
    format!("{OWN_PREFIX}{id}_{name}")
        .chars()
        .filter(char::is_ascii)
        .take(LONGEST_NAME)
        .collect()
}

fn publish(store: &Store, route: RouteSummary) -> Result<PublishedRoute> {
    let saved = store.route(route.id)?;
    // A call that cannot be followed may come to lead anywhere.
    let mut stakes =
        check_calls(store, &saved.route, &[route.id]).map_or(Stakes::Risky, |_| Stakes::Reads);
    for within in routes_within(store, &saved) {
        // A run may use these in place of the saved steps.
        let repairs = store.pending_repairs(within.id)?;
        let repaired = repairs
            .iter()
            .filter_map(|repair| repair.change.after.as_ref());
        stakes = within
            .route
            .steps
            .iter()
            .chain(repaired)
            .map(stakes_of)
            .fold(stakes, Stakes::max);
    }
    Ok(PublishedRoute {
        tool: tool_name(route.id, &route.name),
        route,
        typed_inputs: saved.route.typed_inputs(),
        reads: saved
            .route
            .returns()
            .into_iter()
            .map(String::from)
            .collect(),
        types: saved.route.steps.iter().filter_map(type_of).collect(),
        writes: stakes > Stakes::Reads,
        risky: stakes == Stakes::Risky,
    })
}

fn type_of(step: &Step) -> Option<(String, String)> {
    let (name, kind) = match &step.action {
        Action::Read {
            name,
            form: Some(Form::Number),
        } => (name, "number"),
        Action::Read { name, .. } | Action::ReadDownload { name } => (name, "string"),
        Action::ReadRows { name, .. } | Action::Each { name, .. } => (name, "array"),
        _ => return None,
    };
    Some((name.clone(), kind.into()))
}

/// A hint that a tool only reads has to be true.
fn stakes_of(step: &Step) -> Stakes {
    step.stakes().max(if step.may_write_unseen() {
        Stakes::Writes
    } else {
        Stakes::Reads
    })
}

#[test]
fn a_published_name_is_one_that_clients_accept() {
    assert_eq!(
        ["pay", "größe", "waymark_run"].map(|name| tool_name(7, name)),
        ["pay", "waymark_7_gre", "waymark_7_waymark_run"]
    );
    assert_eq!(tool_name(7, &"a".repeat(80)).len(), 48);
}
