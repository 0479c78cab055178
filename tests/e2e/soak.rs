//! Many replays leave nothing behind. `WAYMARK_REPLAYS` sets how many.

use waymark_api::Status;

use crate::support::processes::{open_files, status};
use crate::support::{Stage, Waymark, assert_reply};

#[tokio::test]
async fn tabs_files_and_memory_stay_flat() {
    let replays: usize =
        std::env::var("WAYMARK_REPLAYS").map_or(60, |replays| replays.parse().unwrap());
    let stage = Stage::showing("<h1>Form</h1><label>Name <input id=n></label><button onclick=\"act(n.value, 'Saved')\">Save</button><a href=/sum target=_blank>Sum</a>").await;
    stage.set("/sum", "<h1>Sum</h1><p>Total: <b id=t>7</b></p>");
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("fill textbox \"Name\" \"Ada\"\nclick button \"Save\"\nclick link \"Sum\"\nread css=#t as total")
            .await,
        Status::Saved,
        &[],
    );
    let mut samples = Vec::new();
    for _ in 0..4 {
        for _ in 0..replays / 4 {
            assert_reply(&task.replay().await, Status::Done, &["7"]);
        }
        let (engine, screens) = (
            waymark.client.engine_pid(),
            waymark_api::Api::list_screens(&waymark.client, Default::default())
                .await
                .unwrap(),
        );
        let browser_mb = waymark
            .browser_processes(|_| true)
            .iter()
            .map(|id| status(*id, "RssAnon"))
            .sum::<u64>()
            / 1024;
        let (tabs, files, engine_mb) = (
            screens
                .iter()
                .map(|screen| screen.tabs.len())
                .sum::<usize>(),
            open_files(engine).len(),
            status(engine, "VmRSS") / 1024,
        );
        println!("{tabs} tabs, {files} open files, engine {engine_mb} MB, browser {browser_mb} MB");
        samples.push((tabs, files, engine_mb));
    }
    let (first, last) = (samples[0], samples[3]);
    assert!(
        last.0 == first.0 && last.1 <= first.1 + 2 && last.2 <= first.2 + 8,
        "{samples:?}"
    );
}
