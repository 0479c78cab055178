use std::fs;

use waymark_api::{Api, Client, ErrorCode, Nothing};

use crate::Sandbox;

#[test]
fn twenty_clients_at_once_get_one_engine() {
    let sandbox = Sandbox::new();
    let clients: Vec<_> = (0..20)
        .map(|_| sandbox.command("list --json").spawn().unwrap())
        .collect();
    for client in clients {
        let output = client.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), "[]\n");
    }
    assert!(sandbox.says("serve", 2).contains("already has an engine"));
    assert_eq!(sandbox.json("stop", 0)["stopped"], true);
    assert_eq!(sandbox.json("stop", 0)["stopped"], false);
    assert_eq!(
        fs::read_to_string(sandbox.home.log())
            .unwrap()
            .matches("the engine starts")
            .count(),
        1
    );
}

#[tokio::test]
async fn a_killed_engine_is_noticed_and_replaced() {
    let sandbox = Sandbox::with_route();
    let mut engine = sandbox.command("serve").spawn().unwrap();
    let client = loop {
        assert_eq!(engine.try_wait().unwrap(), None);
        match Client::connect(&sandbox.home).await {
            Ok(client) => break client,
            Err(_) => tokio::time::sleep(std::time::Duration::from_millis(5)).await,
        }
    };
    let mut events = client.subscribe().await.unwrap();
    engine.kill().unwrap();
    engine.wait().unwrap();
    assert_eq!(events.next().await, None);
    assert_eq!(
        client.list_routes(Nothing {}).await.unwrap_err().code,
        ErrorCode::Disconnected
    );
    assert_eq!(sandbox.json("list", 0)[0]["name"], "save-the-form");
}

#[cfg(unix)]
#[tokio::test]
async fn an_idle_engine_of_another_version_makes_way() {
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

    let sandbox = Sandbox::new();
    let lock = sandbox.home.try_lock().unwrap();
    let listener = tokio::net::UnixListener::bind(sandbox.home.socket().unwrap()).unwrap();
    let old_engine = async move {
        let mut stream = BufReader::new(listener.accept().await.unwrap().0);
        stream
            .write_all(b"{\"greeting\":{\"version\":\"0.0.1\",\"pid\":0}}\n")
            .await
            .unwrap();
        let mut request = String::new();
        stream.read_line(&mut request).await.unwrap();
        stream
            .write_all(b"{\"answer\":{\"id\":1,\"result\":{\"Ok\":true}}}\n")
            .await
            .unwrap();
        drop((listener, lock));
        request
    };
    let program = env!("CARGO_BIN_EXE_waymark").as_ref();
    let (request, client) = tokio::join!(
        old_engine,
        Client::connect_or_start_with(&sandbox.home, program)
    );
    assert!(request.contains("step_aside"));
    assert_eq!(client.unwrap().engine_version(), waymark_api::VERSION);
}

#[test]
fn what_keeps_the_engine_from_starting_reaches_the_user() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.home.database(), "not a database ".repeat(100)).unwrap();
    assert!(sandbox.says("list", 1).contains("waymark.db is damaged"));
    fs::write(sandbox.home.settings(), r#"{"headles": true}"#).unwrap();
    assert!(
        sandbox
            .says("doctor", 1)
            .contains("settings.json: unknown field `headles`")
    );

    let output = sandbox
        .command("list")
        .env("WAYMARK_HOME", sandbox.home.settings())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Set WAYMARK_HOME"));
}

#[test]
fn doctor_names_a_missing_browser() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("doctor")
        .env("WAYMARK_BROWSER", sandbox.home.root().join("none"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert_eq!(
        (output.status.code(), said.matches('✓').count()),
        (Some(1), 4),
        "{said}"
    );
    assert!(said.contains("✗ browser"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::with_route();
    let mut child = sandbox.command("show save-the-form").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
