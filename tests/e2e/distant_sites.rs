//! What is left out or fetched early on a site that is far away, and that none of it changes an answer.

use waymark_api::Status;

use crate::support::{Answer, Stage, Waymark, assert_reply};

const FAR_MS: u64 = 60;

fn script(text: &str) -> Answer {
    Answer::from(text)
        .with_header("Content-Type", "text/javascript")
        .with_header("Cache-Control", "no-cache")
        .after_ms(FAR_MS)
}

#[tokio::test]
async fn a_script_is_fetched_ahead_of_its_page_and_never_stale() {
    let page = Answer::from("<script src=/api/rate.js></script><dl><dt>Rate<dd><script>document.write(rate)</script></dl>").after_ms(FAR_MS);
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.clone()).await);
    stage.set("/favicon.ico", Answer::from("").after_ms(FAR_MS));
    stage.set(
        "/api/rate.js",
        script("rate = 'één'").with_header("Content-Type", "text/javascript; charset=utf-8"),
    );
    let task = waymark.task(&stage);
    task.learn_at_once("read css=dd as rate").await;
    // The site hears of it once, and not from the page. A busy machine may miss the moment, and the page then asks.
    let is_fetched_ahead = async || {
        stage.take_visits("/api/rate.js");
        assert_reply(&task.replay().await, Status::Done, &["één"]);
        matches!(&stage.take_visits("/api/rate.js")[..], [only] if only["sec-fetch-dest"] != "script")
    };
    crate::support::until(is_fetched_ahead).await;

    stage.set("/", page.with_header("Set-Cookie", "customer=2"));
    assert_reply(&task.replay().await, Status::Done, &["één"]);
    assert_eq!(
        stage.take_visits("/api/rate.js").last().unwrap()["cookie"],
        "customer=2"
    );
    stage.set("/api/rate.js", script("rate = 'twee'"));
    assert_reply(&task.replay().await, Status::Done, &["twee"]);
}

#[tokio::test]
async fn the_pictures_of_a_page_on_the_way_wait_until_a_step_needs_them() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing("<h1>Home</h1><img src=/api/hero><a href=/bill>Bill</a>").await,
    );
    stage.set(
        "/bill",
        "<h1>Your bill</h1><img src=/api/logo><dl><dt>Sum<dd>5 EUR</dl>",
    );
    let task = waymark.task(&stage);
    task.learn_at_once("click link \"Bill\"\nread css=dd as sum")
        .await;
    assert_eq!(stage.take_visits("/api/hero").len(), 1);
    // They go after half a second in any case, which a busy machine may take.
    crate::support::until(async || {
        assert_reply(&task.replay().await, Status::Done, &["5 EUR"]);
        stage.take_visits("/api/hero").is_empty()
    })
    .await;
    assert!(stage.take_visits("/api/logo").len() > 1);

    stage.set("/", "<h1>Home</h1><img src=/api/hero><a hidden href=/bill>Bill</a><script>onload = () => { $('a').hidden = false }</script>");
    assert_reply(&task.replay().await, Status::Done, &["5 EUR"]);
    assert_eq!(stage.take_visits("/api/hero").len(), 1);
}

#[tokio::test]
async fn an_answer_that_left_a_value_alone_is_still_awaited() {
    let page = "<dl><dt>Price<dd>40 EUR</dl><script>get('/api/offers').then(JSON.parse).then(({sale}) => sale && setTimeout(() => { $('dd').textContent = sale }, 30))</script>";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    stage.set(
        "/api/offers",
        Answer::from(r#"{"sale": null}"#).after_ms(FAR_MS),
    );
    let task = waymark.task(&stage);
    task.learn_at_once("read css=dd as price").await;
    assert!(
        waymark
            .said(&["export", "do the job"])
            .await
            .1
            .contains("idle_answers=")
    );
    assert_reply(&task.replay().await, Status::Done, &["40 EUR"]);
    stage.set(
        "/api/offers",
        Answer::from(r#"{"sale": "30 EUR"}"#).after_ms(FAR_MS),
    );
    assert_reply(&task.replay().await, Status::Done, &["30 EUR"]);
}
