//! Batches that are repaired, paced, stopped, scheduled and marked, or whose disk fills up.

use serde_json::json;
use waymark_api::*;

use crate::support::Person;
use crate::support::office::{FORM, Office, assert_said};
use crate::support::{Answer, assert_reply, until};

const FILL_BY_POINTING: &str = r#"fill css=#who "{{name}}""#;

impl Office {
    /// Its field is another now, which nothing can tell from the one beside it.
    fn rebuild(&self) {
        let fields = "<label>Code <input id=code></label><p><label>Guest <input id=who></label>";
        self.stage.set(
            "/",
            FORM.replace("<label>Name <input id=name></label>", fields)
                .replace("#name", "#who"),
        );
    }

    async fn start(&self, start: StartBatch) -> Result<StartedBatch> {
        let start = StartBatch {
            route: "do the job".into(),
            file: self.file.clone(),
            origin: Origin::Studio,
            ..start
        };
        self.waymark.client.start_batch(start).await
    }

    async fn batch(&self) -> BatchDetail {
        self.waymark.client.get_batch(Id { id: 1 }).await.unwrap()
    }

    async fn until_batch_is(&self, state: BatchState) {
        until(async || self.batch().await.summary.state == state).await;
    }
}

#[tokio::test]
async fn a_broken_row_is_repaired_where_it_stands_and_its_batch_goes_on() {
    let mut office = Office::entering().await;
    office.rebuild();
    office.write("a b");
    assert_said(office.run(&[]).await, 1, "Row 2 waits on its page");
    assert_eq!(office.entered(), "");
    office.task.call.url = None;
    assert_reply(
        &office.task.send(FILL_BY_POINTING).await,
        Status::Done,
        &["its batch goes on"],
    );
    office.until_batch_is(BatchState::Done).await;
    assert_eq!(
        (office.entered().as_str(), office.batch().await.repairable),
        ("a b", None)
    );
    assert_said(office.run(&[]).await, 0, "2 of 2 rows done");
    assert_eq!(office.entered(), "");
}

#[tokio::test]
async fn a_row_that_a_person_has_sent_by_hand_is_not_run_again() {
    let office = Office::entering().await;
    office.rebuild();
    office.write("a");
    assert_said(office.run(&[]).await, 1, "waits on its page");
    let person = Person::takes_over(
        &office.waymark.client,
        office.batch().await.repairable.unwrap(),
    )
    .await;
    person.fill("#who", "a").await;
    person.click("button").await;
    office.stage.until_posted("a").await;
    office.stage.set("/", FORM);
    assert_said(office.run(&[]).await, 1, "1 unknown");
    assert_eq!(office.entered(), "a");
}

#[tokio::test]
async fn a_row_that_was_run_again_or_marked_can_no_longer_be_repaired() {
    let office = Office::entering().await;
    office.write("a");
    office.rebuild();
    assert_said(office.run(&[]).await, 1, "waits on its page");
    assert_said(
        office
            .waymark
            .said(&["batch", "mark", "1", "done", "2"])
            .await,
        0,
        "as done",
    );
    assert_reply(
        &office.task.send(FILL_BY_POINTING).await,
        Status::Error,
        &["no run of it is broken"],
    );
    assert_said(
        office
            .waymark
            .said(&["batch", "mark", "1", "todo", "2"])
            .await,
        0,
        "as to do",
    );
    assert_said(office.run(&[]).await, 1, "waits on its page");
    office.stage.set("/", FORM);
    assert_said(office.run(&[]).await, 0, "1 of 1 rows done");
    assert_reply(
        &office.task.send(FILL_BY_POINTING).await,
        Status::Error,
        &["no run of it is broken"],
    );
    assert_eq!(office.entered(), "a");
}

#[tokio::test]
async fn pausing_a_row_stops_its_batch_and_deleting_its_route_does_too() {
    let office = Office::entering().await;
    let client = &office.waymark.client;
    office.write("a b c d");
    office
        .stage
        .set("/api/save", Answer::from("").after_ms(700));
    office
        .start(StartBatch {
            at_once: Some(1),
            ..StartBatch::default()
        })
        .await
        .unwrap();
    office.stage.until_posted("a").await;
    let run = office.batch().await.rows[0].run.unwrap();
    client
        .control_run(ControlRun {
            run,
            command: RunCommand::Pause,
        })
        .await
        .unwrap();
    office.until_batch_is(BatchState::Stopped).await;
    assert_eq!(
        (office.batch().await.summary.done, office.entered().as_str()),
        (1, "a")
    );

    client
        .resume_batch(ResumeBatch {
            id: 1,
            ..ResumeBatch::default()
        })
        .await
        .unwrap();
    office.stage.until_posted("b").await;
    let deleted = client
        .delete_route(RouteRef {
            route: "do the job".into(),
        })
        .await
        .unwrap();
    let _ = client.await_batch(Id { id: 1 }).await;
    client.undelete_route(Id { id: deleted.id }).await.unwrap();
    assert_eq!(office.batch().await.summary.state, BatchState::Stopped);
    office.stage.set("/api/save", "");
    assert_said(office.run(&[]).await, 0, "4 of 4 rows done");
    assert_eq!(office.entered(), "b c d");
}

#[tokio::test]
async fn only_the_rows_that_were_shown_run_and_at_the_sites_rate() {
    let office = Office::entering().await;
    let client = &office.waymark.client;
    office.write("a b");
    let shown = StartBatch {
        route: "do the job".into(),
        file: office.file.clone(),
        origin: Origin::Studio,
        ..StartBatch::default()
    };
    let previewed = Some(client.preview_batch(shown.clone()).await.unwrap().digest);
    office.write("a b c");
    let refusal = office
        .start(StartBatch { previewed, ..shown })
        .await
        .unwrap_err();
    assert!(
        refusal
            .message
            .contains("has changed since its rows were shown")
    );

    let settings = json!({ "keyring": false, "rows_per_minute": { office.stage.url(): 60 } });
    std::fs::write(office.waymark.home.settings(), settings.to_string()).unwrap();
    assert_said(office.run(&[]).await, 0, "3 of 3 rows done");
    let runs = client.list_runs(ListRuns::default()).await.unwrap();
    assert!(runs[0].started_at - runs[2].started_at >= 1900, "{runs:?}");
}

#[tokio::test]
async fn a_schedule_enters_only_the_rows_that_are_new() {
    let office = Office::entering().await;
    office.write("a");
    let add = [
        "schedule",
        "add",
        "do the job",
        "* * * * * *",
        "--each",
        &office.file,
    ];
    assert_eq!(office.waymark.said(&add).await.0, 0);
    office.stage.until_posted("a").await;
    office.write("a b");
    office.stage.until_posted("b").await;
    office.write("c a b");
    office.stage.until_posted("c").await;
    assert_eq!(office.entered(), "a b c");
}

#[tokio::test]
async fn a_batch_whose_disk_fills_up_stops_and_says_so() {
    let office = Office::entering().await;
    office.write("a b");
    office
        .stage
        .set("/api/save", Answer::from("").after_ms(500));
    let database = rusqlite::Connection::open(office.waymark.home.database()).unwrap();
    let tables = ["runs", "batches", "batch_rows"];
    let fill_up = async {
        office.stage.until_posted("a").await;
        for table in tables {
            let sql = format!(
                "CREATE TRIGGER full_{table} BEFORE UPDATE ON {table} BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END"
            );
            database.execute_batch(&sql).unwrap();
        }
    };
    let (said, ()) = tokio::join!(office.run(&["--at-once", "1"]), fill_up);
    assert_said(said, 1, "disk is full");
    assert_said(
        office
            .waymark
            .said(&["do", "do the job", "--run", "1"])
            .await,
        0,
        "done",
    );
    tables.iter().for_each(|table| {
        database
            .execute_batch(&format!("DROP TRIGGER full_{table}"))
            .unwrap()
    });
    assert_said(office.run(&[]).await, 0, "2 of 2 rows done");
    assert_eq!(office.entered(), "a b");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn huge_files_are_answered_under_a_memory_cap() {
    let office = Office::entering().await;
    let engine = office.waymark.client.engine_pid();
    // The limit counts what is reserved, which the stacks of its threads mostly are.
    let cap = (crate::support::processes::status(engine, "VmData") << 10) + (200 << 20);
    let capped = std::process::Command::new("prlimit")
        .args([format!("--pid={engine}"), format!("--data={cap}")])
        .status();
    assert!(capped.unwrap().success());
    std::fs::write(
        &office.file,
        format!("Name,Note\n{}", "Ann,x\n".repeat(5 << 20)),
    )
    .unwrap();
    assert_said(office.run(&["--check"]).await, 2, "20000 rows");
    let stray = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../src-tauri/crates/sheet/samples/stray-cell.xlsx"
    );
    assert_said(
        office
            .waymark
            .said(&["run", "do the job", "--each", stray, "--check"])
            .await,
        2,
        "row 1000000",
    );
    assert_eq!(
        office.waymark.client.hello(Nothing {}).await.unwrap().pid,
        engine
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_browser_that_dies_during_a_write_is_named_and_not_the_site() {
    let page = "<h1>Guests</h1><form method=post action=/?saved><label>Name <input name=n></label><button>Save</button></form>";
    let office = Office::learned(
        page,
        "fill textbox \"Name\" \"{{name}}\"\nclick button \"Save\"",
    )
    .await;
    office.stage.set("/?saved", Answer::never());
    office.write("a");
    let die = async {
        office.stage.until_posted("n=a").await;
        crate::support::processes::kill(
            &office
                .waymark
                .browser_processes(|line| !line.contains("--type=")),
        );
    };
    let (said, ()) = tokio::join!(office.run(&[]), die);
    assert!(
        said.1.contains("is unknown") && said.1.contains("the browser has ended"),
        "{}",
        said.1
    );
}
