//! The step at which a rehearsal or a dry run ends.

use serde_json::json;
use waymark_api::*;

use crate::support::{Stage, Waymark, assert_reply};

const ORDER: &str = r#"<h1>Order</h1><form method=post action=/orders onsubmit="return confirm('Order now?')">
<label>Item <input name=item></label><label>Amount <input name=amount></label><button>Place order</button></form>"#;

#[tokio::test]
async fn a_rehearsal_shows_the_write_and_finds_what_a_real_run_would() {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(ORDER).await);
    stage.set("/orders", "<h1>Order placed</h1>");
    let task = waymark.task(&stage);
    let steps = "fill textbox \"Item\" \"tea\"\nfill textbox \"Amount\" \"125\"\nclick! button \"Place order\"";
    assert_reply(&task.learn(steps).await, Status::Saved, &[]);
    stage.take_effects();

    stage.set(
        "/",
        format!("{ORDER}<script>onpagehide=()=>navigator.sendBeacon('/api/left','order')</script>"),
    );
    let reply = task.rehearse().await;
    assert_reply(
        &reply,
        Status::Ok,
        &["POST /orders: item = tea, amount = 125"],
    );
    let url = stage.url() + "orders";
    assert_eq!(
        json!(reply.held),
        json!([{"method": "POST", "url": url, "carries": {"item": "tea", "amount": "125"}}])
    );

    for (old, new, words) in [
        (" name=amount", "", r#"lacks "125""#),
        ("action=/orders", "action=/drafts", "it sends POST /drafts"),
        ("method=post", "method=get", "never sent"),
        ("Place order", "Help", "not found"),
    ] {
        stage.set("/", ORDER.replace(old, new));
        assert_reply(&task.rehearse().await, Status::Broken, &["step 3", words]);
    }
    assert_reply(
        &task.dry_run().await,
        Status::Broken,
        &["step 3", "not found"],
    );
    assert_eq!(stage.take_effects(), [""; 0]);

    stage.set("/", ORDER);
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["item=tea&amount=125"]);
}
