//! What a release has stored still opens, and what it has answered keeps its shape.
//!
//! A line that is added to a snapshot is a new feature. One that changes or goes is a broken promise.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use waymark_store::Store;

use crate::Sandbox;
use crate::mcp::Agent;

fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/released");
    let releases: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        // The others have no route files, and need a browser.
        .filter(|path| path.join("sign-in.route").exists())
        .collect();
    assert!(!releases.is_empty());
    releases
}

fn home_of(release: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in std::fs::read_dir(release.join("home")).unwrap().flatten() {
        std::fs::copy(file.path(), sandbox.home.root().join(file.file_name())).unwrap();
    }
    sandbox
}

/// Each path in a value, with its type.
fn shape(value: &Value, path: &str, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Array(items) => {
            return items
                .iter()
                .for_each(|item| shape(item, &format!("{path}[]"), lines));
        }
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(name, item)| shape(item, &format!("{path}.{name}"), lines));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    lines.insert(format!("{path}: {kind}"));
}

#[test]
fn a_released_home_opens_whole() {
    for release in releases() {
        let sandbox = home_of(&release);
        assert_eq!(sandbox.json("list", 0).as_array().unwrap().len(), 3);
        for name in [
            "download-the-invoice-for-a-month",
            "sign-in",
            "new-invoices",
        ] {
            let fresh = Sandbox::new();
            fresh.says(
                &format!("import {}", release.join(format!("{name}.route")).display()),
                0,
            );
            let [stored, imported] = [&sandbox, &fresh].map(|home| {
                String::from_utf8(home.feed(&format!("export {name}"), "").stdout).unwrap()
            });
            assert!(
                stored.contains("click") && stored == imported,
                "{stored}\n{imported}"
            );
        }
        let site = sandbox.json("sites", 0)[0].take();
        assert_eq!(site["sign_in_route"], "sign-in");
        assert_eq!(sandbox.json("schedule list", 0)[0]["route"], "new-invoices");
        assert_eq!(sandbox.json("batch list", 0)[0]["done"], 2);
        assert_eq!(sandbox.json("forget new-invoices", 0)["forgotten"], 9);
        let repair = sandbox.json("repairs", 0)[0]["id"].take();
        assert_eq!(
            sandbox.json(&format!("approve {repair} --yes"), 0)["state"],
            "approved"
        );
        sandbox.says("stop", 0);
        let password = Store::open(&sandbox.home)
            .unwrap()
            .secret(site["site"].as_str().unwrap(), "password");
        assert_eq!(
            password.unwrap().as_deref(),
            Some(waymark_demo::story::PASSWORD)
        );
    }
}

#[test]
fn the_commands_json_keeps_its_shape() {
    let sandbox = home_of(releases().iter().min().unwrap());
    let mut lines = BTreeSet::new();
    for (command, code) in [
        ("list", 0),
        ("show new-invoices", 0),
        ("history sign-in", 0),
        ("repairs", 0),
        ("sites", 0),
        ("secret list", 0),
        ("schedule list", 0),
        ("batch list", 0),
        ("batch show 1", 0),
        ("do x --run 2", 0),
        ("find invoice", 0),
        ("endpoint", 0),
        ("policy sign-in ask", 0),
        ("show nothing", 2),
    ] {
        shape(
            &sandbox.json(command, code),
            &format!("{command} "),
            &mut lines,
        );
    }
    insta::assert_snapshot!(lines.into_iter().collect::<Vec<_>>().join("\n"));
}

#[test]
fn the_tools_keep_their_names_and_arguments() {
    let sandbox = Sandbox::new();
    let mut agent = Agent::initialized(&sandbox);
    insta::assert_snapshot!(
        serde_json::to_string_pretty(&agent.ask("tools/list", json!({}))["tools"]).unwrap()
    );
    agent.leave();
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    let sandbox = Sandbox::new();
    for command in [
        "completions bash",
        "completions zsh",
        "completions fish",
        "man",
    ] {
        assert!(sandbox.says(command, 0).contains("schedule"), "{command}");
    }
}
