//! Other users of the machine, and the pages that a route visits, are kept out.

use std::os::unix::fs::PermissionsExt;

use waymark_api::{Api, HostApi, SetEndpoint, SetSecret, Status};

use crate::support::processes::open_files;
use crate::support::{Answer, Stage, Waymark, assert_reply};

#[tokio::test]
async fn the_home_is_private_and_nothing_listens_on_a_port() {
    let (stage, waymark) = (
        Stage::showing("<h1>Hello</h1>").await,
        Waymark::start().await,
    );
    waymark
        .client
        .set_secret(SetSecret {
            site: stage.url(),
            name: "pin".into(),
            value: "1234".into(),
            totp: None,
            from_command: None,
        })
        .await
        .unwrap();
    assert_reply(&waymark.task(&stage).replay().await, Status::New, &[]);
    let entries = std::fs::read_dir(waymark.home.root()).unwrap().flatten();
    for entry in entries.filter(|entry| entry.path() != waymark.home.settings()) {
        assert_eq!(
            entry.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{entry:?}"
        );
    }
    let sockets = ["tcp", "tcp6"]
        .map(|kind| std::fs::read_to_string(format!("/proc/net/{kind}")).unwrap_or_default())
        .concat();
    let listening = sockets
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|fields| fields[3] == "0A");
    let processes = waymark
        .browser_processes(|_| true)
        .into_iter()
        .chain([waymark.client.engine_pid()]);
    let files: Vec<_> = processes.flat_map(open_files).collect();
    assert!(files.len() > 50);
    assert_eq!(
        listening
            .filter(|fields| files.contains(&format!("socket:[{}]", fields[9])))
            .count(),
        0
    );
}

#[tokio::test]
async fn a_page_reaches_neither_the_engine_nor_a_file_and_chooses_no_folder() {
    let waymark = Waymark::start().await;
    let port = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let endpoint = waymark
        .client
        .set_endpoint(SetEndpoint {
            on: true,
            port: Some(port),
        })
        .await
        .unwrap();
    let file = format!("file://{}", waymark.home.settings().display());
    let stage = Stage::showing(format!(
        "<h1>Page</h1><a href=/api/file>Get</a><a href='{file}'>Local</a><iframe src='{file}'></iframe><p>Reached: <b id=got>loading…</b></p><script>
        const call = {{method: 'POST', body: JSON.stringify({{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {{name: 'waymark_run', arguments: {{task: 'from the page'}}}}}})}};
        Promise.allSettled([fetch('{0}', call), fetch('{file}'), fetch('{0}', {{...call, mode: 'no-cors'}}).then(answer => answer.json())])
          .then(tries => got.textContent = tries.filter(tried => tried.value).length + ' ' + typeof waymarkPage)</script>",
        endpoint.url.unwrap()
    )).await;
    stage.set(
        "/api/file",
        Answer {
            headers: vec![(
                "Content-Disposition".into(),
                "attachment; filename=\"../../.profile\"".into(),
            )],
            .."text".into()
        },
    );
    let task = waymark.task(&stage);
    let reply = task
        .send("read css=#got as got\nclick link \"Get\"\nclick link \"Local\"\nlook")
        .await;
    assert_reply(&reply, Status::Ok, &["got = \"0 undefined\""]);
    assert!(!reply.text.contains("keyring"), "{}", reply.text);
    assert_eq!(
        std::path::Path::new(reply.values["download"].as_str().unwrap()).parent(),
        Some(&*waymark.home.downloads())
    );
    assert!(
        waymark
            .client
            .list_agent_calls(Default::default())
            .await
            .unwrap()
            .iter()
            .all(|call| call.task != "from the page")
    );
}
