//! What is left out or comes late on a site that is far away, and that none of it changes an answer.

use waymark_api::Status;

use crate::support::{Answer, Stage, Waymark, assert_reply};

const FAR_MS: u64 = 600;

#[tokio::test]
async fn a_step_waits_for_the_scripts_that_set_its_page_up() {
    let form = "<label>Deliver to <input value=Office></label><button onclick=\"post($('input').value)\">Order</button>";
    let fill_in = "$('input').value = 'Mill Lane'";
    for late in [
        format!("<img src=/api/late><script>onload = () => {fill_in}</script>"),
        format!(
            "<script defer src=/api/late></script><script>addEventListener('DOMContentLoaded', () => {fill_in})</script>"
        ),
    ] {
        let (waymark, stage) = (
            Waymark::start().await,
            Stage::showing(format!("{form}{late}")).await,
        );
        let task = waymark.task(&stage);
        stage.set("/api/late", "");
        task.learn_at_once("click button \"Order\"").await;
        stage.set("/api/late", Answer::from("").after_ms(500));
        assert_reply(&task.replay().await, Status::Done, &[]);
        assert_eq!(stage.take_effects(), ["Mill Lane", "Mill Lane"]);
    }
}

#[tokio::test]
async fn the_pictures_of_a_page_on_the_way_wait_until_a_step_needs_them() {
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(
            "<h1>Home</h1><img src=/api/hero><img src=/api/choose?shop=2><a href=/bill>Bill</a>",
        )
        .await,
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
        stage.take_visits("/api/choose");
        assert_reply(&task.replay().await, Status::Done, &["5 EUR"]);
        assert_eq!(stage.take_visits("/api/choose").len(), 1);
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
    let page = "<dl><dt>Price<dd>40 EUR</dl><script>get('/api/offers').then(JSON.parse).then(({sale}) => location.search && setTimeout(() => { $('dd').textContent = sale }, 250))</script>";
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
    stage.set(
        "/api/offers",
        Answer::from(r#"{"sale": "30 EUR"}"#).after_ms(FAR_MS),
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
    stage.set("/", page.replace("location.search", "true"));
    assert_reply(&task.replay().await, Status::Done, &["30 EUR"]);
}
