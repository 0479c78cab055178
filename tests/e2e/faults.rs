//! Pages and sites that misbehave, and runs side by side.

use std::time::Duration;

use serde_json::json;
use waymark_api::Status;

use crate::support::{Answer, Stage, Waymark, assert_reply};

fn page(script: &str) -> String {
    format!(
        "<h1>Till</h1><button id=b onclick=\"act('paid', 'Done')\">Pay</button><script>{script}</script>"
    )
}

#[tokio::test]
async fn a_page_that_never_yields_stops_the_run_and_the_next_one_works() {
    let stage = Stage::showing(page("")).await;
    let waymark = Waymark::with_settings(json!({"step_timeout_s": 5})).await;
    let task = waymark.task(&stage);
    assert_reply(
        &task.learn("click button \"Pay\"").await,
        Status::Saved,
        &[],
    );
    let hangs = Answer {
        delay: Duration::from_secs(600),
        ..page("").into()
    };
    let breaks_off = Answer {
        headers: vec![("Content-Encoding".into(), "gzip".into())],
        ..page("").into()
    };
    for fault in [
        page("for (;;);").into(),
        page("for (;;) alert('Again')").into(),
        page("b.onclick = () => { for (;;); }").into(),
        hangs,
        breaks_off,
    ] {
        stage.take_effects();
        stage.set("/", fault.clone());
        let reply = task.replay().await;
        assert_eq!(reply.status, Status::Stopped, "{fault:?}: {}", reply.text);
        stage.set("/", page(""));
        assert_reply(&task.send("restart").await, Status::Done, &[]);
        assert_eq!(stage.take_effects(), ["paid"], "{fault:?}");
    }
}

#[tokio::test]
async fn a_dropped_connection_is_named() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (waymark, stage) = (Waymark::start().await, Stage::showing("").await);
    let mut task = waymark.task(&stage);
    task.call.url = Some(format!("http://{}/", listener.local_addr().unwrap()));
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    assert_reply(
        &task.replay().await,
        Status::Stopped,
        &["could not be reached"],
    );
}

#[tokio::test]
async fn eight_runs_at_once_keep_to_their_own_pages() {
    let stage = Stage::showing("<h1>Echo</h1><label>Word <input id=w></label><button onclick=\"act(w.value, 'Done').then(() => echo.textContent = w.value)\">Go</button><p>Heard: <b id=echo>nothing</b></p>").await;
    let waymark = Waymark::start().await;
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("word".into(), "first".into());
    assert_reply(
        &task
            .learn(
                "fill textbox \"Word\" \"{{word}}\"\nclick button \"Go\"\nread css=#echo as echo",
            )
            .await,
        Status::Saved,
        &[],
    );
    let mut tasks = Vec::new();
    for number in 0..8 {
        let copy = waymark_api::Api::duplicate_route(
            &waymark.client,
            waymark_api::RouteRef {
                route: "do-the-job".into(),
            },
        )
        .await
        .unwrap();
        let mut own = task.clone();
        (own.call.task, own.call.profile) = (copy.name, Some(format!("profile{}", number % 2)));
        own.call
            .inputs
            .insert("word".into(), format!("word{number}"));
        tasks.push(own);
    }
    let replies = futures::future::join_all(tasks.iter().map(|task| task.replay())).await;
    for (number, reply) in replies.iter().enumerate() {
        assert_reply(reply, Status::Done, &[&format!("echo = \"word{number}\"")]);
    }
    assert_eq!(stage.take_effects().len(), 9);
}

#[tokio::test]
async fn a_result_that_its_caller_never_had_outlives_the_engine() {
    let stage = Stage::showing(page("")).await;
    let mut waymark = Waymark::start().await;
    waymark.task(&stage).learn("click button \"Pay\"").await;
    stage.set(
        "/api/do",
        Answer {
            delay: Duration::from_millis(300),
            .."".into()
        },
    );
    let mut impatient = waymark.task(&stage);
    impatient.call.patience_ms = Some(100);
    assert_reply(&impatient.replay().await, Status::Waiting, &["still going"]);
    let runs = async || {
        waymark_api::Api::list_runs(&waymark.client, Default::default())
            .await
            .unwrap()
    };
    crate::support::until(async || {
        runs()
            .await
            .first()
            .is_some_and(|run| run.took_ms.is_some())
    })
    .await;
    waymark.restart().await;
    assert_eq!(waymark.task(&stage).replay().await.run, Some(1));
    assert_eq!(stage.take_effects(), ["paid"; 2]);
    assert_eq!(waymark.task(&stage).replay().await.run, Some(2));
}
