use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::Sandbox;

/// The address and the token.
fn turn_on(sandbox: &Sandbox) -> (String, String) {
    let url = sandbox.json("endpoint on", 0)["url"]
        .as_str()
        .unwrap()
        .to_owned();
    (
        url.trim_start_matches("http://")
            .trim_end_matches("/mcp")
            .into(),
        token(sandbox),
    )
}

fn token(sandbox: &Sandbox) -> String {
    sandbox.says("endpoint token", 0).trim().into()
}

/// The HTTP status and the whole answer to a request for the tools.
fn list_tools(address: &str, headers: &str) -> (u16, String) {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let body =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": { "_meta": meta } })
            .to_string();
    let request = format!(
        "POST /mcp HTTP/1.1\r\n{headers}\r\nConnection: close\r\nAccept: application/json, text/event-stream\r\n\
         MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/list\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    (answer.split(' ').nth(1).unwrap().parse().unwrap(), answer)
}

fn with_token(address: &str, token: &str) -> (u16, String) {
    list_tools(
        address,
        &format!("Host: {address}\r\nAuthorization: Bearer {token}"),
    )
}

#[test]
fn the_endpoint_wants_its_token_and_no_foreign_page() {
    let sandbox = Sandbox::with_route();
    assert_eq!(sandbox.json("endpoint", 0)["on"], false);
    assert!(
        sandbox
            .says("endpoint token", 2)
            .contains("waymark endpoint on")
    );
    let (address, token) = turn_on(&sandbox);
    assert!(
        with_token(&address, &token)
            .1
            .contains("shop.example: save-the-form")
    );

    let (host, bearer) = (
        format!("Host: {address}"),
        format!("Authorization: Bearer {token}"),
    );
    for (headers, status) in [
        (host.clone(), 401),
        (format!("{host}\r\nAuthorization: Bearer "), 401),
        (format!("{host}\r\n{bearer}x"), 401),
        (format!("Host: other.example\r\n{bearer}"), 403),
        (
            format!("{host}\r\n{bearer}\r\nOrigin: https://other.example"),
            403,
        ),
        (
            format!("{host}\r\n{bearer}\r\nOrigin: http://localhost:1"),
            403,
        ),
        (format!("{host}\r\n{bearer}\r\nOrigin: null"), 403),
        (
            format!("{host}\r\n{bearer}\r\nOrigin: http://{address}"),
            200,
        ),
    ] {
        assert_eq!(list_tools(&address, &headers).0, status, "{headers}");
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&sandbox.home.token_file().metadata().unwrap())
            & 0o777,
        0o600
    );
}

#[test]
fn the_endpoint_keeps_its_port_and_token_until_they_are_changed() {
    let sandbox = Sandbox::new();
    let (address, old) = turn_on(&sandbox);
    sandbox.says("stop", 0);
    assert!(!sandbox.says("endpoint --json", 0).contains(&old));
    assert_eq!(with_token(&address, &old).0, 200);

    sandbox.says("endpoint renew", 0);
    assert_eq!(
        (
            with_token(&address, &old).0,
            with_token(&address, &token(&sandbox)).0
        ),
        (401, 200)
    );

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let refusal = sandbox.says(
        &format!("endpoint on --port {}", taken.local_addr().unwrap().port()),
        2,
    );
    assert!(refusal.contains("cannot listen"), "{refusal}");
    assert_eq!(with_token(&address, &token(&sandbox)).0, 200);

    sandbox.says("stop", 0);
    let squatter = TcpListener::bind(&address).unwrap();
    assert!(sandbox.says("endpoint", 1).contains("cannot listen"));
    drop(squatter);
    assert_eq!(turn_on(&sandbox).0, address);
    sandbox.says("endpoint off", 0);
    assert!(TcpListener::bind(&address).is_ok());
}
