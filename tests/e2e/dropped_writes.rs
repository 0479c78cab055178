//! A window that drops its writes, driven without an engine.

use axum::http::StatusCode;
use tempfile::TempDir;
use waymark_browser::{Browser, Launch, Login, find_browser};

use waymark_route::check::Exchange;

use crate::sign_ins::guarded;
use crate::support::{Stage, until};

/// Each new word at `/api/round` makes it write in every way, and then read.
const WRITER: &str =
    "<form method=post action=/api/form target=sink></form><iframe name=sink></iframe><script>
let last = '';
setInterval(async () => {
  const round = await get('/api/round');
  if (round == last) return;
  last = round;
  navigator.sendBeacon('/api/beacon', round);
  const request = new XMLHttpRequest(); request.open('PUT', '/api/xhr'); request.send(round);
  $('form').submit();
  await post(round, '/api/fetch').catch(() => {});
}, 20)</script>";

async fn launch(folder: &TempDir, logins: Vec<Login>) -> Browser {
    let launch = Launch {
        program: find_browser().unwrap(),
        profile: folder.path().join("profile"),
        downloads: folder.path().join("downloads"),
        headless: true,
        logins,
        ..Launch::default()
    };
    Browser::launch(&launch).await.unwrap()
}

#[tokio::test]
async fn no_write_of_any_frame_leaves_until_the_guard_is_dropped() {
    let stage = Stage::showing(format!("{WRITER}<iframe src=OTHER_SITE/frame></iframe>")).await;
    stage.set("/frame", WRITER);
    let folder = TempDir::new().unwrap();
    let browser = launch(&folder, Vec::new()).await;
    let window = browser.open().await.unwrap();
    window.navigate(&stage.url()).await.unwrap();
    let polls = |host: &str| {
        let is_poll = |url: &str| url.contains(host) && url.ends_with("/api/round");
        window
            .exchanges_since(0.0)
            .iter()
            .any(|exchange| is_poll(&exchange.url))
    };
    until(async || polls("127.0.0.1") && polls("localhost")).await;

    let dropped = window.guard(Exchange::is_write, true);
    stage.set("/api/round", "first");
    until(async || dropped.dropped().len() == 8).await;
    // The new documents, and the frame's new session, write as they load.
    window.reload().await.unwrap();
    until(async || dropped.dropped().len() == 16).await;
    assert_eq!(stage.take_effects(), [""; 0]);
    assert!(
        window
            .exchanges_since(0.0)
            .iter()
            .all(|exchange| exchange.method == "GET")
    );

    drop(dropped);
    stage.set("/api/round", "second");
    let mut effects = Vec::new();
    until(async || {
        effects.extend(stage.take_effects());
        effects.len() == 8
    })
    .await;
    browser.close().await;
}

#[tokio::test]
async fn http_authentication_works_while_writes_are_dropped_and_afterwards() {
    let site = async || {
        guarded(
            "authorization",
            StatusCode::UNAUTHORIZED,
            "www-authenticate",
        )
        .await
    };
    let sites = [site().await, site().await];
    let login = |site: String| Login {
        site,
        is_proxy: false,
        user: "ada".into(),
        password: "open-sesame".into(),
    };
    let folder = TempDir::new().unwrap();
    let browser = launch(&folder, sites.clone().map(login).into()).await;
    let window = browser.open().await.unwrap();
    let mut dropped = Some(window.guard(Exchange::is_write, true));
    for site in sites {
        let url = format!("http://{site}/");
        assert_eq!(window.navigate(&url).await.unwrap(), None);
        let status = || {
            window
                .exchanges_since(0.0)
                .iter()
                .find(|exchange| exchange.url == url)?
                .status
        };
        until(async || status().is_some()).await;
        assert_eq!(status(), Some(200));
        dropped.take();
    }
    browser.close().await;
}
