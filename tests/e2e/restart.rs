//! What outlives the engine.

use waymark_api::Status;

use crate::support::{Answer, Stage, Task, Waymark, assert_reply};

#[tokio::test]
async fn a_route_runs_on_the_next_engine() {
    let (mut waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<button onclick=\"act('export','Started')\">Export</button>").await,
    );
    let task: Task = waymark.task(&stage);
    assert_reply(
        &task.learn("click @{button \"Export\"}").await,
        Status::Saved,
        &[],
    );
    assert_eq!(stage.take_effects(), ["export"]);

    waymark.restart().await;
    let task = waymark.task(&stage);
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["export"]);

    stage.set("/", Answer::status(503, "<h1>Back soon</h1>"));
    assert_reply(&task.send("restart").await, Status::Stopped, &["503"]);
}
