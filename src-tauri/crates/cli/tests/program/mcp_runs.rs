//! An agent's runs in a real browser.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waymark_api::{Api, Client, Nothing, Status};

use crate::Sandbox;
use crate::mcp::Agent;

const FORM: &str =
    "<form action=/hello><label>Name <input name=who></label><button>Greet</button></form>";
const PATIENCE: Duration = Duration::from_secs(20);

/// Learns the route `greet`. The site answers no greeting for `nobody`, and hands that request over.
fn learned() -> (Sandbox, Receiver<TcpStream>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (hold, held)) = (
        format!("http://{}/", listener.local_addr().unwrap()),
        channel(),
    );
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let hold = hold.clone();
            std::thread::spawn(move || answer(stream, &hold));
        }
    });
    let sandbox = Sandbox::new();
    let steps =
        "fill textbox \"Name\" \"{{who}}\"\nclick button \"Greet\"\nread css=h1 as greeting";
    let saved = sandbox.feed(
        &format!("do Greet --url {url} --input who=Ann --save -"),
        steps,
    );
    assert!(saved.stdout.starts_with(b"saved"), "{saved:?}");
    (sandbox, held)
}

fn answer(mut stream: TcpStream, hold: &Sender<TcpStream>) {
    let head: Vec<_> = BufReader::new(&stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let page = match head
        .first()
        .and_then(|line| line.split(' ').nth(1)?.strip_prefix("/hello?who="))
    {
        Some("nobody") => return drop(hold.send(stream)),
        Some(who) => format!("<h1>Hello {who}</h1>"),
        None => FORM.into(),
    };
    let _ = write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n{page}"
    );
}

fn request(tool: &str, arguments: Value) -> Value {
    let params = json!({ "name": tool, "arguments": arguments, "_meta": { "progressToken": "p" } });
    json!({ "jsonrpc": "2.0", "id": "call", "method": "tools/call", "params": params })
}

fn last_state(sandbox: &Sandbox) -> Value {
    sandbox.json("history greet", 0)["runs"][0]["state"].take()
}

#[tokio::test]
async fn a_published_route_reports_its_progress_and_its_call_is_listed() {
    let (sandbox, _) = learned();
    sandbox.says("publish greet", 0);
    let mut agent = Agent::initialized(&sandbox);
    assert_eq!(
        agent.ask("tools/list", json!({}))["tools"][3]["annotations"]["readOnlyHint"],
        true
    );

    agent.send(request("greet", json!({ "who": "Bo" })));
    let mut progress = Vec::new();
    let reply = loop {
        let message = agent.hear();
        progress.extend(message["params"]["progress"].as_f64());
        if let Some(text) = message["result"]["content"][0]["text"].as_str() {
            break text.to_owned();
        }
    };
    assert!(
        reply.starts_with("done") && reply.contains("greeting = \"Hello Bo\""),
        "{reply}"
    );
    assert_eq!(progress, [0.5, 1.0, 1.5, 2.0, 2.5, 3.0]);
    agent.leave();

    let calls = Client::connect(&sandbox.home)
        .await
        .unwrap()
        .list_agent_calls(Nothing {})
        .await
        .unwrap();
    assert_eq!(
        calls.iter().map(|call| call.status).collect::<Vec<_>>(),
        [Status::Done, Status::Saved]
    );
    assert_eq!(calls[0].characters as usize, reply.chars().count());
}

#[test]
fn cancelling_stops_the_run() {
    let (sandbox, held) = learned();
    let mut agent = Agent::initialized(&sandbox);
    agent.send(request(
        "waymark_run",
        json!({ "task": "Greet", "inputs": { "who": "nobody" } }),
    ));
    let _unanswered = held.recv_timeout(PATIENCE).unwrap();
    assert_eq!(last_state(&sandbox), "running");

    agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": "call" } }));
    let began = Instant::now();
    while last_state(&sandbox) == "running" && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(20));
    }
    let run = sandbox.json("history greet", 0)["runs"][0].take();
    assert!(
        run["state"] == "stopped" && run["cause"].as_str().unwrap().contains("cancelled"),
        "{run}"
    );
    agent.leave();
}
