//! Writes that are no plain request of the page: beacons, and those of workers.

use waymark_api::*;

use crate::support::{Answer, Stage, Waymark, assert_reply};

fn script(code: &str) -> Answer {
    Answer {
        headers: vec![("Content-Type".into(), "text/javascript".into())],
        ..code.into()
    }
}

const SEND: &str = "e=>fetch('/api/unseen',{method:'POST',body:'title='+e.data})";

async fn check_writes_by(set_up: &str, send: &str, worker: &str) {
    let page = format!(
        r#"<h1>Note</h1><label>Title <input></label><script>const text=()=>$('input').value;
        (async()=>{{{set_up};$('label').insertAdjacentHTML('afterend',`<button onclick="{send};say('Starred')">Star</button>`)}})()</script>"#
    );
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.as_str()).await);
    stage.set("/api/worker.js", script(worker));
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("fill textbox \"Title\" \"Tide\"\nclick button \"Star\"")
            .await,
        Status::Saved,
        &[],
    );
    assert_eq!(stage.take_effects(), ["title=Tide"]);
    assert_reply(
        &task.dry_run().await,
        Status::Ok,
        &["stopped before step 2", "would change data"],
    );

    waymark.forget_contracts("do-the-job").await;
    assert_reply(
        &task.dry_run().await,
        Status::Ok,
        &["stopped before step 2", "may change data"],
    );
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["title=Tide"]);

    stage.set("/", page.replace("$('input').value", "'Ebb'"));
    assert_reply(&task.replay().await, Status::Broken, &["nothing was sent"]);
    assert_eq!(stage.take_effects(), [""; 0]);

    stage.set("/", page.as_str());
    stage.set("/api/unseen", Answer::status(500, ""));
    assert_reply(&task.replay().await, Status::Stopped, &["500"]);
}

#[tokio::test]
async fn a_beacon_is_a_write() {
    check_writes_by(
        "",
        "navigator.sendBeacon('/api/unseen','title='+text())",
        "",
    )
    .await;
}

#[tokio::test]
async fn a_workers_request_is_a_write() {
    check_writes_by(
        "window.w=new Worker('/api/worker.js')",
        "w.postMessage(text())",
        &format!("onmessage={SEND}"),
    )
    .await;
}

#[tokio::test]
async fn a_shared_workers_request_is_a_write() {
    let worker = format!("onconnect=c=>c.ports[0].onmessage={SEND}");
    check_writes_by(
        "window.w=new SharedWorker('/api/worker.js')",
        "w.port.postMessage(text())",
        &worker,
    )
    .await;
}

#[tokio::test]
async fn a_service_workers_request_is_a_write() {
    let set_up = "window.w=await navigator.serviceWorker.register('/api/worker.js');while(!w.active)await get('/api/idle')";
    check_writes_by(
        set_up,
        "w.active.postMessage(text())",
        &format!("onmessage={SEND}"),
    )
    .await;
}

#[tokio::test]
async fn a_graphql_query_reads_and_a_dry_run_holds_back_a_write_that_is_new() {
    let page = r#"<h1>Away</h1><button onclick="post(JSON.stringify({query:'{ me }'})).then(()=>say('Loaded'))">Show</button>
        <label>Note <input value=Monday oninput="clearTimeout(window.t);t=setTimeout(()=>value=='Monday'||post(value),400)"></label>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("day".into(), "Monday".into());
    assert_reply(
        &task
            .learn("click button \"Show\"\nfill textbox \"Note\" \"{{day}}\"")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();
    task.call.inputs.insert("day".into(), "Friday".into());
    assert_reply(
        &task.dry_run().await,
        Status::Ok,
        &["stopped at step 2", "held back"],
    );
    assert_eq!(stage.take_effects(), [r#"{"query":"{ me }"}"#]);
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), [r#"{"query":"{ me }"}"#, "Friday"]);
}

const NOTE: &str = "fill textbox \"Title\" \"Tide\"\nclick button \"Star\"";

#[tokio::test]
async fn an_installed_workers_outbox_is_held_in_a_rehearsal_and_awaited_in_a_run() {
    let page = r#"<h1>Note</h1><label>Title <input></label><script>navigator.serviceWorker.register('/api/worker.js',{scope:'/'});
        (async()=>{while(!navigator.serviceWorker.controller)await get('/api/idle');
        $('label').insertAdjacentHTML('afterend',`<button onclick="post('title='+$('input').value,'/api/unseen').then(()=>say('Starred'))">Star</button>`)})()</script>"#;
    let worker = "onactivate=e=>e.waitUntil(clients.claim());onfetch=e=>{if(e.request.method!='POST')return;e.respondWith(new Response('{}'));
        e.waitUntil(e.request.text().then(body=>new Promise(r=>setTimeout(r,200)).then(()=>fetch(e.request.url,{method:'POST',body}))))}";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let mut worker = script(worker);
    worker
        .headers
        .push(("Service-Worker-Allowed".into(), "/".into()));
    stage.set("/api/worker.js", worker);
    let task = waymark.task(&stage);
    assert_reply(&task.learn(NOTE).await, Status::Saved, &[]);
    assert_eq!(stage.take_effects(), ["title=Tide"]);

    assert_reply(&task.rehearse().await, Status::Ok, &["title = Tide"]);
    assert_eq!(stage.take_effects(), [""; 0]);
    stage.set("/api/unseen", Answer::status(500, ""));
    assert_reply(&task.replay().await, Status::Stopped, &["500"]);
}

#[tokio::test]
async fn a_dry_runs_page_saves_nothing_as_it_goes() {
    let page = r#"<h1>Note</h1><label>Title <input oninput="window.dirty=1"></label>
        <button onclick="dirty=0;act('title='+$('input').value,'Starred')">Star</button>
        <script>onpagehide=()=>window.dirty&&navigator.sendBeacon('/api/unseen','unsaved')</script>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let task = waymark.task(&stage);
    assert_reply(&task.learn(NOTE).await, Status::Saved, &[]);
    for _ in 0..2 {
        assert_reply(
            &task.dry_run().await,
            Status::Ok,
            &["stopped before step 2"],
        );
    }
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["title=Tide"; 2]);
}
