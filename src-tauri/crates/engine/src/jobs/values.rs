//! What steps return, for the reply and for later steps.

use serde_json::Value;
use waymark_api::Values;
use waymark_route::Action;
use waymark_route::typed::text_of;

use crate::driver::Driver;

/// Keeps a step's value. For a download it returns the name that it got: `download`, `download_2`.
pub fn keep(values: &mut Values, driver: &mut Driver, action: &Action, value: Value) -> Option<String> {
    match action {
        Action::Read { name, .. } | Action::ReadRows { name, .. } => {
            put(values, driver, name, value);
            None
        }
        _ => Some(add_download(values, value)),
    }
}

/// Keeps the values of a route that was called, and returns the names that its downloads got.
pub fn take_in(values: &mut Values, driver: &mut Driver, returned: &Values, downloads: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for (name, value) in returned {
        if downloads.contains(name) {
            names.push(add_download(values, value.clone()));
        } else {
            put(values, driver, name, value.clone());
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

fn add_download(values: &mut Values, path: Value) -> String {
    let mut names = std::iter::once("download".to_owned()).chain((2..).map(|number| format!("download_{number}")));
    let name = names.find(|name| !values.contains_key(name)).unwrap_or_default();
    values.insert(name.clone(), path);
    name
}
