//! The repair of one control reaches the other routes that use it, and no others.

use waymark_api::{Api, Id, Inputs, ListRepairs, Repair, Status};

use crate::support::{Stage, Task, Waymark, assert_reply};

fn desk(field: &str, button: &str) -> String {
    format!(
        "<h1>Desk</h1>{field}<button onclick=\"act($('input').value, 'Filed')\">{button}</button>"
    )
}

const NOTE: &str = "<label>Note <input></label>";

async fn learn(waymark: &Waymark, stage: &Stage, name: &str, path: &str, steps: &str) -> Task {
    let mut task = waymark.task(stage);
    (task.call.task, task.call.url) = (name.into(), Some(stage.url() + path));
    if steps.contains("{{who}}") {
        task.call.inputs = Inputs::from([("who".into(), "Bob".into())]);
    }
    task.learn_at_once(steps).await;
    stage.take_effects();
    task
}

/// Oldest first.
async fn pending(waymark: &Waymark) -> Vec<Repair> {
    let mut repairs = waymark
        .client
        .list_repairs(ListRepairs::default())
        .await
        .unwrap();
    repairs.reverse();
    repairs
}

async fn routes_with_repairs(waymark: &Waymark) -> Vec<String> {
    pending(waymark)
        .await
        .into_iter()
        .map(|repair| repair.route)
        .collect()
}

fn file(text: &str) -> String {
    format!("fill textbox \"Note\" \"{text}\"\nclick button \"File\"")
}

#[tokio::test]
async fn copies_of_a_write_wait_and_are_approved_together() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(desk(NOTE, "File")).await,
    );
    stage.set("/other", desk(NOTE, "File"));
    let first = learn(&waymark, &stage, "first", "", &file("one")).await;
    let second = learn(&waymark, &stage, "second", "", &file("{{who}}")).await;
    let third = learn(&waymark, &stage, "third", "", &file("three")).await;
    learn(&waymark, &stage, "elsewhere", "other", &file("four")).await;

    stage.set("/", desk(NOTE, "Lodge"));
    assert_reply(&first.replay().await, Status::Broken, &[]);
    assert_reply(
        &first.send("click button \"Lodge\"").await,
        Status::Done,
        &["approve 1 --all"],
    );
    assert_eq!(
        routes_with_repairs(&waymark).await,
        ["first", "second", "third"]
    );
    assert_reply(&second.replay().await, Status::Waiting, &["approve 2"]);
    assert_eq!(stage.take_effects(), ["one"]);

    assert_eq!(waymark.said(&["approve", "1", "--yes"]).await.0, 0);
    assert_eq!(routes_with_repairs(&waymark).await, ["second", "third"]);
    assert_eq!(waymark.said(&["approve", "1", "--all"]).await.0, 2);
    let (code, said) = waymark.said(&["approve", "1", "--all", "--yes"]).await;
    assert!(code == 0 && pending(&waymark).await.is_empty(), "{said}");
    for task in [second, third] {
        assert_reply(&task.replay().await, Status::Done, &[]);
    }
    assert_eq!(stage.take_effects(), ["Bob", "three"]);
}

#[tokio::test]
async fn a_copy_keeps_its_own_text_and_goes_with_a_rejected_source() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(desk(NOTE, "File")).await,
    );
    let first = learn(&waymark, &stage, "first", "", &file("one")).await;
    let second = learn(&waymark, &stage, "second", "", &file("{{who}}")).await;
    stage.set(
        "/",
        desk(
            "<p><label>Subject <input id=s></label></p><textarea aria-label=Other></textarea>",
            "File",
        ),
    );
    assert_reply(&first.replay().await, Status::Broken, &[]);
    assert_reply(
        &first.send("fill textbox \"Subject\" \"one\"").await,
        Status::Done,
        &[],
    );
    assert_reply(&second.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["one", "Bob"]);

    waymark.client.reject_repair(Id { id: 1 }).await.unwrap();
    assert_eq!(pending(&waymark).await, []);
}

#[tokio::test]
async fn a_heal_is_not_shared_with_the_namesake_in_another_row() {
    let people = |button: &str| {
        let row = |name| {
            format!("<tr><td>{name}<td><button onclick=\"say('About {name}')\">{button}</button>")
        };
        format!(
            "<h1>People</h1><table><tr><th>Name<th></tr>{}</table>",
            ["Ann", "Bob", "Cy"].map(row).concat()
        )
    };
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(people("Show details")).await,
    );
    let mut tasks = Vec::new();
    for (name, row) in [
        ("bob", "Bob"),
        ("ann", "Ann"),
        ("anyone", "{{who}}"),
        ("bob-too", "Bob"),
    ] {
        let step = format!("click button \"Show details\" near \"{row}\"");
        tasks.push(learn(&waymark, &stage, name, "", &step).await);
    }
    stage.set("/", people("View details"));
    assert_reply(&tasks[0].replay().await, Status::Done, &["healed"]);
    assert_eq!(routes_with_repairs(&waymark).await, ["bob", "bob-too"]);
}
