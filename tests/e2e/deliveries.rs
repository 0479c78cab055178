//! Notifiers, and rows that are added to files.

use std::fs;

use serde_json::{Value, json};
use waymark_api::{Api, DeliveryState, Nothing};

use crate::support::{Answer, Stage, Waymark, until};

fn balance(sum: &str) -> String {
    format!("<dl><dt>Balance<dd id=sum>{sum}</dl>")
}

async fn learned() -> (Waymark, Stage) {
    let waymark = Waymark::with_settings(json!({ "notifications": false })).await;
    let stage = Stage::showing(balance("5 EUR")).await;
    waymark.task(&stage).learn("read css=#sum as sum").await;
    (waymark, stage)
}

async fn until_delivered(waymark: &Waymark, count: usize) {
    until(async || {
        let all = waymark.client.list_deliveries(Nothing {}).await.unwrap();
        all.len() == count
            && all
                .iter()
                .all(|delivery| delivery.state == DeliveryState::Delivered)
    })
    .await;
}

#[tokio::test]
async fn a_change_is_told_after_a_dry_run_and_in_a_batch() {
    let ((waymark, stage), hook) = (learned().await, Stage::showing("").await);
    let mut task = waymark.task(&stage);
    task.call.task = "look up".into();
    task.call.inputs.insert("what".into(), "Balance".into());
    task.learn_at_once("expect \"{{what}}\"\nread css=#sum as sum")
        .await;
    let file = waymark.home.root().join("rows.csv").display().to_string();
    fs::write(&file, "what\nBalance\n").unwrap();
    waymark
        .said(&[
            "notify",
            "add",
            "look up",
            "--webhook",
            &hook.url(),
            "--on",
            "change",
        ])
        .await;
    let (once, each) = (
        ["run", "look up", "--input", "what=Balance"],
        ["run", "look up", "--each", &file],
    );
    waymark.said(&once).await;
    stage.set("/", balance("6 EUR"));
    waymark.said(&[&once[..], &["--dry-run"]].concat()).await;
    waymark.said(&once).await;
    until_delivered(&waymark, 1).await;
    waymark.said(&each).await;
    stage.set("/", balance("7 EUR"));
    waymark.said(&each).await;
    until_delivered(&waymark, 2).await;
    let told = |body: &String| {
        serde_json::from_str::<Value>(body).unwrap()["attachments"][0]["text"].take()
    };
    assert_eq!(
        hook.take_effects().iter().map(told).collect::<Vec<_>>(),
        [
            r#"look-up: sum changed from "5 EUR" to "6 EUR"."#,
            r#"look-up: For "Balance", sum changed from "6 EUR" to "7 EUR"."#
        ]
    );
}

#[tokio::test]
async fn a_webhook_hears_of_a_change_and_of_a_failure_even_after_a_restart() {
    let ((mut waymark, stage), hook) = (learned().await, Stage::showing("").await);
    for on in ["change", "failure"] {
        assert_eq!(
            waymark
                .said(&[
                    "notify",
                    "add",
                    "do the job",
                    "--webhook",
                    &hook.url(),
                    "--on",
                    on
                ])
                .await
                .0,
            0
        );
    }
    let run = ["run", "do the job"];
    for sum in ["5 EUR", "5 EUR", "&lt;!channel>"] {
        stage.set("/", balance(sum));
        waymark.said(&run).await;
    }
    until_delivered(&waymark, 1).await;
    let told: Value = serde_json::from_str(&hook.take_effects().concat()).unwrap();
    assert_eq!(
        (&told["status"], &told["values"]["sum"]),
        (&json!("done"), &json!("<!channel>"))
    );
    assert!(!told["text"].as_str().unwrap().contains('<'));

    hook.set("/", Answer::status(500, ""));
    stage.set("/", Answer::status(500, "Oops"));
    waymark.said(&run).await;
    until(async || {
        waymark
            .said(&["notify", "deliveries"])
            .await
            .1
            .contains("answered 500")
    })
    .await;
    waymark.crash().await;
    hook.set("/", "");
    until_delivered(&waymark, 2).await;
    assert!(
        hook.take_effects()
            .last()
            .unwrap()
            .contains(r#""status":"stopped""#)
    );
}

#[cfg(unix)]
#[tokio::test]
async fn rows_wait_while_their_file_is_open_and_a_command_gets_each_reply() {
    let ((waymark, _stage), folder) = (learned().await, tempfile::tempdir().unwrap());
    let [file, lock, log] =
        ["sums.csv", ".~lock.sums.csv#", "log"].map(|name| folder.path().join(name));
    let command = format!("cat >> '{}'", log.display());
    waymark
        .said(&[
            "notify",
            "add",
            "do the job",
            "--command",
            &command,
            "--on",
            "always",
        ])
        .await;
    fs::write(&file, "Note;Sum\nold;1\n").unwrap();
    let run = ["run", "do the job", "--append", file.to_str().unwrap()];
    assert_eq!(waymark.said(&run).await.0, 0);
    fs::write(&lock, "").unwrap();
    assert!(
        waymark
            .said(&run)
            .await
            .1
            .contains("it is open in a spreadsheet")
    );
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        "Note;Sum\nold;1\n;5 EUR\n"
    );
    fs::remove_file(lock).unwrap();
    waymark.said(&run).await;
    assert_eq!(
        fs::read_to_string(&file)
            .unwrap()
            .matches(";5 EUR\n")
            .count(),
        3
    );
    until_delivered(&waymark, 6).await;
    assert_eq!(
        fs::read_to_string(log)
            .unwrap()
            .matches(r#""values":{"sum":"5 EUR"}"#)
            .count(),
        3
    );
    assert_eq!(
        waymark
            .said(&["run", "do the job", "--append", "sums.pdf"])
            .await
            .0,
        2
    );
}
