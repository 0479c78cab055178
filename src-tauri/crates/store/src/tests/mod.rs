mod backups;
mod database;
mod memory;
mod repairs;
mod routes;
mod runs;
mod secrets;

use std::ops::Deref;

use serde_json::json;
use tempfile::TempDir;
use waymark_api::{Author, Home, Inputs, Origin, RunState, Values};
use waymark_route::{Route, Step};

use crate::*;

struct Fixture {
    store: Store,
    home: Home,
    folder: TempDir,
}

impl Deref for Fixture {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Fixture {
    fn new() -> Self {
        Self::inside(TempDir::new().unwrap())
    }

    fn inside(folder: TempDir) -> Self {
        let home = Home::at(folder.path()).unwrap();
        Self {
            store: Store::open_with(&home, KeyPlace::File).unwrap(),
            home,
            folder,
        }
    }

    fn reopen(self) -> Self {
        drop(self.store);
        Self::inside(self.folder)
    }

    /// Its steps have the intents `a`, `b` and `c`.
    fn learn(&self, site: &str, task: &str) -> SavedRoute {
        let route = Route {
            url: format!("https://{site}/"),
            steps: ["a", "b", "c"].map(step).into(),
            ..Route::default()
        };
        self.save_learned(task, route, Author::Agent).unwrap()
    }

    fn intents(&self, route: &SavedRoute) -> String {
        self.route(route.id)
            .unwrap()
            .route
            .steps
            .into_iter()
            .map(|step| step.intent)
            .collect()
    }

    fn begin(&self, route: &SavedRoute, profile: &str) -> i64 {
        let run = NewRun {
            route_id: route.id,
            version: 1,
            profile,
            origin: Origin::Cli,
            inputs: &Inputs::new(),
        };
        self.begin_run(run).unwrap().id
    }

    fn ran(&self, route: &SavedRoute, state: RunState) -> i64 {
        self.finish_run(self.begin(route, "default"), &end(state))
            .unwrap()
            .id
    }
}

fn step(intent: &str) -> Step {
    serde_json::from_value(
        json!({ "id": 0, "intent": intent, "action": { "verb": "tab", "words": intent } }),
    )
    .unwrap()
}

fn end(state: RunState) -> RunEnd {
    RunEnd {
        state,
        setback: None,
        caveats: Vec::new(),
        cause: None,
        values: Values::new(),
        downloads: Vec::new(),
        reply: String::new(),
        steps: Vec::new(),
        trials: Vec::new(),
    }
}

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}
