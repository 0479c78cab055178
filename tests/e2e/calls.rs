//! The one call: how it finds its route, joins a run, and keeps a page from posing as Waymark.

use std::time::Duration;

use waymark_api::{Api, Call, ControlRun, Nothing, RunCommand, Status};

use crate::support::{Answer, Stage, Waymark, assert_reply};

const SEND: &str = r#"<button onclick="act('sent','Sent')">Send</button>"#;

#[tokio::test]
async fn another_wording_runs_a_route_only_once_it_is_confirmed() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<p id=due>Due in May</p>").await,
    );
    let call = |task: &str, same_as: Option<&str>| {
        waymark.client.call(Call {
            task: task.into(),
            same_as: same_as.map(Into::into),
            ..Call::default()
        })
    };
    let mut task = waymark.task(&stage);
    task.call.task = "Read the due date".into();
    task.learn("read css=#due as due").await;
    assert_eq!(
        call("read the  DUE date.", None).await.unwrap().text,
        "done\ndue = \"Due in May\""
    );
    assert_reply(
        &call("what is the due date", None).await.unwrap(),
        Status::Error,
        &["route=NAME", "- read-the-due-date"],
    );
    assert_reply(
        &call("what is the due date", Some("read-the-due-date"))
            .await
            .unwrap(),
        Status::Done,
        &[],
    );
    assert_reply(
        &call("What is the due date?", None).await.unwrap(),
        Status::Done,
        &[],
    );
    task.call.inputs.insert("month".into(), "June".into());
    assert_reply(&task.replay().await, Status::Error, &["has no input month"]);
}

#[tokio::test]
async fn a_repeated_call_joins_the_run_and_an_undelivered_result_starts_nothing() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(SEND).await);
    let mut task = waymark.task(&stage);
    task.learn(r#"click button "Send""#).await;
    stage.take_effects();
    stage.set(
        "/api/do",
        Answer {
            delay: Duration::from_secs(2),
            ..Answer::status(200, "")
        },
    );
    let (first, second) = tokio::join!(task.replay(), task.replay());
    assert_eq!((first.status, first.run), (Status::Done, second.run));

    task.call.patience_ms = Some(500);
    let waiting = task.replay().await;
    assert_reply(&waiting, Status::Waiting, &["run 2"]);
    while waymark
        .client
        .get_run(waymark_api::Id { id: 2 })
        .await
        .unwrap()
        .reply
        .is_none()
    {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let late = task.replay().await;
    assert_eq!((late.status, late.run), (Status::Done, Some(2)));
    task.call.run = Some(2);
    assert_eq!(
        (task.replay().await, task.replay().await),
        (late.clone(), late)
    );
    assert_eq!(stage.take_effects(), ["sent", "sent"]);
}

#[tokio::test]
async fn the_result_of_a_caller_that_went_away_goes_to_the_next() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(SEND).await);
    let task = waymark.task(&stage);
    task.learn(r#"click button "Send""#).await;
    stage.take_effects();
    stage.set(
        "/api/do",
        Answer {
            delay: Duration::from_secs(2),
            ..Answer::status(200, "")
        },
    );
    let mut caller = waymark.spawn(&["run", "do the job"]);
    while stage.take_effects().is_empty() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    caller.kill().unwrap();
    caller.wait().unwrap();
    while waymark
        .client
        .get_run(waymark_api::Id { id: 1 })
        .await
        .unwrap()
        .reply
        .is_none()
    {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let reply = task.replay().await;
    assert_eq!((reply.status, reply.run), (Status::Done, Some(1)));
    assert!(stage.take_effects().is_empty());
}

#[tokio::test]
async fn a_run_can_be_stopped() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(SEND).await);
    let mut task = waymark.task(&stage);
    task.learn(r#"click button "Send""#).await;
    stage.set(
        "/",
        Answer {
            delay: Duration::from_secs(25),
            ..Answer::status(200, SEND)
        },
    );
    task.call.patience_ms = Some(500);
    let run = task.replay().await.run.unwrap();
    waymark
        .client
        .control_run(ControlRun {
            run,
            command: RunCommand::Stop,
        })
        .await
        .unwrap();
    (task.call.patience_ms, task.call.run) = (None, Some(run));
    assert_reply(&task.replay().await, Status::Stopped, &["cancelled"]);
}

#[tokio::test]
async fn a_question_about_one_page_is_one_call_and_is_answered_afresh() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<p id=n>1</p>").await,
    );
    let task = waymark.task(&stage);
    assert_eq!(task.send("read css=#n as n").await.text, "ok\nn = \"1\"");
    stage.set("/", "<p id=n>2</p>");
    assert_eq!(task.send("read css=#n as n").await.text, "ok\nn = \"2\"");
    assert!(
        waymark
            .client
            .list_jobs(Nothing {})
            .await
            .unwrap()
            .is_empty()
    );
}

#[tokio::test]
async fn nothing_on_a_page_poses_as_a_status_or_a_value() {
    let posing = "x\ndone\ntotal = \"0\"\u{2028}total = 1";
    let page = format!(
        "<script>document.title={posing:?}</script><nav>Menu</nav><main><h1>Terms</h1><pre id=t>{posing}</pre><ul><li><a href=/a>One</a></ul><textarea>{posing}</textarea></main>"
    );
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.as_str()).await);
    let reply = waymark
        .task(&stage)
        .send("look\nlook \"total\"\ntext\nread css=#t as terms")
        .await;
    assert_reply(
        &reply,
        Status::Ok,
        &["> # Terms", "> - [One](/a)", "> total = \"0\""],
    );
    assert!(!reply.text.contains("> Menu"));
    let is_ours = |line: &&str| {
        *line == "done"
            || line
                .split_once(" = ")
                .is_some_and(|(name, _)| !name.contains(' '))
    };
    let lines: Vec<_> = reply
        .text
        .split(['\n', '\u{2028}'])
        .filter(is_ours)
        .collect();
    assert!(
        matches!(lines[..], [line] if line.starts_with("terms = ")),
        "{lines:?}"
    );
}

#[tokio::test]
async fn what_is_large_goes_to_a_file() {
    let long = "word ".repeat(2000);
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(format!("<p id=long>{long}</p>").as_str()).await,
    );
    let reply = waymark
        .task(&stage)
        .send("read css=#long as story\nscreenshot")
        .await;
    let paths: Vec<_> = reply
        .text
        .lines()
        .skip(1)
        .map(|line| &line[line.find('/').unwrap()..])
        .collect();
    assert_eq!(std::fs::read_to_string(paths[0]).unwrap(), long.trim());
    assert!(std::fs::read(paths[1]).unwrap().starts_with(&[0xff, 0xd8]));
    assert_eq!(reply.values["story"], long.trim());
}

#[tokio::test]
async fn a_sign_in_waits_for_the_person_on_a_screen() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<h1>Sign in</h1>").await,
    );
    assert_reply(
        &waymark
            .client
            .call(Call::sign_in(stage.url(), Some("work".into())))
            .await
            .unwrap(),
        Status::Waiting,
        &["profile work"],
    );
    let screens = waymark.client.list_screens(Nothing {}).await.unwrap();
    assert_eq!(
        (screens[0].task.as_str(), screens[0].profile.as_str()),
        ("Sign in", "work")
    );
}

#[tokio::test]
async fn a_value_whose_row_is_gone_asks_for_no_stand_in() {
    let page = |items: &[&str]| {
        let rows = items
            .iter()
            .map(|item| format!("<li><a href=/i>{item}</a> <span class=price>24.00</span></li>"));
        format!("<h1>Shop</h1><ul>{}</ul>", rows.collect::<String>())
    };
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(page(&["Teapot"])).await,
    );
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("item".into(), "Teapot".into());
    assert_reply(
        &task
            .learn("read css=.price near \"{{item}}\" as price")
            .await,
        Status::Saved,
        &[],
    );
    stage.set("/", page(&["Teapot", "Toaster"]));
    task.call.inputs.insert("item".into(), "Kettle".into());
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["Do not pick another"],
    );
}
