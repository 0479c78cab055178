use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::{Project, SHOP};
use crate::support::{Answer, Stage};

const FILES: &str = "<h1>Files</h1><a href=/api/list>Get the list</a><label>Note <input type=file
    onchange=\"files[0].text().then(text => act(`${files[0].name} ${files[0].type} ${text}`, 'Note received'))\"></label>";

/// A Chromium that Waymark has not started, and its debugging port.
async fn second_browser(project: &Project) -> (Child, String) {
    let mut browser = Command::new(waymark_browser::find_browser().unwrap())
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--remote-debugging-port=0",
            "--no-first-run",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
        ])
        .arg(format!(
            "--user-data-dir={}",
            project.home.path().join("second").display()
        ))
        .arg("about:blank")
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut said = BufReader::new(browser.stderr.take().unwrap()).lines();
    loop {
        let line = said
            .next_line()
            .await
            .unwrap()
            .expect("the browser names its port");
        if let Some((_, socket)) = line.split_once("listening on ") {
            tokio::spawn(async move { while let Ok(Some(_)) = said.next_line().await {} });
            return (browser, socket.into());
        }
    }
}

fn without_times(mut results: Value) -> Value {
    match &mut results {
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| *item = without_times(item.take())),
        Value::Object(fields) => {
            fields.retain(|name, _| name != "took_ms" && name != "started_at");
            fields
                .values_mut()
                .for_each(|value| *value = without_times(value.take()));
        }
        _ => {}
    }
    results
}

#[tokio::test]
async fn two_shards_on_a_remote_browser_merge_to_the_local_result() {
    let (stage, project) = (Stage::showing(SHOP).await, Project::new());
    stage.set("/files", FILES);
    let attachment = (
        "Content-Disposition".into(),
        "attachment; filename=list.csv".into(),
    );
    stage.set(
        "/api/list",
        Answer {
            headers: vec![attachment],
            .."a,b\n1,2\n".into()
        },
    );
    stage.set(
        "/ask",
        "<button onclick=\"confirm('Sure?') && act('cleared', 'List cleared')\">Clear</button>",
    );
    std::fs::write(project.path("note.txt"), "Größe").unwrap();
    project.write(
        "a.route",
        &stage,
        "",
        "fill \"Item\" \"tea\"\nclick \"Add to basket\"\nread heading as title",
    );
    project.write(
        "b.route",
        &stage,
        "files",
        "upload \"Note\" \"note.txt\"\nclick \"Get the list\"\n  then download \"csv\"",
    );
    project.write("c.route", &stage, "", "expect \"Closed\"");
    project.write("d.route", &stage, "ask", "click \"Clear\"");
    let effects = || {
        let mut effects = stage.take_effects();
        effects.sort();
        assert_eq!(effects, ["cleared", "note.txt text/plain Größe", "tea"]);
    };
    project
        .run("test --output local")
        .await
        .is(1, &["1 failed, 3 passed"]);
    effects();

    let (mut browser, socket) = second_browser(&project).await;
    let port = format!("http://{}", socket.split('/').nth(2).unwrap());
    let shard = async |number, address| {
        project
            .run(&format!(
                "test --shard {number}/2 --output shards/{number} --cdp {address}"
            ))
            .await
    };
    let (one, two) = tokio::join!(shard(1, &socket), shard(2, &port));
    one.is(1, &["1 failed, 1 passed", "shard 1/2"]);
    two.is(0, &["2 passed"]);
    effects();
    assert!(
        browser.try_wait().unwrap().is_none(),
        "the remote browser is not Waymark's to end"
    );
    browser.kill().await.unwrap();

    project
        .run("merge shards/1")
        .await
        .is(2, &["Shard 2/2 is missing"]);
    project
        .run("merge shards")
        .await
        .is(1, &["1 failed, 3 passed"]);
    assert_eq!(
        without_times(project.results("waymark-results")),
        without_times(project.results("local"))
    );
    assert!(
        project
            .path("waymark-results/evidence/c/attempt-1/failure.jpg")
            .exists()
    );

    let refused = project
        .run(&format!(
            "test --cdp {}?token=key-5151",
            stage.url().replace("http", "ws")
        ))
        .await;
    assert!(
        !refused
            .is(1, &["no browser could be reached at 127.0.0.1"])
            .contains("key-5151")
    );
}

/// Chromium sees the name `chrome` in place of this machine's address, as it would in a container of that name.
#[tokio::test]
async fn a_remote_browser_is_reached_under_another_name() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let (stage, project) = (Stage::showing(SHOP).await, Project::new());
    let (_browser, socket) = second_browser(&project).await;
    let browser = socket.split('/').nth(2).unwrap().to_owned();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let relay = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, mut head) = (
                tokio::net::TcpStream::connect(&browser).await.unwrap(),
                Vec::new(),
            );
            while !head.ends_with(b"\r\n\r\n") {
                head.push(near.read_u8().await.unwrap());
            }
            far.write_all(
                String::from_utf8(head)
                    .unwrap()
                    .replace("127.0.0.1", "chrome")
                    .as_bytes(),
            )
            .await
            .unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
        }
    });
    project.write("a.route", &stage, "", "read heading as title");
    project
        .run(&format!("test --cdp http://{relay}"))
        .await
        .is(0, &["1 passed"]);
}
