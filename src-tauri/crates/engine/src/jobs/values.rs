//! What steps return, for the reply and for later steps.

use serde_json::Value;
use waymark_api::Values;
use waymark_route::Action;
use waymark_route::typed::text_of;

use crate::driver::Driver;

/// Keeps a step's value. For a download it returns the name that it got: `download`, `download_2`.
pub fn keep(
    values: &mut Values,
    driver: &mut Driver,
    action: &Action,
    value: Value,
) -> Option<String> {
    match action {
        Action::Read { name, .. }
        | Action::ReadDownload { name }
        | Action::ReadRows { name, .. } => {
            put(values, driver, name, value);
            None
        }
        _ => Some(add_download(values, value)),
    }
}

/// Keeps the values of a route that was called, and returns the names that its downloads got.
pub fn take_in(
    values: &mut Values,
    driver: &mut Driver,
    returned: &Values,
    downloads: &[String],
) -> Vec<String> {
    let mut names = Vec::new();
    for (name, value) in returned {
        if downloads.contains(name) {
            names.push(add_download(values, value.clone()));
        } else {
            // A second call of a route must not take the place of the first's values.
            let first = values.get(name).cloned();
            put(values, driver, name, value.clone());
            if let Some(first) = first {
                values.insert(free_name(values, name), value.clone());
                values.insert(name.clone(), first);
            }
        }
    }
    names
}

fn put(values: &mut Values, driver: &mut Driver, name: &str, value: Value) {
    if !value.is_array() {
        driver.bind(name, text_of(&value));
    }
    values.insert(name.into(), value);
}

fn free_name(values: &Values, name: &str) -> String {
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
    names
        .find(|name| !values.contains_key(name))
        .unwrap_or_default()
}

fn add_download(values: &mut Values, path: Value) -> String {
    let name = free_name(values, "download");
    values.insert(name.clone(), path);
    name
}
