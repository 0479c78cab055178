//! An app that talks over one WebSocket.

use std::sync::Arc;
use std::time::Duration;

use async_tungstenite::tungstenite::Message;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use waymark_api::*;

use crate::support::{Stage, Task, Waymark, assert_reply};

#[derive(Default)]
struct Server {
    received: Vec<String>,
    /// Each with the pause before it, in milliseconds.
    answer: Vec<(u64, &'static str)>,
}

const STARTED: &str = r#"{"type":"started"}"#;

async fn serve() -> (Arc<Mutex<Server>>, String) {
    let (listener, server) = (
        TcpListener::bind("127.0.0.1:0").await.unwrap(),
        Arc::<Mutex<Server>>::default(),
    );
    let page = format!(
        r#"<h1>Claims</h1><label>Team <input></label><button id=hide onclick="say('Hidden')">Hide</button>
        <button disabled id=go onclick="say('Filed');s.send(JSON.stringify({{type:'file',team:$('input').value}}))">File</button>
        <button onclick="say('Total: '+total)">Sum up</button><script>let total=0;const s=new WebSocket('ws://{}/ws');
        s.onopen=()=>{{go.disabled=false;setInterval(()=>s.send('{{"type":"beat"}}'),150)}};s.onmessage=e=>total=JSON.parse(e.data).total??total</script>"#,
        listener.local_addr().unwrap()
    );
    let shared = server.clone();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(talk(stream, shared.clone()));
        }
    });
    (server, page)
}

async fn talk(stream: tokio::net::TcpStream, server: Arc<Mutex<Server>>) -> Option<()> {
    let mut socket = async_tungstenite::tokio::accept_async(stream).await.ok()?;
    loop {
        let text = socket.next().await?.ok()?.into_text().ok()?.to_string();
        if text.contains("file") {
            server.lock().received.push(text);
            let answer = server.lock().answer.clone();
            for (pause, frame) in answer {
                tokio::time::sleep(Duration::from_millis(pause)).await;
                socket.send(Message::text(frame)).await.ok()?;
            }
        }
    }
}

async fn taught() -> (Waymark, Stage, Task, Arc<Mutex<Server>>, String) {
    let (server, page) = serve().await;
    server.lock().answer = vec![(0, STARTED), (50, r#"{"type":"result","total":7}"#)];
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.as_str()).await);
    let task = waymark.task(&stage);
    let steps = "fill textbox \"Team\" \"Sales\"\nclick button \"Hide\"\nclick button \"File\"\nclick button \"Sum up\"\nread css=#note as total";
    assert_reply(&task.learn(steps).await, Status::Saved, &[]);
    server.lock().received.clear();
    (waymark, stage, task, server, page)
}

#[tokio::test]
async fn a_frame_is_a_write_and_a_heartbeat_is_none() {
    let (waymark, _stage, task, server, _) = taught().await;
    assert_reply(
        &task.dry_run().await,
        Status::Ok,
        &["stopped before step 3"],
    );
    assert_reply(
        &task.rehearse().await,
        Status::Ok,
        &["step 3", "cannot be held back"],
    );
    waymark.forget_contracts("do-the-job").await;
    assert_reply(
        &task.dry_run().await,
        Status::Ok,
        &["stopped before step 2"],
    );
    assert_reply(
        &task.rehearse().await,
        Status::Ok,
        &["step 3", "SOCKET /ws"],
    );
    assert_eq!(server.lock().received, [""; 0]);
    assert_reply(&task.replay().await, Status::Done, &["Total: 7"]);
    assert_reply(
        &task.dry_run().await,
        Status::Ok,
        &["stopped before step 3"],
    );
    assert_eq!(server.lock().received.len(), 1);
}

#[tokio::test]
async fn a_step_waits_for_the_frames_that_answered_it_and_minds_what_they_say() {
    let (_waymark, stage, task, server, page) = taught().await;
    server.lock().answer = vec![(0, STARTED), (2500, r#"{"type":"result","total":9}"#)];
    assert_reply(&task.replay().await, Status::Done, &["Total: 9"]);
    stage.set("/", page.replace("$('input').value", "'Legal'"));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &[r#"team = "Legal""#, "may have taken effect"],
    );
    stage.set("/", page);
    server.lock().answer = vec![
        (0, STARTED),
        (300, r#"{"type":"error","message":"The month is closed"}"#),
    ];
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["The month is closed"],
    );
}
