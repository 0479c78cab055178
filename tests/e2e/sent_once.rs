//! Controls that hide what they did: each action reaches the site once, while learning and in a replay.

use std::time::Duration;

use waymark_api::Status;

use crate::support::{Stage, Waymark, assert_reply};

/// Longer than these pages take to send what a second press would cause.
const LATE_REPEATS: Duration = Duration::from_millis(500);

async fn arrives_once(page: &str, steps: &str, body: &str) {
    let stage = Stage::showing(format!("<h1>Orders</h1>{page}")).await;
    stage.set("/next", "<h1>Overview</h1>");
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    task.learn_at_once(steps).await;
    tokio::time::sleep(LATE_REPEATS).await;
    assert_eq!(stage.take_effects(), [body], "while learning");

    let reply = task.replay().await;
    tokio::time::sleep(LATE_REPEATS).await;
    assert_eq!(stage.take_effects(), [body], "{}", reply.text);
    assert_reply(&reply, Status::Done, &[]);
}

const RESETTING_LIST: &str =
    "<label>Action <select onchange=\"act(this.value, 'Applied'); this.selectedIndex = 0\">
    <option>Choose<option>Refund<option>Flag</select></label>";

#[tokio::test]
async fn a_list_that_resets_itself_is_chosen_from_once() {
    arrives_once(RESETTING_LIST, r#"select combobox "Action" "Flag""#, "Flag").await;
}

#[tokio::test]
async fn a_list_that_resets_itself_is_chosen_from_once_by_a_risky_step() {
    arrives_once(
        RESETTING_LIST,
        r#"select! combobox "Action" "Refund""#,
        "Refund",
    )
    .await;
}

#[tokio::test]
async fn a_button_that_is_redrawn_under_the_pointer_is_pressed_once() {
    let page = "<div onmousedown=\"this.innerHTML = this.innerHTML; setTimeout(() => act('noted', 'Noted'), 300)\"><button>Note it</button></div>";
    arrives_once(page, r#"click button "Note it""#, "noted").await;
}

#[tokio::test]
async fn a_box_that_unticks_itself_after_it_acted_is_ticked_once() {
    let page = "<label><input type=checkbox onchange=\"act('reminded', 'Reminder set'); this.checked = false\"> Remind me</label>";
    arrives_once(page, r#"check checkbox "Remind me""#, "reminded").await;
}

#[tokio::test]
async fn an_autosave_that_is_due_arrives_before_the_page_is_left() {
    let page = "<label>Note <input oninput=\"clearTimeout(this.due); this.due = setTimeout(() => post(this.value), 3000)\"></label><a href=/next>Overview</a>";
    arrives_once(
        page,
        "fill textbox \"Note\" \"Call Ada\"\nclick link \"Overview\"",
        "Call Ada",
    )
    .await;
}
