//! A home that version 0.1.0 left in the middle of its work is taken up where it stood.

use std::path::Path;

use serde_json::json;
use tempfile::TempDir;
use waymark_api::{
    Api, Call, Id, ListRepairs, Nothing, RepairState, Reply, RowState, RunState, SaveSchedule,
    Status,
};

use crate::accounts::BANK;
use crate::support::{Stage, Waymark, assert_reply, until};

const TILL: &str = "<h1>Till</h1><button onclick=\"post('paid', '/api/pay').then(() => say('Paid'))\">Pay</button>";
const GUESTS: &str = "<h1>Guests</h1><label>Name <input id=n></label><button onclick=\"post(n.value, '/api/add?' + n.value).then(() => say('Added'))\">Add</button>";
const REPORT: &str =
    "<h1>Report</h1><button onclick=\"act('export', 'Export started')\">Spreadsheet</button>";

fn bills(count: u32) -> String {
    let row = |n| {
        format!(
            "<tr><td>INV-{n}<td><button onclick=\"act('INV-{n}', 'Marked INV-{n}')\">Mark</button>"
        )
    };
    let rows: String = (1..=count).map(row).collect();
    format!("<h1>Bills</h1><table><tr><th>Number<th></tr>{rows}</table>")
}

async fn site() -> Stage {
    let stage = Stage::showing(BANK).await;
    stage.set("/till", TILL);
    stage.set("/guests", GUESTS);
    stage.set("/report", REPORT);
    stage.set("/bills", bills(4));
    stage
}

/// A route's site includes its port, so the stage answers for the home's site as its proxy.
async fn open(folder: TempDir, stage: &Stage) -> Waymark {
    let settings =
        json!({ "proxy": stage.url(), "proxy_bypass": ["<-loopback>"], "notifications": false });
    Waymark::in_folder(folder, settings).await
}

async fn released() -> (Waymark, Stage) {
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("released/0.1.0-unfinished/home");
    let (copy, stage) = (TempDir::new().unwrap(), site().await);
    for file in std::fs::read_dir(home).unwrap().flatten() {
        std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    (open(copy, &stage).await, stage)
}

async fn call(waymark: &Waymark, route: &str, steps: Option<&str>) -> Reply {
    let call = Call {
        task: route.into(),
        steps: steps.map(String::from),
        ..Call::default()
    };
    waymark.client.call(call).await.unwrap()
}

#[tokio::test]
async fn its_routes_sign_in_call_each_other_and_leave_out_finished_rows() {
    let (waymark, stage) = released().await;
    assert_reply(
        &call(&waymark, "balance", None).await,
        Status::Done,
        &["120 EUR"],
    );
    assert_eq!(stage.take_effects(), ["ada"]);
    assert_reply(
        &call(&waymark, "balance", None).await,
        Status::Done,
        &["120 EUR"],
    );
    assert_reply(&call(&waymark, "invite", None).await, Status::Done, &[]);
    assert_reply(&call(&waymark, "mark-bills", None).await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["Eve", "INV-4"]);
}

#[tokio::test]
async fn its_pending_repair_is_approved_and_used() {
    let (waymark, stage) = released().await;
    let repairs = waymark
        .client
        .list_repairs(ListRepairs::default())
        .await
        .unwrap();
    assert_eq!(repairs[0].state, RepairState::Pending);
    assert_reply(&call(&waymark, "export", None).await, Status::Done, &[]);
    let approved = waymark
        .client
        .approve_repair(Id { id: repairs[0].id })
        .await;
    assert_eq!(approved.unwrap().state, RepairState::Approved);
    assert_eq!(call(&waymark, "export", None).await.text, "done");
    assert_eq!(stage.take_effects(), ["export"; 2]);
}

#[tokio::test]
async fn its_batch_goes_on_without_the_finished_rows_and_the_unknown_one() {
    use RowState::{Done, Unknown};
    let (waymark, stage) = released().await;
    let rows = json!(["Ada", "Bob", "Cy", "Di"].map(|name| json!({ "name": name })));
    let same_rows = Call {
        task: "add-guest".into(),
        each: Some(rows.to_string()),
        ..Call::default()
    };
    let said = waymark.client.call(same_rows).await.unwrap().text;
    let mut added = stage.take_effects();
    added.sort();
    assert_eq!(added, ["Cy", "Di"], "{said}");
    let rows = waymark.client.get_batch(Id { id: 1 }).await.unwrap().rows;
    let states: Vec<_> = rows.iter().map(|row| row.state).collect();
    assert_eq!(states, [Done, Unknown, Done, Done]);
}

#[tokio::test]
async fn its_doubt_about_a_payment_holds_until_restart() {
    let (waymark, stage) = released().await;
    assert_reply(
        &call(&waymark, "pay", None).await,
        Status::Waiting,
        &["may have taken effect"],
    );
    assert_eq!(stage.take_effects(), [""; 0]);
    assert_reply(
        &call(&waymark, "pay", Some("restart")).await,
        Status::Done,
        &[],
    );
    assert_eq!(stage.take_effects(), ["paid"]);
}

#[tokio::test]
async fn its_schedule_runs_once_it_is_given_a_near_time() {
    let (waymark, stage) = released().await;
    let schedule = async || {
        waymark
            .client
            .list_schedules(Nothing {})
            .await
            .unwrap()
            .remove(0)
    };
    let stored = schedule().await;
    assert!(stored.when == "0 6 29 2 *" && stored.next_at.is_some());
    let save = SaveSchedule {
        id: Some(stored.id),
        route: stored.route,
        when: "*/2 * * * * *".into(),
        ..SaveSchedule::default()
    };
    waymark.client.save_schedule(save).await.unwrap();
    until(async || {
        schedule()
            .await
            .last
            .is_some_and(|last| last.state == RunState::Done)
    })
    .await;
    assert_eq!(stage.take_effects(), ["INV-4"]);
}
