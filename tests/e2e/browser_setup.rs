//! A route's window, locale and time zone, and settings that change while the engine runs.

use serde_json::json;
use waymark_api::Status;

use crate::support::{Stage, Waymark, assert_reply};

const PAGE: &str = "<dl><dt>Browser<dd><script>document.write([innerWidth, navigator.language, (1.5).toLocaleString(), new Date(0).getHours()].join(' '))</script></dl>";
const READ: &str = "read css=dd as seen";

#[tokio::test]
async fn each_route_has_its_own_browser_also_when_it_is_called_or_exported() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(PAGE).await);
    let mut task = waymark.task(&stage);
    let tokyo = r#""390 de-DE 1,5 9""#;
    assert_reply(
        &task
            .learn(&format!(
                "browser window 390x844 locale de-DE zone asia/tokyo\n{READ}"
            ))
            .await,
        Status::Saved,
        &[tokyo],
    );
    stage.take_visits("/");
    assert_reply(&task.replay().await, Status::Done, &[tokyo]);
    assert!(
        stage.take_visits("/")[0]["accept-language"]
            .to_str()
            .unwrap()
            .starts_with("de-DE")
    );
    assert!(
        waymark
            .said(&["export", "do the job"])
            .await
            .1
            .contains("\nbrowser window 390x844 locale de-DE zone asia/tokyo\n")
    );

    task.call.task = "compare".into();
    task.learn_at_once(
        "browser locale en-GB zone UTC\ncall do-the-job\nreload\nread css=dd as own",
    )
    .await;
    assert_reply(
        &task.replay().await,
        Status::Done,
        &[tokyo, r#"own = "1280 en-GB 1.5 0""#],
    );

    task.call.task = "nowhere".into();
    assert_reply(
        &task.send("browser zone Asia/Nowhere").await,
        Status::Stopped,
        &["no time zone Asia/Nowhere"],
    );
    task.send(READ).await;
    assert_reply(
        &task.send("browser locale fr").await,
        Status::Error,
        &["before the first step"],
    );
}

#[tokio::test]
async fn a_new_proxy_is_used_without_a_restart() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<h1>Direct</h1>").await,
    );
    let mut task = waymark.task(&stage);
    task.learn_at_once("read heading as title").await;
    std::fs::write(
        waymark.home.settings(),
        json!({ "keyring": false, "proxy": stage.url() }).to_string(),
    )
    .unwrap();
    task.call.url = Some("http://shop.test/".into());
    assert_reply(&task.replay().await, Status::New, &["Direct"]);
}
