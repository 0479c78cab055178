//! Schedules, with patterns that count in seconds.

use std::time::Duration;

use serde_json::json;
use waymark_api::{Api, Client, Firing, ListRuns, Nothing, PauseSchedule, RunState, SaveSchedule};

use crate::support::{Answer, Stage, Waymark, until};

fn balance(sum: u32) -> String {
    format!("<dl><dt>Balance<dd id=sum>{sum} EUR</dl>")
}

async fn learned() -> (Waymark, Stage) {
    let waymark = Waymark::with_settings(json!({ "notifications": false })).await;
    let stage = Stage::showing(balance(5)).await;
    waymark.task(&stage).learn("read css=#sum as sum").await;
    (waymark, stage)
}

async fn firings(waymark: &Waymark) -> Vec<Option<Firing>> {
    waymark
        .client
        .list_schedules(Nothing {})
        .await
        .unwrap()
        .into_iter()
        .map(|schedule| schedule.last)
        .collect()
}

async fn until_last(waymark: &Waymark, state: RunState, news: &str) {
    let is_it = |last: &Firing| {
        last.state == state && last.news.as_deref().unwrap_or_default().contains(news)
    };
    until(async || firings(waymark).await[0].as_ref().is_some_and(is_it)).await;
}

#[tokio::test]
async fn a_schedule_tells_of_changes_and_failures_and_never_overlaps() {
    let (waymark, stage) = learned().await;
    let (code, text) = waymark
        .said(&["schedule", "add", "do the job", "daily"])
        .await;
    assert!(code == 2 && text.contains("no cron pattern"), "{text}");
    assert_eq!(
        waymark
            .said(&["schedule", "add", "do the job", "*/2 * * * * *"])
            .await
            .0,
        0
    );
    until_last(&waymark, RunState::Done, "").await;
    stage.set(
        "/",
        Answer {
            delay: Duration::from_millis(4200),
            ..balance(7).into()
        },
    );
    until_last(
        &waymark,
        RunState::Done,
        r#"sum changed from "5 EUR" to "7 EUR""#,
    )
    .await;
    stage.set("/", Answer::status(503, "Back soon"));
    until_last(&waymark, RunState::Stopped, "503").await;

    waymark
        .client
        .pause_schedule(PauseSchedule {
            id: 1,
            paused: true,
        })
        .await
        .unwrap();
    let runs = waymark.client.list_runs(ListRuns::default()).await.unwrap();
    let slots: Vec<_> = runs.iter().map(|run| run.started_at / 2000).collect();
    assert!(
        slots.is_sorted_by(|newer, older| newer > older),
        "times were queued: {runs:?}"
    );
    assert!(
        runs.windows(2)
            .all(|pair| pair[1].started_at + pair[1].took_ms.unwrap() as i64 <= pair[0].started_at)
    );
    assert!(
        waymark
            .said(&["schedule", "list"])
            .await
            .1
            .contains("paused")
    );
}

#[tokio::test]
async fn one_run_makes_up_for_the_times_that_an_ended_engine_missed() {
    let (mut waymark, _stage) = learned().await;
    let seconds = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let when = format!("{},{} * * * * *", (seconds + 4) % 60, (seconds + 5) % 60);
    let save = SaveSchedule {
        route: "do the job".into(),
        when,
        ..SaveSchedule::default()
    };
    waymark.client.save_schedule(save).await.unwrap();
    Client::stop_engine(&waymark.home).await.unwrap();
    tokio::time::sleep(Duration::from_secs(6)).await;
    waymark.restart().await;
    until_last(&waymark, RunState::Done, "").await;
    assert_eq!(
        waymark
            .client
            .list_runs(ListRuns::default())
            .await
            .unwrap()
            .len(),
        1
    );
}
