//! What `tests/cases/widgets.cases` cannot say: dropped files, bad data, and the trial at `save`.

use waymark_api::Status;
use waymark_route::BadData;

use crate::support::{Stage, Waymark, assert_reply};

const BOOKING: &str = r#"<label>Room <select id=room><option>Oak<option>Elm</select></label>
<label>Seats <input id=seats onblur="value=Math.min(value,50)"></label>
<button onclick="act(room.value+seats.value,'Booked')">Book</button>"#;

#[tokio::test]
async fn bad_data_is_told_from_a_changed_site() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(BOOKING).await);
    let mut task = waymark.task(&stage);
    task.call.inputs = [("room", "Elm"), ("seats", "70")]
        .map(|(name, text)| (name.into(), text.into()))
        .into();
    let steps = "select combobox \"{{room}}\"\nfill textbox \"{{seats}}\"\nclick button \"Book\"";
    assert_reply(
        &task.send(steps).await,
        Status::Broken,
        &["it holds \"50\""],
    );
    assert!(stage.take_effects().is_empty());
    task.call.inputs.insert("seats".into(), "2".into());
    task.send("restart").await;
    assert_reply(&task.learn(steps).await, Status::Saved, &[]);

    let file = waymark.home.root().join("rows.csv").display().to_string();
    std::fs::write(&file, "room,seats\nOak,3\nAsh,3\nOak,70").unwrap();
    let (_, said) = waymark
        .said(&["run", "do the job", "--each", &file, "--json"])
        .await;
    let batch: serde_json::Value = serde_json::from_str(&said).unwrap();
    assert_eq!(
        [0, 1, 2].map(|row| batch["rows"][row]["bad_data"].as_str()),
        [None, Some("absent"), Some("refused")]
    );
    assert_eq!(stage.take_effects(), ["Elm2", "Oak3"]);

    task.call.inputs.insert("room".into(), "Ash".into());
    assert_eq!(task.replay().await.bad_data, Some(BadData::Absent));
    stage.set("/", "<p>We have moved</p>");
    let moved = task.replay().await;
    assert_eq!((moved.status, moved.bad_data), (Status::Broken, None));
}

#[tokio::test]
async fn a_trial_drops_what_was_data_and_sends_nothing() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing("<ul><li>B-101 <a href=/tea>Open</a><li>B-102 <a href=/rent>Open</a><li>B-103 <a href=/gas>Open</a></ul>").await);
    for bill in ["tea", "rent", "gas"] {
        stage.set(
            &format!("/{bill}"),
            format!("<h1>{bill}</h1><button onclick=\"act('{bill}','Paid')\">Pay</button>"),
        );
    }
    let mut task = waymark.task(&stage);
    task.call.inputs = [("bill", "B-101"), ("spare", "x")]
        .map(|(name, text)| (name.into(), text.into()))
        .into();
    let saved = task
        .learn(
            "click link \"Open\" near \"{{bill}}\"\nclick! button \"Pay\"\ntry with bill \"B-102\"",
        )
        .await;
    assert_reply(
        &saved,
        Status::Saved,
        &[
            "the route replays",
            "step 2 no longer goes by its heading",
            "no step follows the input spare",
        ],
    );
    task.call.inputs = [("bill".into(), "B-103".into())].into();
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["tea", "gas"]);
}

#[tokio::test]
async fn a_file_is_dropped_where_no_chooser_opens() {
    const ZONE: &str = r#"<div style="height:90px" ondragover="event.preventDefault()"
        ondrop="event.preventDefault();event.dataTransfer.files[0].text().then(text=>act(text,'Stored'))">Drop here</div>"#;
    let (waymark, stage) = (Waymark::start().await, Stage::showing(ZONE).await);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("note.txt");
    std::fs::write(&file, "hello").unwrap();
    waymark
        .said(&["uploads", "allow", &folder.path().display().to_string()])
        .await;
    let task = waymark.task(&stage);
    assert_reply(
        &task.learn(&format!("upload \"Drop here\" {file:?}")).await,
        Status::Saved,
        &[],
    );
    assert_reply(&task.replay().await, Status::Done, &[]);
    stage.set("/", "<div style='height:90px'>Drop here</div>");
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["takes no dropped file"],
    );
    assert_eq!(stage.take_effects(), ["hello", "hello"]);
}
