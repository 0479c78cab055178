use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::Sandbox;

pub struct Agent {
    server: Child,
    answers: BufReader<ChildStdout>,
    last_id: u32,
}

impl Agent {
    fn new(sandbox: &Sandbox) -> Self {
        let mut server = sandbox.command("mcp").spawn().unwrap();
        Self {
            answers: BufReader::new(server.stdout.take().unwrap()),
            server,
            last_id: 0,
        }
    }

    pub fn initialized(sandbox: &Sandbox) -> Self {
        let mut agent = Self::new(sandbox);
        let client = json!({ "name": "test", "version": "1" });
        agent.ask(
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client }),
        );
        agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        agent
    }

    pub fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        let mut answer = std::iter::repeat_with(|| self.hear())
            .find(|message| message.get("id").is_some())
            .unwrap();
        assert!(answer.get("error").is_none(), "{answer}");
        answer["result"].take()
    }

    pub fn hear(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn run(&mut self, arguments: Value) -> String {
        let result = self.ask(
            "tools/call",
            json!({ "name": "waymark_run", "arguments": arguments }),
        );
        assert!(result.get("structuredContent").is_none());
        result["content"][0]["text"].as_str().unwrap().into()
    }

    pub fn leave(mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn a_client_that_initializes_is_served_across_an_engines_end() {
    let sandbox = Sandbox::new();
    let mut agent = Agent::new(&sandbox);
    let client = json!({ "name": "test", "version": "1" });
    let hello = agent.ask(
        "initialize",
        json!({ "protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client }),
    );
    assert_eq!(
        (&hello["protocolVersion"], &hello["serverInfo"]["name"]),
        (&json!("2024-11-05"), &json!("waymark"))
    );
    agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
    assert_eq!(
        agent.ask("tools/list", json!({}))["tools"][0]["name"],
        "waymark_run"
    );
    assert!(
        agent
            .run(json!({ "job": "Pay" }))
            .starts_with("error: There is no argument \"job\"")
    );

    // Only the engine can know that this task has no route and so needs an address.
    let from_engine = agent.run(json!({ "task": "Pay" }));
    assert!(from_engine.starts_with("error"), "{from_engine}");
    assert_eq!(sandbox.json("stop", 0)["stopped"], true);
    assert_eq!(agent.run(json!({ "task": "Pay" })), from_engine);
    agent.leave();
}

#[test]
fn a_client_without_a_session_is_served() {
    let sandbox = Sandbox::new();
    let mut agent = Agent::new(&sandbox);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let discovered = agent.ask("server/discover", json!({ "_meta": meta }));
    assert!(
        discovered["supportedVersions"]
            .as_array()
            .unwrap()
            .contains(&json!("2026-07-28"))
    );
    assert_eq!(
        agent.ask("tools/list", json!({ "_meta": meta }))["tools"][0]["name"],
        "waymark_run"
    );
    let result = agent.ask(
        "tools/call",
        json!({ "_meta": meta, "name": "waymark_run", "arguments": {} }),
    );
    assert_eq!(
        (&result["resultType"], &result["isError"]),
        (&json!("complete"), &json!(true))
    );
    agent.leave();
}

#[test]
fn publishing_a_route_changes_the_tool_list() {
    let sandbox = Sandbox::with_route();
    let mut agent = Agent::initialized(&sandbox);
    assert_eq!(
        agent.ask("tools/list", json!({}))["tools"]
            .as_array()
            .unwrap()
            .len(),
        3
    );

    sandbox.says("publish save-the-form", 0);
    assert_eq!(agent.hear()["method"], "notifications/tools/list_changed");
    let tool = agent.ask("tools/list", json!({}))["tools"][3].take();
    assert_eq!(
        (&tool["name"], &tool["annotations"]["readOnlyHint"]),
        (&json!("save-the-form"), &json!(false))
    );
    let refusal = agent.ask(
        "tools/call",
        json!({ "name": "save-the-form", "arguments": { "steps": "back" } }),
    );
    assert!(
        refusal["content"][0]["text"]
            .as_str()
            .unwrap()
            .starts_with("error: There is no argument")
    );

    sandbox.says("unpublish save-the-form", 0);
    assert_eq!(agent.hear()["method"], "notifications/tools/list_changed");
    assert_eq!(
        agent.ask("tools/list", json!({}))["tools"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    agent.leave();
}
