//! Writes that are held against their contracts: what is in doubt afterwards, and what a repair has to prove.

use waymark_api::*;

use crate::support::{Answer, Stage, Task, Waymark, assert_reply};

const REPORT: &str = r#"<h1>Reports</h1><label>Title <input></label>
<button onclick="post('title='+$('input').value,'/api/reports').then(r=>say(r.ok?'Filed':''))">File report</button>
<button onclick="post('all','/api/wipe').then(()=>say('Done'))">Start over</button>"#;
const STEPS: &str = "fill textbox \"Title\" \"{{title}}\"\nclick! button \"File report\"";

async fn taught(page: &str) -> (Waymark, Stage, Task) {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    stage.set("/form", "<h1>Filed</h1>");
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("title".into(), "March".into());
    assert_reply(&task.learn(STEPS).await, Status::Saved, &[]);
    stage.take_effects();
    (waymark, stage, task)
}

async fn proof(waymark: &Waymark) -> String {
    let mut repairs = waymark
        .client
        .list_repairs(ListRepairs::default())
        .await
        .unwrap();
    repairs.remove(0).check_result.unwrap()
}

#[tokio::test]
async fn a_dropped_write_leaves_no_doubt_and_stays_dropped_if_the_page_tries_again() {
    let (_waymark, stage, task) = taught(REPORT).await;
    let retrying = "(function again(){post('title=April','/api/reports').catch(()=>get('/api/tried').then(again))})();Promise.reject()";
    stage.set(
        "/",
        REPORT.replace("post('title='+$('input').value,'/api/reports')", retrying),
    );
    let refused = task.replay().await;
    assert_reply(
        &refused,
        Status::Broken,
        &[
            r#"has title = "April" in place of "March""#,
            "nothing was sent",
        ],
    );
    assert!(!refused.text.contains("may have taken effect"));

    stage.set("/", REPORT);
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["title=March"]);
}

#[tokio::test]
async fn a_repair_sends_only_the_old_write_unless_its_author_confirms_another() {
    let (waymark, stage, task) = taught(REPORT).await;
    stage.set("/", REPORT.replace("File report", "Hand in"));
    assert_reply(&task.replay().await, Status::Broken, &["step 2"]);
    let wrong = task.send(r#"click button "Start over""#).await;
    assert_reply(
        &wrong,
        Status::Broken,
        &["it sends POST /api/wipe", "nothing was sent", "confirm"],
    );
    assert_eq!(stage.take_effects(), [""; 0]);
    assert_reply(
        &task.send(r#"click button "Hand in""#).await,
        Status::Done,
        &[],
    );
    assert!(
        proof(&waymark)
            .await
            .starts_with(r#"Proved: it sent POST /api/reports with "{{title}}""#)
    );
    waymark.client.reject_repair(Id { id: 1 }).await.unwrap();

    stage.set(
        "/",
        REPORT
            .replace("File report", "Lodge")
            .replace("/api/reports", "/api/files"),
    );
    assert_reply(&task.replay().await, Status::Broken, &["step 2"]);
    assert_reply(&task.send("confirm").await, Status::Error, &["in front of"]);
    assert_reply(
        &task.send("confirm\nclick button \"Lodge\"").await,
        Status::Done,
        &[],
    );
    assert!(
        proof(&waymark)
            .await
            .starts_with("The write has changed: it was POST /api/reports")
    );
    assert_eq!(stage.take_effects(), ["title=March", "title=March"]);
}

#[tokio::test]
async fn a_write_that_provably_did_nothing_is_not_in_doubt() {
    let (_waymark, stage, task) = taught(REPORT).await;
    for (answer, status, words) in [
        (Answer::status(429, ""), Status::Stopped, "429"),
        (
            Answer::status(422, r#"{"message":"That month is closed"}"#),
            Status::Broken,
            "That month is closed",
        ),
    ] {
        stage.set("/api/reports", answer);
        let reply = task.replay().await;
        assert_reply(&reply, status, &[words]);
        assert!(
            !reply.text.contains("may have taken effect"),
            "{}",
            reply.text
        );
    }
    stage.set("/api/reports", Answer::status(500, r#"{"message":"Oops"}"#));
    assert_reply(
        &task.replay().await,
        Status::Stopped,
        &["may have taken effect"],
    );
    assert_reply(&task.replay().await, Status::Waiting, &[]);
    assert_eq!(stage.take_effects().len(), 3);
}

#[tokio::test]
async fn a_form_that_comes_back_is_turned_down_only_if_its_message_is_about_a_field() {
    let form = "<h1>Reports</h1><form method=post action=/form><label>Title <input name=title></label><button>File report</button></form>";
    let (_waymark, stage, task) = taught(form).await;
    stage.set(
        "/form",
        format!("<p role=alert>That title is already taken</p>{form}"),
    );
    let reply = task.replay().await;
    assert_reply(&reply, Status::Broken, &["already taken"]);
    assert!(
        !reply.text.contains("may have taken effect"),
        "{}",
        reply.text
    );
    stage.set(
        "/form",
        format!("<p role=alert>The archive timed out</p>{form}"),
    );
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["may have taken effect"],
    );
}

#[tokio::test]
async fn huge_and_binary_bodies_pass_untouched_and_no_body_is_stored() {
    let page = REPORT.replace(
        "post('title='+$('input').value,'/api/reports')",
        "fetch('/api/reports',{method:'POST',body:window.body()})",
    ) + "<script>body=()=>'title='+$('input').value+'&note=private-note'</script>";
    let (waymark, stage, task) = taught(&page).await;
    for (body, length) in [
        ("'x'.repeat(1.9e6)", 1_900_000),
        ("new Uint8Array([1,2,3])", 3),
        ("new Blob([new Uint8Array(9)])", 9),
    ] {
        stage.set("/", format!("{page}<script>body=()=>{body}</script>"));
        assert_reply(&task.replay().await, Status::Done, &[]);
        assert_eq!(stage.take_effects()[0].len(), length);
    }
    let (_, file) = waymark.said(&["export", "do-the-job"]).await;
    assert!(
        file.contains(r#"carries "{{title}}" field="title""#) && !file.contains("private-note"),
        "{file}"
    );
}

#[tokio::test]
async fn a_route_without_contracts_gains_them_on_a_clean_run() {
    let (waymark, stage, task) = taught(REPORT).await;
    waymark.forget_contracts("do-the-job").await;
    assert_eq!(task.replay().await.text, "done");
    stage.set("/", REPORT.replace("$('input').value", "''"));
    assert_reply(&task.replay().await, Status::Broken, &["nothing was sent"]);
    assert_eq!(stage.take_effects(), ["title=March"]);
}

#[tokio::test]
async fn another_button_of_the_same_form_is_no_proved_repair() {
    let page = r#"<h1>Reports</h1><form method=post action=/form><label>Title <input name=title></label>
        <button name=intent value=draft>Keep for later</button><button name=intent value=file>File report</button></form>"#;
    let (_waymark, stage, task) = taught(page).await;
    stage.set(
        "/",
        page.replace("File report", "Hand in").replace(
            "<button name=intent value=file>",
            "<p><button name=intent value=file>",
        ),
    );
    assert_reply(&task.replay().await, Status::Broken, &["step 2"]);
    let wrong = task.send(r#"click button "Keep for later""#).await;
    assert_reply(
        &wrong,
        Status::Broken,
        &[r#"intent = "draft""#, "nothing was sent"],
    );
    assert_reply(
        &task.send(r#"click button "Hand in""#).await,
        Status::Done,
        &[],
    );
    assert_eq!(stage.take_effects(), ["title=March&intent=file"]);
}

#[tokio::test]
async fn a_write_to_another_records_path_is_dropped() {
    let page = REPORT.replace(
        "'title='+$('input').value,'/api/reports'",
        "'filed','/api/'+$('input').value+'/file'",
    );
    let (_waymark, stage, task) = taught(&page).await;
    stage.set("/", page.replace("$('input').value", "'April'"));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &[r#"POST /api/April/file lacks "March""#, "nothing was sent"],
    );
    assert_eq!(stage.take_effects(), [""; 0]);
}

#[tokio::test]
async fn a_list_that_a_widget_hides_may_not_choose_for_the_route() {
    let page = r#"<h1>Reports</h1><form method=post action=/form><label>Title <input name=title></label>
        <select name=term hidden><option>1 year<option>10 years</select><div>Term</div><button>File report</button></form>"#;
    let (_waymark, stage, task) = taught(page).await;
    stage.set("/", page.replace("<option>10", "<option selected>10"));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["10 years", "never chose"],
    );
    assert_eq!(stage.take_effects(), [""; 0]);
}
