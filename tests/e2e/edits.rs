//! Edits as the studio saves them. After each, a run does what the route says.

use waymark_api::*;
use waymark_route::{Action, Step};

use crate::support::{Stage, Waymark, assert_reply};

const ROUTE: &str = "do-the-job";

async fn edit(waymark: &Waymark, change: impl FnOnce(&mut Vec<Step>)) -> Result<RouteDetail> {
    let old = waymark
        .client
        .get_route(GetRoute {
            route: ROUTE.into(),
            version: None,
        })
        .await?;
    let mut steps = old.details.into_iter().map(|detail| detail.step).collect();
    change(&mut steps);
    waymark
        .client
        .save_route(SaveRoute {
            route: ROUTE.into(),
            base_version: old.shown_version,
            url: old.url,
            declared: None,
            steps,
        })
        .await
}

#[tokio::test]
async fn a_text_that_becomes_an_input_reaches_the_row_and_the_write() {
    let row = |name| {
        format!("<tr><td>{name}<td><button onclick=\"act('who={name}&note='+$('input').value.replace(' ','+'),'Noted')\">Note</button>").replace("who=Ann ", "who=Ann+")
    };
    let page = format!(
        "<h1>People</h1><label>Search <input></label><table><tr><th>Name<th>{}{}</table>",
        row("Ann Leeson"),
        row("Ann Lee")
    );
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.as_str()).await);
    let mut task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("fill textbox \"Search\" \"Ann Leeson\"\nclick @{Ann Leeson\" · > Note}")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();

    let fill = |text: &'static str| {
        move |steps: &mut Vec<Step>| steps[0].action = Action::Fill { text: text.into() }
    };
    assert!(
        edit(&waymark, fill("{{full name}}"))
            .await
            .unwrap_err()
            .message
            .contains("is no input")
    );
    edit(&waymark, fill("{{who}}")).await.unwrap();
    task.call.inputs.insert("who".into(), "Ann Lee".into());
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["who=Ann+Lee&note=Ann+Lee"]);
    stage.set(
        "/",
        page.replace("$('input').value", "'x'")
            .replace("who=Ann+Lee&", "who=Bo&"),
    );
    assert_reply(&task.replay().await, Status::Broken, &["nothing was sent"]);
}

#[tokio::test]
async fn a_step_with_another_control_is_untried_until_a_run_has_learned_it() {
    let page = r#"<h1>Account</h1><label>Password <input type=password></label><button onclick="say('Ask us')">Help</button>
        <button onclick="act('closed '+$('input').value,'Account closed')">Delete account</button>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let (task, mut other) = (waymark.task(&stage), waymark.task(&stage));
    other.call.task = "other".into();
    assert_reply(
        &other.learn("click button \"Delete account\"").await,
        Status::Saved,
        &[],
    );
    assert_reply(
        &task
            .learn("fill textbox \"Password\" \"first-word\"\nclick button \"Help\"")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();
    let pointed = waymark
        .client
        .get_route(GetRoute {
            route: "other".into(),
            version: None,
        })
        .await
        .unwrap()
        .details
        .remove(0)
        .step
        .target;

    let saved = edit(&waymark, |steps| {
        (steps[0].action, steps[1].target) = (
            Action::Fill {
                text: "second-word".into(),
            },
            pointed,
        )
    })
    .await
    .unwrap();
    let lines: Vec<_> = saved
        .details
        .iter()
        .map(|detail| detail.line.as_str())
        .collect();
    assert_eq!(
        lines,
        [
            r#"fill textbox "Password" "{{secret:password_2}}""#,
            r#"click! button "Delete account""#
        ]
    );
    assert_eq!(saved.details[1].step.intent, r#"Click "Delete account""#);
    assert_reply(&task.dry_run().await, Status::Ok, &["stopped before"]);
    assert_eq!(stage.take_effects(), [""; 0]);

    assert_reply(
        &task.replay().await,
        Status::Done,
        &["its checks were learned"],
    );
    assert_eq!(stage.take_effects(), ["closed second-word"]);
    let learned = edit(&waymark, |_| {}).await.unwrap();
    assert!(
        learned.details[1]
            .checks
            .iter()
            .any(|check| check.contains("Account closed"))
    );
}
