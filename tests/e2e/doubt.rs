//! A write that may have taken effect is not sent again until someone says so.

use serde_json::json;
use waymark_api::{
    Api, Call, Id, ListRuns, Nothing, RowState, RunState, SaveSchedule, StartRun, Status, StepState,
};

use crate::dry_runs::payment_with;
use crate::support::processes::kill;
use crate::support::{Answer, Stage, Task, Waymark, assert_reply, until};

const TILL: &str = "<h1>Till</h1><label>Order <input id=o></label><button onclick=\"post(o.value, '/api/pay').then(answer => say(answer.ok ? 'Paid' : ''))\">Pay</button>";
const PAY: &str = "fill textbox \"Order\" \"A7\"\nclick! button \"Pay\"";

fn bills(numbers: &[&str]) -> String {
    let row = |number: &&str| {
        format!(
            "<tr><td>{number}<td><button onclick=\"post('{number}', '/api/mark?{number}').then(() => say('Marked {number}'))\">Mark</button>"
        )
    };
    let rows: String = numbers.iter().map(row).collect();
    format!("<h1>Bills</h1><table><tr><th>Number<th></tr>{rows}</table>")
}

#[tokio::test]
async fn a_batch_does_not_repeat_a_payment_with_a_pin_after_a_crash() {
    let mut waymark = Waymark::start().await;
    let (stage, task) = payment_with(&waymark, "PIN", "Continue").await;
    let batch = Call {
        each: Some(json!([{"amount": 1}, {"amount": 2}, {"amount": 3}]).to_string()),
        inputs: Default::default(),
        ..task.call
    };
    stage.set("/api/pay?2", Answer::never());
    waymark.crash_after(&batch, &stage, "2").await;
    stage.set("/api/pay?2", "");

    waymark.client.call(batch).await.unwrap();
    let mut paid = stage.take_effects();
    paid.sort();
    assert_eq!(paid, ["1", "2", "3"]);
    let rows = waymark.client.get_batch(Id { id: 1 }).await.unwrap().rows;
    assert_eq!(rows[1].state, RowState::Unknown);
}

enum Killed {
    Engine,
    Browser,
}

/// A loop whose row INV-3 is in doubt, and whose other rows are done.
async fn loop_with_a_row_in_doubt(killed: Killed, click: &str) -> (Waymark, Stage, Task) {
    let (mut waymark, stage) = (
        Waymark::start().await,
        Stage::showing(bills(&["INV-1"])).await,
    );
    let task = waymark.task(&stage);
    task.learn_at_once(&format!(
        "each new row in table as bill\n{click} button \"Mark\" near \"{{{{bill}}}}\"\nend"
    ))
    .await;
    stage.set("/", bills(&["INV-1", "INV-2", "INV-3", "INV-4"]));
    stage.set("/api/mark?INV-3", Answer::never());
    match killed {
        Killed::Engine => waymark.crash_after(&task.call, &stage, "INV-3").await,
        Killed::Browser => {
            let strike = async {
                stage.until_posted("INV-3").await;
                kill(&waymark.browser_processes(|line| !line.contains("--type=")));
            };
            let (reply, ()) = tokio::join!(task.replay(), strike);
            assert_ne!(reply.status, Status::Done, "{}", reply.text);
        }
    }
    stage.set("/api/mark?INV-3", "");
    assert_eq!(stage.take_effects(), ["INV-1", "INV-2", "INV-3"]);

    let task = waymark.task(&stage);
    let reply = task.replay().await;
    assert_eq!(stage.take_effects(), [""; 0], "{}", reply.text);
    assert_reply(&reply, Status::Waiting, &["INV-3"]);
    assert!(!reply.text.contains("{{bill}}"), "{}", reply.text);

    let reply = task.send("restart").await;
    assert_eq!(stage.take_effects(), ["INV-4"], "{}", reply.text);
    assert_reply(&reply, Status::Waiting, &["INV-3"]);
    (waymark, stage, task)
}

async fn marking_the_row_settles_it(killed: Killed, click: &str, mark: &str, sent: &[&str]) {
    let (waymark, stage, task) = loop_with_a_row_in_doubt(killed, click).await;
    let (code, said) = waymark.said(&["mark", "do-the-job", mark, "INV-3"]).await;
    assert_eq!(code, 0, "{said}");
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), sent);
}

#[tokio::test]
async fn a_row_that_the_engine_died_in_waits_until_it_is_marked_done() {
    marking_the_row_settles_it(Killed::Engine, "click", "done", &[]).await;
}

#[tokio::test]
async fn a_risky_row_that_the_engine_died_in_waits_until_it_is_marked_to_do() {
    marking_the_row_settles_it(Killed::Engine, "click!", "todo", &["INV-3"]).await;
}

#[tokio::test]
async fn a_row_that_the_browser_died_in_waits_until_it_is_marked_to_do() {
    marking_the_row_settles_it(Killed::Browser, "click", "todo", &["INV-3"]).await;
}

#[tokio::test]
async fn a_risky_row_that_the_browser_died_in_waits_until_it_is_marked_done() {
    marking_the_row_settles_it(Killed::Browser, "click!", "done", &[]).await;
}

/// The route `pay`, whose last payment the site answered with an error, and the route `order`, which calls it.
struct Unsettled {
    waymark: Waymark,
    stage: Stage,
    pay: Task,
    order: Task,
}

impl Unsettled {
    async fn new() -> Self {
        let waymark = Waymark::with_settings(json!({ "notifications": false })).await;
        let stage = Stage::showing(TILL).await;
        let (mut pay, mut order) = (waymark.task(&stage), waymark.task(&stage));
        (pay.call.task, order.call.task) = ("pay".into(), "order".into());
        pay.learn_at_once(PAY).await;
        order.learn_at_once("call pay").await;
        stage.set("/api/pay", Answer::status(500, ""));
        assert_reply(&pay.replay().await, Status::Stopped, &[]);
        stage.set("/api/pay", "");
        assert_eq!(stage.take_effects(), ["A7"; 3]);
        Self {
            waymark,
            stage,
            pay,
            order,
        }
    }

    async fn dry_run_with_restart(&self, route: &str) {
        let start = StartRun {
            route: route.into(),
            restart: true,
            dry_run: true,
            ..StartRun::default()
        };
        let client = &self.waymark.client;
        let id = client.start_run(start).await.unwrap().id;
        until(async || client.get_run(Id { id }).await.unwrap().summary.state != RunState::Running)
            .await;
    }

    async fn assert_that_it_waits(&self, task: &Task) {
        let reply = task.replay().await;
        assert_eq!(self.stage.take_effects(), [""; 0], "{}", reply.text);
        assert_reply(&reply, Status::Waiting, &[]);
    }
}

#[tokio::test]
async fn a_schedule_still_waits_after_a_dry_run() {
    let unsettled = Unsettled::new().await;
    unsettled.pay.dry_run().await;
    unsettled.dry_run_with_restart("pay").await;
    let client = &unsettled.waymark.client;
    let save = SaveSchedule {
        route: "pay".into(),
        when: "* * * * * *".into(),
        ..SaveSchedule::default()
    };
    client.save_schedule(save).await.unwrap();
    let mut state = None;
    until(async || {
        let last = client
            .list_schedules(Nothing {})
            .await
            .unwrap()
            .remove(0)
            .last;
        state = last
            .map(|last| last.state)
            .filter(|state| *state != RunState::Running);
        state.is_some()
    })
    .await;
    assert_eq!(state, Some(RunState::Waiting));
    assert_eq!(unsettled.stage.take_effects(), [""; 0]);
}

#[tokio::test]
async fn a_dry_run_with_restart_leaves_the_doubt() {
    let unsettled = Unsettled::new().await;
    unsettled.dry_run_with_restart("pay").await;
    unsettled.assert_that_it_waits(&unsettled.pay).await;
}

#[tokio::test]
async fn a_dry_run_of_a_caller_leaves_the_doubt() {
    let unsettled = Unsettled::new().await;
    unsettled.order.dry_run().await;
    unsettled.dry_run_with_restart("order").await;
    unsettled.assert_that_it_waits(&unsettled.pay).await;
    unsettled.assert_that_it_waits(&unsettled.order).await;
}

#[tokio::test]
async fn a_call_of_a_route_in_doubt_waits_for_restart() {
    let unsettled = Unsettled::new().await;
    unsettled.assert_that_it_waits(&unsettled.order).await;
    assert_reply(&unsettled.order.send("restart").await, Status::Done, &[]);
    assert_eq!(unsettled.stage.take_effects(), ["A7"]);
}

#[tokio::test]
async fn the_record_of_a_crashed_run_has_the_steps_that_ran() {
    let (mut waymark, stage) = (Waymark::start().await, Stage::showing(TILL).await);
    let task = waymark.task(&stage);
    task.learn_at_once(PAY).await;
    stage.take_effects();
    stage.set("/api/pay", Answer::never());
    waymark.crash_after(&task.call, &stage, "A7").await;

    let id = waymark.client.list_runs(ListRuns::default()).await.unwrap()[0].id;
    let steps = waymark.client.get_run(Id { id }).await.unwrap().steps;
    assert_eq!(steps.len(), 2, "{steps:?}");
    assert_eq!(steps[0].state, StepState::Passed);
    assert!(
        steps[1]
            .seen
            .as_ref()
            .is_some_and(|seen| seen.contains("may have taken effect")),
        "{steps:?}"
    );
}
