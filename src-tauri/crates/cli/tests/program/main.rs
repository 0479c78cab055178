//! The real program against a real engine. Only `mcp_runs` needs a browser.

mod agents;
mod catalogue;
mod demo;
mod endpoint;
mod engine;
mod mcp;
mod mcp_runs;
mod released;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use waymark_api::{Author, Home};
use waymark_route::{Change, RepairKind, Route, Step};
use waymark_store::{NewRepair, Store};

/// A home whose engine ends with it.
struct Sandbox {
    home: Home,
    _folder: TempDir,
}

impl Sandbox {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let home = Home::at(folder.path()).unwrap();
        std::fs::write(home.settings(), r#"{"keyring": false}"#).unwrap();
        Self {
            home,
            _folder: folder,
        }
    }

    /// With the route `save-the-form`, and the repair 1 pending on it.
    fn with_route() -> Self {
        let step = |name: &str| -> Step {
            let target = json!({ "query": format!("button {name:?}"), "locators": [{ "kind": "css", "value": "#go" }] });
            let check = json!([{ "kind": "message", "text": "Saved" }]);
            let step = json!({ "id": 1, "intent": "Save\u{1b}[2J it", "action": { "verb": "click" }, "target": target, "check": check });
            serde_json::from_value(step).unwrap()
        };
        let sandbox = Self::new();
        let store = Store::open(&sandbox.home).unwrap();
        let route = Route {
            url: "https://shop.example/".into(),
            steps: vec![step("Save")],
            ..Route::default()
        };
        let repair = NewRepair {
            shared_from: None,
            route_id: store
                .save_learned("Save the form", route, Author::Agent)
                .unwrap()
                .id,
            change: Change {
                kind: RepairKind::Replace,
                before: step("Save"),
                after: Some(step("Keep")),
            },
            reason: "It stands in the same place.".into(),
            agrees: Vec::new(),
            differs: Vec::new(),
            author: Author::Agent,
            check_result: None,
            after_picture: None,
            run: None,
        };
        store.add_repair(repair).unwrap();
        sandbox
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_waymark"));
        command
            .args(line.split(' '))
            .env("WAYMARK_HOME", self.home.root())
            .env_remove("CLICOLOR_FORCE");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn feed(&self, line: &str, input: &str) -> Output {
        let mut child = self.command(line).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        child.wait_with_output().unwrap()
    }

    /// All that a command printed, which has to end with this exit code.
    #[track_caller]
    fn says(&self, line: &str, code: i32) -> String {
        let output = self.feed(line, "");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{said}");
        said
    }

    #[track_caller]
    fn json(&self, line: &str, code: i32) -> Value {
        serde_json::from_str(&self.says(&format!("{line} --json"), code)).unwrap()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let _ = self.command("stop").output();
    }
}
