//! Which earlier runs count when a loop takes only new rows.

use waymark_route::flow::open_blocks;
use waymark_route::{Action, InputKind, Route};

use crate::driver::Driver;

/// Runs share their finished rows if they came to the list at `at` in the same profile, and with the same
/// inputs. Dates are left out, as "since last month" shows the same list as it did a month ago.
pub fn scope_of(route: &Route, at: usize, driver: &Driver, profile: &str) -> String {
    let way_there = Route {
        steps: route.steps[..=at].to_vec(),
        ..route.clone()
    };
    let inputs = way_there
        .typed_inputs()
        .into_iter()
        .filter(|input| !matches!(input.kind, InputKind::Date { .. }));
    let name_of = |at: usize| {
        if let Action::Each { name, .. } = &route.steps[at].action {
            Some(name.clone())
        } else {
            None
        }
    };
    let names = inputs.map(|input| input.name).chain(
        open_blocks(&route.steps[..at])
            .into_iter()
            .filter_map(name_of),
    );
    let values: Vec<_> = names
        .filter_map(|name| Some(driver.vault.disguise(driver.inputs.get(&name)?)))
        .collect();
    serde_json::json!([profile, name_of(at), values]).to_string()
}
