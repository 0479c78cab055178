//! A rehearsal runs in a copy of its profile, and nothing of it reaches the site or the profile, then or later.

use serde_json::{Value, json};
use waymark_api::{Api, Call, Inputs, ListRepairs, Nothing, Purpose, RunState, Status};

use crate::support::{Answer, Stage, Task, Waymark, assert_reply, until};

/// It queues each order before it sends it, and sends what is queued when it loads, is left, or has failed.
const OUTBOX: &str =
    "<h1>Shop</h1><label>Item <input id=i></label><button onclick=order()>Order</button><script>
    const flush = () => localStorage.queued && post(localStorage.queued).then(
        answer => { if (answer.ok) { localStorage.removeItem('queued'); say('Ordered') } },
        () => setTimeout(flush, 20));
    const order = () => { localStorage.queued = 'item=' + i.value; flush() };
    addEventListener('pagehide', flush);
    flush();
</script>";
const TILL: &str = "<h1>Shop</h1><label>Item <input id=i></label>
    <button onclick=\"post('item=' + i.value).then(answer => say(answer.ok ? 'Ordered' : ''))\">Order</button>";
const ORDER: &str = "fill textbox \"Item\" \"{{item}}\"\nclick! button \"Order\"";
const NOTHING: [&str; 0] = [];

fn ordering(waymark: &Waymark, stage: &Stage, item: &str) -> Task {
    let mut task = waymark.task(stage);
    task.call.inputs = Inputs::from([("item".into(), item.into())]);
    task
}

async fn shop(page: &str) -> (Waymark, Stage) {
    let waymark = Waymark::with_settings(json!({ "notifications": false })).await;
    let stage = Stage::showing(page).await;
    ordering(&waymark, &stage, "rice")
        .learn_at_once(ORDER)
        .await;
    stage.take_effects();
    (waymark, stage)
}

fn rehearsal(task: &Task) -> Call {
    Call {
        rehearse: true,
        purpose: Purpose::Replay,
        ..task.call.clone()
    }
}

async fn json_of(waymark: &Waymark, arguments: &[&str], code: i32) -> Value {
    let (given, said) = waymark.said(&[arguments, &["--json"]].concat()).await;
    assert_eq!(given, code, "{said}");
    serde_json::from_str(&said).unwrap()
}

fn copies(waymark: &Waymark) -> usize {
    std::fs::read_dir(waymark.home.rehearsals()).map_or(0, Iterator::count)
}

async fn until_its_browser_is_gone(waymark: &Waymark) {
    until(async || {
        waymark
            .browser_processes(|line| line.contains("/rehearsals/"))
            .is_empty()
    })
    .await;
}

#[tokio::test]
async fn an_app_that_queues_the_dropped_write_never_sends_it() {
    let (mut waymark, stage) = shop(OUTBOX).await;
    let shown = json_of(
        &waymark,
        &["rehearse", "do-the-job", "--input", "item=tea"],
        0,
    )
    .await;
    assert_eq!(
        (&shown["status"], &shown["held"][0]["method"]),
        (&json!("ok"), &json!("POST")),
        "{shown}"
    );
    assert_eq!(copies(&waymark), 0);
    until_its_browser_is_gone(&waymark).await;

    // The contract stops this one, and the page is not left as gently.
    stage.set("/", OUTBOX.replace("i.value", "'beans'"));
    assert_reply(
        &ordering(&waymark, &stage, "tea").rehearse().await,
        Status::Broken,
        &[],
    );
    stage.set("/", OUTBOX);

    assert_reply(
        &ordering(&waymark, &stage, "milk").replay().await,
        Status::Done,
        &[],
    );
    waymark.restart().await;
    assert_reply(
        &ordering(&waymark, &stage, "salt").replay().await,
        Status::Done,
        &[],
    );
    assert_eq!(stage.take_effects(), ["item=milk", "item=salt"]);
}

#[tokio::test]
async fn the_copy_has_what_the_profile_holds_whether_its_browser_runs_or_not() {
    let page = "<h1>Drawer</h1><label>Word <input id=w></label><button onclick=keep()>Keep</button><p id=all></p><script>
        const shelf = (mode, use) => new Promise(done => {
            const opening = indexedDB.open('drawer');
            opening.onupgradeneeded = () => opening.result.createObjectStore('s');
            opening.onsuccess = () => {
                const deal = opening.result.transaction('s', mode), asked = use(deal.objectStore('s'));
                deal.oncomplete = () => done(asked.result);
            };
        });
        const keep = async () => {
            document.cookie = 'session=' + w.value;
            document.cookie = 'lasting=' + w.value + '; max-age=9999';
            localStorage.word = w.value;
            await shelf('readwrite', s => s.put(w.value, 'word'));
            await navigator.serviceWorker.register('/api/worker.js');
            say('Kept');
        };
        shelf('readonly', s => s.get('word')).then(async word => {
            const workers = (await navigator.serviceWorker.getRegistrations()).length;
            all.textContent = ['Has', ...document.cookie.split('; ').sort(), localStorage.word, word, workers].join(' ');
        });
    </script>";
    let (mut waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let mut worker = Answer::from("");
    worker
        .headers
        .push(("Content-Type".into(), "text/javascript".into()));
    stage.set("/api/worker.js", worker);
    let task = |waymark: &Waymark, name: &str, word: &str| {
        let mut task = waymark.task(&stage);
        (task.call.task, task.call.inputs) =
            (name.into(), Inputs::from([("word".into(), word.into())]));
        task
    };
    let keep = "fill textbox \"Word\" \"{{word}}\"\nclick button \"Keep\"\nexpect \"Kept\"";
    task(&waymark, "keep", "old").learn_at_once(keep).await;
    let look = "expect css=#all \"lasting={{word}} session={{word}} {{word}} {{word}} 1\"";
    task(&waymark, "look", "old").learn_at_once(look).await;
    assert_reply(
        &task(&waymark, "keep", "new").replay().await,
        Status::Done,
        &[],
    );
    assert_reply(
        &task(&waymark, "look", "new").rehearse().await,
        Status::Done,
        &[],
    );

    assert_reply(
        &task(&waymark, "keep", "rehearsed").rehearse().await,
        Status::Done,
        &[],
    );
    waymark.restart().await;
    assert_reply(
        &task(&waymark, "look", "new").rehearse().await,
        Status::Done,
        &[],
    );
}

#[tokio::test]
async fn the_next_engine_removes_the_copy_of_one_that_was_killed() {
    let (mut waymark, stage) = shop(TILL).await;
    stage.set("/", Answer::never());
    let (client, call) = (
        waymark.client.clone(),
        rehearsal(&ordering(&waymark, &stage, "tea")),
    );
    let crash = async {
        let has_a_tab =
            |line: &str| line.contains("/rehearsals/") && line.contains("--type=renderer");
        until(async || !waymark.browser_processes(has_a_tab).is_empty()).await;
        waymark.crash().await;
    };
    assert!(tokio::join!(client.call(call), crash).0.is_err());
    until_its_browser_is_gone(&waymark).await;
    until(async || copies(&waymark) == 0).await;
}

#[tokio::test]
async fn a_rehearsal_neither_joins_a_run_nor_minds_or_lifts_its_doubt() {
    let (mut waymark, stage) = shop(TILL).await;
    stage.set("/api/do", Answer::never());
    let (client, task) = (waymark.client.clone(), ordering(&waymark, &stage, "tea"));
    let meanwhile = async {
        stage.until_posted("item=tea").await;
        assert_reply(&task.rehearse().await, Status::Ok, &["tea"]);
        waymark.crash().await;
    };
    assert!(
        tokio::join!(client.call(task.call.clone()), meanwhile)
            .0
            .is_err()
    );
    let task = ordering(&waymark, &stage, "tea");
    assert_reply(&task.rehearse().await, Status::Ok, &[]);
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["may have taken effect"],
    );
    let each = Some(json!([{ "item": "tea" }]).to_string());
    let batch = waymark
        .client
        .call(Call {
            each,
            ..rehearsal(&task)
        })
        .await
        .unwrap();
    assert_reply(&batch, Status::Error, &[]);
    assert_eq!(stage.take_effects(), ["item=tea"]);
}

#[tokio::test]
async fn all_routes_are_rehearsed_with_their_last_inputs_and_none_is_retired() {
    let (waymark, stage) = shop(TILL).await;
    let steps = ["One", "Two", "Three"];
    let buttons = |names: &[&str]| {
        let button = |name: &&str| format!("<button onclick=\"say('At {name}')\">{name}</button>");
        names.iter().map(button).collect::<String>()
    };
    stage.set("/tour", buttons(&steps));
    let mut tour = waymark.task(&stage);
    (tour.call.task, tour.call.url) = ("a tour".into(), Some(stage.url() + "tour"));
    tour.learn_at_once(
        &steps
            .map(|name| format!("click button \"{name}\""))
            .join("\n"),
    )
    .await;

    let shown = json_of(&waymark, &["rehearse", "do-the-job"], 2).await;
    assert_eq!(shown["held"], json!([]), "{shown}");
    assert_reply(
        &ordering(&waymark, &stage, "milk").replay().await,
        Status::Done,
        &[],
    );
    stage.take_effects();
    for left in [&steps[1..], &steps[..1]] {
        stage.set("/tour", buttons(left));
        let shown = json_of(&waymark, &["rehearse", "--all"], 1).await;
        let [tour, order] = [0, 1].map(|at| &shown["routes"][at]);
        assert_eq!(
            (&tour["status"], &order["status"]),
            (&json!("broken"), &json!("ok")),
            "{shown}"
        );
        assert!(shown["held"].to_string().contains("milk"), "{shown}");
    }
    assert_reply(
        &tour.send("drop").await,
        Status::Error,
        &["no run of it is broken"],
    );
    assert_eq!(stage.take_effects(), NOTHING);
}

#[tokio::test]
async fn a_schedule_rehearses_in_silence_until_the_route_breaks() {
    let (waymark, stage) = shop(TILL).await;
    assert_reply(
        &ordering(&waymark, &stage, "milk").replay().await,
        Status::Done,
        &[],
    );
    stage.take_effects();
    json_of(
        &waymark,
        &[
            "schedule",
            "add",
            "do-the-job",
            "*/2 * * * * *",
            "--rehearse",
        ],
        0,
    )
    .await;
    assert!(
        waymark
            .said(&["schedule", "list"])
            .await
            .1
            .contains("(rehearsal)")
    );
    for (page, state) in [
        (TILL, RunState::Rehearsed),
        ("<h1>Shop</h1>", RunState::Broken),
    ] {
        stage.set("/", page);
        until(async || {
            let last = waymark
                .client
                .list_schedules(Nothing {})
                .await
                .unwrap()
                .remove(0)
                .last;
            last.is_some_and(|last| {
                last.state == state && last.news.is_some() == (state == RunState::Broken)
            })
        })
        .await;
    }
    assert_eq!(stage.take_effects(), NOTHING);
}

#[tokio::test]
async fn a_rehearsal_signs_only_its_copy_in_and_speaks_for_no_repair() {
    let door = "<h1>Sign in</h1><form method=post action=/home><label>Login <input name=l></label>
        <label>Password <input name=p type=password></label><button>Sign in</button></form>";
    let home =
        |name: &str| format!("<h1>Home</h1><button onclick=\"say('All is well')\">{name}</button>");
    let (waymark, stage) = (Waymark::start().await, Stage::showing(door).await);
    stage.set("/home", home("Show details"));
    let mut task = waymark.task(&stage);
    let steps = "fill textbox \"Login\" \"ada\"\nfill textbox \"Password\" \"amber-kite\"\nclick button \"Sign in\"\nclick button \"Show details\"";
    task.learn_at_once(steps).await;
    stage.set("/home", home("View details"));
    task.call.profile = Some("other".into());
    for words in ["healed", "done"] {
        assert_reply(&task.rehearse().await, Status::Done, &[words]);
    }
    let sites = waymark.client.list_sites(Nothing {}).await.unwrap();
    assert!(
        sites[0]
            .sign_ins
            .iter()
            .all(|state| state.profile != "other"),
        "{sites:?}"
    );
    assert_eq!(waymark.home.profile_names(), ["default"]);
    let repairs = waymark
        .client
        .list_repairs(ListRepairs::default())
        .await
        .unwrap();
    assert_eq!(repairs[0].clean_runs, 0);
}
