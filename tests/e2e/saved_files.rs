//! Downloads that are put where the user wants them, printed pages, and what either says.

use std::fs;

use waymark_api::{Origin, Status};

use crate::support::{Answer, Stage, Waymark, assert_reply};

fn download(text: &str) -> Answer {
    Answer {
        headers: vec![(
            "Content-Disposition".into(),
            "attachment; filename=bill.txt".into(),
        )],
        ..text.into()
    }
}

#[tokio::test]
async fn a_download_is_filed_under_its_value_and_replaces_nothing() {
    let (waymark, folder) = (Waymark::start().await, tempfile::tempdir().unwrap());
    let page =
        |number: &str| format!("<dl><dt>Number<dd id=n>{number}</dl><a href=/api/bill>Get it</a>");
    let stage = Stage::showing(page("A/1")).await;
    stage.set("/api/bill", download("Invoice A/1"));
    let steps = "read css=#n as n\nclick link \"Get it\" save as \"bills/{{n}}.txt\"\nexpect download \"{{n}}\"\nread download as text";
    let mut task = waymark.task(&stage);
    task.call.folder = Some(folder.path().display().to_string());
    assert_reply(
        &task.learn(steps).await,
        Status::Error,
        &["waymark saves allow"],
    );
    task.call.origin = Origin::Cli;
    assert_reply(&task.learn(steps).await, Status::Saved, &[]);
    let file = |name: &str| folder.path().join("bills").join(name);
    let reply = task.replay().await;
    assert_eq!(
        (&reply.values["download"], &reply.values["text"]),
        (&file("A-1.txt").to_str().into(), &"Invoice A/1".into())
    );

    stage.set("/api/bill", download("Invoice A/1, corrected"));
    assert_reply(&task.dry_run().await, Status::Done, &[]);
    assert!(!file("A-1 (2).txt").exists());
    assert_reply(&task.replay().await, Status::Done, &["A-1 (2).txt"]);
    assert_eq!(fs::read_to_string(file("A-1.txt")).unwrap(), "Invoice A/1");

    stage.set("/", page("../B"));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["the download says \"../B\""],
    );
    assert!(file("_.-B.txt").exists());
}

#[tokio::test]
async fn a_printed_page_is_a_pdf_that_says_what_the_page_does() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<h1>Receipt</h1><p>Größe 4711, paid").await,
    );
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("print \"receipt.pdf\"\nexpect download \"Größe 4711\"")
            .await,
        Status::Saved,
        &[],
    );
    assert!(
        fs::read(waymark.home.downloads().join("receipt.pdf"))
            .unwrap()
            .starts_with(b"%PDF")
    );
    stage.set("/", "<h1>Receipt</h1><p>Größe 47110, paid");
    assert_reply(&task.replay().await, Status::Broken, &["47110"]);
}

#[tokio::test]
async fn a_loop_that_breaks_adds_the_rows_that_it_has_filed_and_the_next_run_the_rest() {
    let row = |n| format!("<tr><td>B-{n}<td><a href=/api/bill{n}>PDF</a>");
    let table = format!(
        "<table><tr><th>Number<th></tr>{}</table>",
        [1, 2, 3].map(row).concat()
    );
    let (waymark, stage) = (Waymark::start().await, Stage::showing(table).await);
    for (path, text) in [
        ("/api/bill1", "B-1"),
        ("/api/bill2", "B-2"),
        ("/api/bill3", "B-9"),
    ] {
        stage.set(path, download(text));
    }
    let mut task = waymark.task(&stage);
    let steps = "each new row in table as n\nclick link \"PDF\" near \"{{n}}\" save as \"{{n}}.txt\"\nexpect download \"{{n}}\"\nend";
    assert_reply(&task.learn(steps).await, Status::Saved, &[]);
    let list = waymark.home.root().join("list.csv");
    (task.call.origin, task.call.append) = (Origin::Cli, Some(list.display().to_string()));
    assert_reply(&task.replay().await, Status::Broken, &["B-9"]);
    stage.set("/api/bill3", download("B-3"));
    assert_reply(&task.replay().await, Status::Done, &[]);
    let text = fs::read_to_string(list).unwrap();
    assert_eq!(
        text.lines()
            .skip(1)
            .map(|line| &line[..3])
            .collect::<Vec<_>>(),
        ["B-2", "B-3"]
    );
}
