//! What happens when a step breaks: repairs, their policies and approval, risky steps in doubt, rebuilt sites.

use waymark_api::*;
use waymark_route::{Policy, RepairKind};

use crate::support::{Answer, Stage, Task, Waymark, assert_reply};

fn buttons(names: &[&str]) -> String {
    let button =
        |name: &&str| format!(r#"<button onclick="act('{name}','Done: {name}')">{name}</button>"#);
    format!(
        "<h1>Desk</h1>{}",
        names.iter().map(button).collect::<String>()
    )
}

async fn taught(names: &[&str]) -> (Waymark, Stage, Task) {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(buttons(names).as_str()).await,
    );
    let task = waymark.task(&stage);
    let steps: Vec<_> = names
        .iter()
        .map(|name| format!("click button \"{name}\""))
        .collect();
    assert_reply(&task.learn(&steps.join("\n")).await, Status::Saved, &[]);
    stage.take_effects();
    (waymark, stage, task)
}

async fn pending(waymark: &Waymark) -> Vec<Repair> {
    waymark
        .client
        .list_repairs(ListRepairs::default())
        .await
        .unwrap()
}

async fn set_policy(waymark: &Waymark, policy: Policy) {
    waymark
        .client
        .set_policy(SetPolicy {
            route: "do-the-job".into(),
            policy,
        })
        .await
        .unwrap();
}

#[tokio::test]
async fn one_line_rewrites_one_step_and_nothing_is_repeated() {
    let (waymark, stage, task) = taught(&["Alpha", "Export CSV", "Omega"]).await;
    stage.set("/", buttons(&["Alpha", "Spreadsheet", "Omega"]).as_str());
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &[
            "step 2 of 3",
            "Export CSV",
            "step 1 ran",
            r#"button "Spreadsheet""#,
        ],
    );
    assert_reply(
        &task.send(r#"read heading "Desk" as title"#).await,
        Status::Error,
        &["an action has to replace it"],
    );
    assert_reply(
        &task
            .send("click button \"Spreadsheet\"\nclick button \"Omega\"")
            .await,
        Status::Error,
        &["insert STEP"],
    );
    assert_reply(
        &task.send(r#"click heading "Desk""#).await,
        Status::Broken,
        &["did not repair it", "ledger"],
    );
    assert_reply(
        &task.send(r#"click button "Spreadsheet""#).await,
        Status::Done,
        &["step 2 repaired"],
    );
    assert_eq!(stage.take_effects(), ["Alpha", "Spreadsheet", "Omega"]);

    let [repair] = &pending(&waymark).await[..] else {
        panic!("one repair is pending")
    };
    assert_eq!(
        (repair.step, repair.author, repair.change.kind),
        (2, Author::Agent, RepairKind::Replace)
    );
    assert!(
        repair.before_picture.is_some()
            && repair.after_picture.is_some()
            && repair.check_result.is_some()
    );
    assert!(
        repair
            .differs
            .contains(&r#"name was "Export CSV", is "Spreadsheet""#.to_owned()),
        "{:?}",
        repair.differs
    );
    assert_eq!(task.replay().await.text, "done");

    stage.set("/", buttons(&["Alpha", "Export CSV", "Omega"]).as_str());
    assert_eq!(task.replay().await.text, "done");

    stage.set("/", buttons(&["Alpha", "Spreadsheet", "Omega"]).as_str());
    waymark
        .client
        .reject_repair(Id { id: repair.id })
        .await
        .unwrap();
    assert_reply(&task.replay().await, Status::Broken, &["step 2 of 3"]);
}

#[tokio::test]
async fn a_repair_cannot_put_one_row_in_an_inputs_place() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(buttons(&["Ada", "Bob"]).as_str()).await,
    );
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("who".into(), "Ada".into());
    assert_reply(
        &task.learn(r#"click button "{{who}}""#).await,
        Status::Saved,
        &["inputs: who"],
    );
    stage.take_effects();
    task.call.inputs.insert("who".into(), "Cy".into());
    task.call.run = task.replay().await.run;
    assert_reply(
        &task.send(r#"click button "Bob""#).await,
        Status::Error,
        &["follows the input who"],
    );
    assert!(stage.take_effects().is_empty() && pending(&waymark).await.is_empty());
}

#[tokio::test]
async fn steps_are_inserted_and_dropped() {
    let (waymark, stage, task) = taught(&["Alpha", "Beta", "Gamma", "Delta", "Omega"]).await;
    let unlock = r#"<button onclick="this.insertAdjacentHTML('afterend',`<button onclick=&quot;act('Alpha','Done: Alpha')&quot;>Alpha</button>`)">Unlock</button>"#;
    stage.set(
        "/",
        (buttons(&["Beta", "Gamma", "Omega"]) + unlock).as_str(),
    );
    assert_reply(&task.replay().await, Status::Broken, &["step 1 of 5"]);
    assert_reply(
        &task.send(r#"insert click button "Unlock""#).await,
        Status::Broken,
        &["step 5 of 6", "Delta"],
    );
    assert_reply(
        &task.send("drop").await,
        Status::Waiting,
        &["waymark approve 2"],
    );
    for repair in pending(&waymark).await.iter().rev() {
        waymark
            .client
            .approve_repair(Id { id: repair.id })
            .await
            .unwrap();
    }
    // The first call takes the waiting run further, and the second is a run of its own.
    for _ in 0..2 {
        assert_reply(&task.replay().await, Status::Done, &[]);
        assert_eq!(stage.take_effects(), ["Alpha", "Beta", "Gamma", "Omega"]);
    }
}

#[tokio::test]
async fn a_dropped_write_is_not_left_out_until_that_is_approved() {
    let (waymark, stage, task) = taught(&["Alpha", "Beta", "Gamma", "Omega"]).await;
    stage.set("/", buttons(&["Beta", "Gamma", "Omega"]));
    assert_reply(&task.replay().await, Status::Broken, &["step 1 of 4"]);
    for reply in [task.send("drop").await, task.replay().await] {
        assert_reply(&reply, Status::Waiting, &["waymark approve 1"]);
    }
    assert_eq!(stage.take_effects(), [""; 0]);

    let id = pending(&waymark).await[0].id;
    waymark.client.approve_repair(Id { id }).await.unwrap();
    assert_reply(&task.send("restart").await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["Beta", "Gamma", "Omega"]);
}

#[tokio::test]
async fn under_ask_a_heal_waits_for_a_person_and_a_rejection_is_remembered() {
    let (waymark, stage, task) = taught(&["Export CSV"]).await;
    set_policy(&waymark, Policy::Ask).await;
    let reworded = |name| buttons(&["Export CSV"]).replace(">Export CSV<", name);
    stage.set("/", reworded(">Export as CSV<").as_str());
    for _ in 0..2 {
        assert_reply(
            &task.replay().await,
            Status::Waiting,
            &["waymark approve 1"],
        );
    }
    waymark.client.reject_repair(Id { id: 1 }).await.unwrap();
    assert_reply(&task.replay().await, Status::Broken, &["was rejected"]);
    stage.set("/", reworded(">Download CSV<").as_str());
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["waymark approve 2"],
    );
    assert!(stage.take_effects().is_empty());
    assert_eq!(waymark.command(&["approve", "2"]).status.code(), Some(2));
    assert!(waymark.command(&["approve", "2", "--yes"]).status.success());
    assert_eq!(task.replay().await.text, "done");
    assert_eq!(stage.take_effects(), ["Export CSV"]);
}

#[tokio::test]
async fn under_auto_three_clean_runs_approve_a_heal() {
    let (waymark, stage, task) = taught(&["Export CSV"]).await;
    set_policy(&waymark, Policy::Auto).await;
    stage.set(
        "/",
        buttons(&["Export CSV"])
            .replace(">Export CSV<", ">Export as CSV<")
            .as_str(),
    );
    assert_reply(&task.replay().await, Status::Done, &["step 1 healed"]);
    for still_pending in [1, 1, 0] {
        assert_reply(&task.replay().await, Status::Done, &[]);
        assert_eq!(pending(&waymark).await.len(), still_pending);
    }
}

#[tokio::test]
async fn a_repair_of_a_risky_step_is_used_only_once_it_is_approved() {
    let (waymark, stage, task) = taught(&["Pay"]).await;
    stage.set("/", buttons(&["Settle"]).as_str());
    assert_reply(&task.replay().await, Status::Broken, &[]);
    assert_reply(
        &task.send(r#"click button "Settle""#).await,
        Status::Done,
        &[],
    );
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["waymark approve 1"],
    );
    waymark.client.approve_repair(Id { id: 1 }).await.unwrap();
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["Settle", "Settle"]);
}

#[tokio::test]
async fn a_risky_step_in_doubt_is_not_sent_again_without_restart() {
    let (mut waymark, stage, _) = taught(&["Pay"]).await;
    stage.set("/api/do", Answer::status(500, ""));
    assert_reply(
        &waymark.task(&stage).replay().await,
        Status::Stopped,
        &["500", "may have taken effect"],
    );
    stage.set("/api/do", "");
    waymark.restart().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["may have taken effect", "restart"],
    );
    assert_eq!(stage.take_effects(), ["Pay"]);
    assert_reply(&task.send("restart").await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["Pay"]);
}

#[tokio::test]
async fn a_sign_in_page_or_an_outage_changes_no_route_and_no_ranking() {
    let (waymark, stage, task) = taught(&["Alpha"]).await;
    let route = || {
        waymark.client.get_route(GetRoute {
            route: "do-the-job".into(),
            version: None,
        })
    };
    let before = route().await.unwrap().details;
    stage
        .set("/", "<h1>Sign in</h1><form><label>Password <input type=password></label><button>Sign in</button></form>");
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["asks for a sign-in"],
    );
    assert_reply(
        &task.send(r#"click button "Sign in""#).await,
        Status::Error,
        &["the route is not at fault"],
    );
    stage.set("/", Answer::status(503, "Back soon"));
    assert_reply(&task.replay().await, Status::Stopped, &["503"]);
    assert_eq!(route().await.unwrap().details, before);
    assert!(pending(&waymark).await.is_empty());
}

#[tokio::test]
async fn a_rebuilt_site_retires_its_route_and_hands_over_the_plan() {
    let (waymark, stage, task) = taught(&["Alpha", "Beta", "Gamma"]).await;
    stage.set("/", buttons(&["One", "Two", "Three"]).as_str());
    assert_reply(&task.replay().await, Status::Broken, &["step 1 of 3"]);
    assert_reply(
        &task.send(r#"note site "is closed on Sundays""#).await,
        Status::Ok,
        &[],
    );
    let reply = task.send(r#"click button "One""#).await;
    assert_reply(
        &reply,
        Status::New,
        &[
            "was rebuilt",
            "site: is closed on Sundays",
            r#"1 Click "Alpha"; 2 Click "Beta"; 3"#,
            r#"button "Two""#,
        ],
    );
    assert!(
        waymark
            .client
            .list_routes(Nothing {})
            .await
            .unwrap()
            .is_empty()
    );
    assert_reply(
        &task.learn(r#"click button "Two""#).await,
        Status::Saved,
        &["do-the-job"],
    );
    assert_eq!(
        waymark
            .client
            .list_versions(RouteRef {
                route: "do-the-job".into()
            })
            .await
            .unwrap()
            .len(),
        2
    );
}

#[tokio::test]
async fn a_new_heading_is_excused_only_by_the_next_steps_own_control() {
    let page = |heading: &str, action: &str, button: &str| {
        format!(
            "<h1>{heading}</h1><h2>Items</h2><form method=post action={action}><input type=hidden name=at value={button}><button>{button}</button></form>"
        )
    };
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(page("List", "/ask", "Go").as_str()).await,
    );
    stage.set("/ask", page("Are you sure?", "/end", "Confirm").as_str());
    stage.set("/end", "<h1>All done</h1>");
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("click! button \"Go\"\nclick! button \"Confirm\"")
            .await,
        Status::Saved,
        &[],
    );
    stage.set(
        "/ask",
        page("One more question", "/end", "Confirm").as_str(),
    );
    assert_reply(
        &task.replay().await,
        Status::Done,
        &["step 1 got a new check"],
    );
    stage.set("/ask", "<h1>Closed today</h1>");
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["step 1 of 2", "Closed today"],
    );
}
