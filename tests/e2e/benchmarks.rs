//! Figures, and no tests. `scripts/bench` runs these on a release build.

use std::time::{Duration, Instant};

use waymark_api::{Client, Status};

use crate::support::processes::status;
use crate::support::{Stage, Waymark, assert_reply};

const ROUNDS: usize = 9;

/// The first round warms up, and is left out.
async fn median_ms(mut timed: impl AsyncFnMut() -> Duration) -> u128 {
    let mut times = Vec::new();
    for _ in 0..=ROUNDS {
        tokio::time::sleep(Duration::from_millis(300)).await;
        times.push(timed().await);
    }
    times[1..].sort();
    times[1 + ROUNDS / 2].as_millis()
}

async fn time(waymark: &Waymark, command: &[&str]) -> Duration {
    let began = Instant::now();
    let (code, said) = waymark.said(command).await;
    assert_eq!(code, 0, "{said}");
    began.elapsed()
}

/// In hundredths of a second.
fn processor_time(id: u32) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
    stat.split_whitespace()
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<u64>().unwrap())
        .sum()
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn replays_lists_and_rest() {
    let (stage, waymark) = (Stage::showing("").await, Waymark::start().await);
    let mut steps = String::new();
    for part in 0..4 {
        let form = format!(
            "<h1>Part {part}</h1><form method=post action=/{}><label>Name <input name=n></label><label>Size <select name=s><option>S<option>L</select></label><label><input type=checkbox name=g> Gift</label><button>Next</button></form>",
            part + 1
        );
        stage.set(
            &if part == 0 {
                "/".into()
            } else {
                format!("/{part}")
            },
            form,
        );
        steps += "fill textbox \"Name\" \"Ada\"\nselect combobox \"Size\" \"L\"\ncheck checkbox \"Gift\"\nclick! button \"Next\"\n";
    }
    stage.set("/4", "<h1>Thanks</h1><p>Reference: <b id=r>8841</b></p>");
    assert_reply(
        &waymark
            .task(&stage)
            .learn(&(steps + "read css=#r as reference"))
            .await,
        Status::Saved,
        &[],
    );
    let run = ["run", "do-the-job"];
    println!(
        "17 steps over 5 pages, warm: {} ms",
        median_ms(async || time(&waymark, &run).await).await
    );

    let engine = waymark.client.engine_pid();
    tokio::time::sleep(Duration::from_secs(8)).await;
    let before = processor_time(engine);
    tokio::time::sleep(Duration::from_secs(15)).await;
    println!(
        "idle engine: {} MB, {} ms of processor time in 15 s",
        status(engine, "VmRSS") / 1024,
        (processor_time(engine) - before) * 10
    );

    let cold = async || {
        Client::stop_engine(&waymark.home).await.unwrap();
        time(&waymark, &run).await
    };
    println!(
        "the same with no engine or browser up: {} ms",
        median_ms(cold).await
    );

    Client::stop_engine(&waymark.home).await.unwrap();
    rusqlite::Connection::open(waymark.home.database())
        .unwrap()
        .execute_batch(include_str!("../crowd.sql"))
        .unwrap();
    println!(
        "waymark list, 1,000 routes and 50,000 runs: {} ms",
        median_ms(async || time(&waymark, &["list"]).await).await
    );
}
