//! What an agent is told while it teaches a route.

use waymark_api::Status;

use crate::support::{Answer, Stage, Waymark, assert_reply};

#[tokio::test]
async fn a_view_shows_values_choices_and_rows() {
    let page =
        "<label>City <input value=Lund></label><label>Plan <select><option>Free<option selected>Pro</select></label>
        <table><tr><th><th>Name<tr><td><input type=checkbox checked><td>Bob</table><a href=/ target=_blank>Again</a>";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let task = waymark.task(&stage);
    assert_reply(
        &task.replay().await,
        Status::New,
        &["textbox \"City\" = \"Lund\"", "= \"Pro\"", "Free"],
    );
    assert_reply(
        &task.send("look \"Bob\"").await,
        Status::Ok,
        &["checkbox", "Bob"],
    );
    assert_reply(
        &task.send("click link \"Again\"").await,
        Status::Ok,
        &["opened a tab"],
    );
}

#[tokio::test]
async fn only_steps_that_worked_are_saved_and_weak_ones_are_named() {
    let page = "<button>Idle</button><button onclick=\"act('a','Started')\">Start</button>
        <button onclick=\"post('b','/api/bad')\">Fail</button>";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    stage.set("/api/bad", Answer::status(500, ""));
    let task = waymark.task(&stage);
    assert_reply(
        &task.send("click button \"Start\"\nundo\nlook").await,
        Status::Ok,
        &["undone"],
    );
    assert_reply(
        &task.send("click button \"Fail\"").await,
        Status::Stopped,
        &["500"],
    );
    assert_reply(
        &task.learn("click button \"Idle\"").await,
        Status::Saved,
        &["1 step", "weak: step 1", "no check"],
    );
}

#[tokio::test]
async fn a_password_is_typed_but_never_shown_or_stored_plainly() {
    let page = "<label>Password <input type=password></label>
        <button onclick=\"act($('input').value,'Saved '+$('input').value)\">Save</button>";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    let task = waymark.task(&stage);
    let typed = task
        .send("fill textbox \"Password\" \"tangerine-moon\"\nclick button \"Save\"\nlook")
        .await;
    let saved = task.learn("read css=#note as note").await;
    let replayed = task.replay().await;
    assert_reply(&replayed, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["tangerine-moon", "tangerine-moon"]);

    let files = std::fs::read_dir(waymark.home.root())
        .unwrap()
        .filter_map(|file| std::fs::read(file.ok()?.path()).ok());
    let stored = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let replies = [typed, saved, replayed].map(|reply| format!("{reply:?}"));
    assert!(
        stored
            .chain(replies)
            .all(|text| !text.contains("tangerine"))
    );
}

#[tokio::test]
async fn a_download_is_a_result_and_can_be_uploaded() {
    let page = "<a href=/api/rows download=rows.csv>Rows</a><button onclick=\"$('input').click()\">Attach</button>
        <input type=file hidden onchange=\"files[0].text().then(text=>act(text,'Uploaded'))\">";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    stage.set("/api/rows", "a,b");
    let task = waymark.task(&stage);
    let downloaded = task.send("click link \"Rows\"").await;
    let path = downloaded
        .values
        .values()
        .next()
        .unwrap_or_else(|| panic!("{}", downloaded.text));
    assert_reply(
        &task
            .learn(&format!("upload button \"Attach\" {path}"))
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();

    stage.set("/api/rows", "c,d");
    let replayed = task.replay().await;
    assert_reply(&replayed, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["a,b"]);
    let path = replayed
        .values
        .values()
        .next()
        .and_then(|path| path.as_str())
        .unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), "c,d");
}
