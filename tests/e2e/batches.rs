//! Batches, dry runs and CSV, through the command line and the one call.

use std::time::Duration;

use waymark_api::{Api, BatchState, Call, Id, Origin, RowState, Status};

use crate::support::office::{FORM, Office, assert_said};
use crate::support::{Answer, assert_reply, until};

#[tokio::test]
async fn each_row_is_entered_once_however_often_the_file_is_run() {
    let office = Office::entering().await;
    office.write("a b c c d");
    assert_said(
        office.run(&["--dry-run"]).await,
        0,
        "5 of 5 rows passed the dry run",
    );
    let single = office
        .waymark
        .said(&["run", "do the job", "--input", "name=x", "--dry-run"])
        .await;
    assert_said(single, 0, "ok: the dry run stopped before step 2 of 2");
    assert_eq!(office.entered(), "");

    assert_said(office.run(&[]).await, 0, "5 of 5 rows done");
    assert_said(office.run(&[]).await, 0, "5 of them had been done before");
    assert_eq!(office.entered(), "a b c c d");

    office.write("e a b c c d");
    assert_said(office.run(&[]).await, 2, "has sent 5 of them already");
    assert_said(office.run(&["--resume"]).await, 0, "6 of 6 rows done");
    assert_eq!(office.entered(), "e");
    office.write("a");
    assert_said(
        office.waymark.said(&["batch", "resume", "2"]).await,
        2,
        "has changed since batch 2",
    );
    assert_said(office.run(&["--resume"]).await, 0, "1 of 1 rows done");
    office.write("a e");
    assert_said(
        office.run(&["--resume"]).await,
        0,
        "2 of them had been done before",
    );
    assert_said(office.run(&["--restart"]).await, 0, "2 of 2 rows done");
    assert_eq!(office.entered(), "a e");

    office.write("f g,h");
    assert_said(
        office.run(&[]).await,
        2,
        "row 3 has \"h\" to the right of the header",
    );
    assert_eq!(office.entered(), "");
}

#[cfg(unix)]
#[tokio::test]
async fn a_killed_batch_resumes_and_lists_the_row_that_was_on_its_way() {
    let mut office = Office::entering().await;
    office.write("a b c d e f");
    office.stage.set(
        "/api/save?c",
        Answer {
            delay: Duration::from_secs(25),
            ..Answer::status(200, "")
        },
    );
    let mut caller = office
        .waymark
        .spawn(&["run", "do the job", "--each", &office.file]);
    let mut entered = Vec::new();
    until(async || {
        entered.extend(office.stage.take_effects());
        entered.contains(&"c".to_owned())
    })
    .await;
    caller.kill().unwrap();
    caller.wait().unwrap();
    office.waymark.crash().await;

    assert_said(office.run(&[]).await, 1, "5 of 6 rows done, 1 unknown");
    entered.extend(office.stage.take_effects());
    entered.sort();
    assert_eq!(entered.concat(), "abcdef");
    assert_said(office.run(&[]).await, 1, "row 4 (\"c\") is unknown");
    // The row's doubt is its own.
    assert_said(
        office
            .waymark
            .said(&["run", "do the job", "--input", "name=x"])
            .await,
        0,
        "done",
    );

    office.stage.set("/api/save?c", "");
    assert_said(
        office
            .waymark
            .said(&["batch", "mark", "1", "todo", "2"])
            .await,
        2,
        "no row 2 that failed",
    );
    assert_said(
        office
            .waymark
            .said(&["batch", "mark", "1", "todo", "4"])
            .await,
        0,
        "Marked 1 row",
    );
    assert_said(
        office.waymark.said(&["batch", "resume", "1"]).await,
        0,
        "6 of 6 rows done",
    );
    assert_eq!(office.entered(), "c x");
}

#[tokio::test]
async fn a_site_that_is_down_ends_the_batch_and_its_rows_are_tried_again() {
    let office = Office::entering().await;
    office.write("a b c d e f g");
    office.stage.set("/", Answer::status(502, "Back soon"));
    assert_said(
        office.run(&[]).await,
        1,
        "stopped: batch 1: 0 of 7 rows done, 5 failed, 2 to do",
    );
    office.stage.set("/", FORM);
    office.stage.set("/api/save?b", Answer::status(500, ""));
    office.run(&[]).await;
    assert_eq!(office.entered(), "a b c d e f g");
    let batch = office.waymark.client.get_batch(Id { id: 1 }).await.unwrap();
    assert_eq!(
        (batch.summary.state, batch.summary.done, batch.rows[1].state),
        (BatchState::Broken, 6, RowState::Unknown)
    );
}

#[tokio::test]
async fn what_rows_read_comes_as_csv_and_to_an_agent_as_json() {
    let page = "<label>Name <input oninput=\"$('#echo').textContent = this.value\"></label><dl><dt>Echo<dd id=echo>none</dl>";
    let office = Office::learned(
        page,
        "fill textbox \"Name\" \"{{name}}\"\nread css=#echo as echo",
    )
    .await;
    office.write("Åsa =Bo");
    assert_said(
        office.run(&["--csv"]).await,
        0,
        "row,status,cause,name,echo\n2,done,,Åsa,Åsa\n3,done,,'=Bo,'=Bo\n",
    );
    assert_said(
        office.run(&["--csv", &office.file]).await,
        2,
        "holds the rows",
    );
    let saved = office.file.replace("rows", "echo");
    assert_said(
        office
            .waymark
            .said(&["run", "do the job", "--input", "name=Cy", "--csv", &saved])
            .await,
        0,
        "done",
    );
    assert_eq!(
        std::fs::read_to_string(saved).unwrap(),
        "\u{feff}echo\nCy\n"
    );

    let mut agent = office.task.clone();
    agent.call = Call {
        each: Some(office.file.clone()),
        origin: Origin::Agent,
        ..agent.call
    };
    assert_reply(&agent.replay().await, Status::Error, &["own data"]);
    (agent.call.each, agent.call.patience_ms) = (Some(r#"[{"name": "Di"}]"#.into()), Some(0));
    assert_reply(
        &agent.replay().await,
        Status::Waiting,
        &["batch 2", "still going"],
    );
    until(async || {
        office
            .waymark
            .client
            .get_batch(Id { id: 2 })
            .await
            .unwrap()
            .summary
            .state
            == BatchState::Done
    })
    .await;
    assert_reply(
        &agent.replay().await,
        Status::Done,
        &[
            "batch 2",
            r#"rows = [{"row":1,"status":"done","name":"Di","echo":"Di"}]"#,
        ],
    );
}

#[tokio::test]
async fn rows_are_typed_before_they_run_and_a_called_route_counts_as_a_change() {
    let office = Office::entering().await;
    let mut outer = office.task.clone();
    outer.call.task = "enter a number".into();
    outer.call.inputs.insert("name".into(), "41".into());
    let steps = "input name number\ninput mark text default \"no\"\ncall do-the-job with name \"{{mark}}{{name}}\"";
    assert_reply(&outer.learn(steps).await, Status::Saved, &[]);
    office.entered();
    let arguments = ["run", "enter a number", "--each", &office.file];
    office.write("1 two 3");
    assert_said(
        office.waymark.said(&arguments).await,
        2,
        "row 3: the input name takes a number",
    );
    office.write("1 002");
    assert_said(
        office
            .waymark
            .said(&[&arguments[..], &["--dry-run"]].concat())
            .await,
        0,
        "2 of 2 rows passed the dry run",
    );
    assert_eq!(office.entered(), "");
    for _ in 0..2 {
        assert_said(office.waymark.said(&arguments).await, 0, "2 of 2 rows done");
    }
    assert_eq!(office.entered(), "no002 no1");
}

#[tokio::test]
async fn no_batch_begins_while_a_single_run_is_in_doubt() {
    let mut office = Office::learned(
        FORM,
        "fill textbox \"Name\" \"{{name}}\"\nclick! button \"Save\"",
    )
    .await;
    office.stage.set("/api/save?Ada", Answer::status(504, ""));
    office.task.call.inputs.insert("name".into(), "Ada".into());
    assert_reply(&office.task.replay().await, Status::Stopped, &[]);
    office.write("Ada");
    assert_said(office.run(&[]).await, 2, "may have taken effect");
    assert_eq!(office.entered(), "Ada");
}
