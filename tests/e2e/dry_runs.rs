//! A dry run sends nothing, whatever the form looks like and however late its write leaves.

use std::time::Duration;

use waymark_api::Status;

use crate::support::{Stage, Task, Waymark, assert_reply};

/// Learns a payment, not marked as risky, whose form has a password field as a sign-in's has.
pub async fn payment_with(waymark: &Waymark, field: &str, button: &str) -> (Stage, Task) {
    let stage = Stage::showing(format!(
        "<h1>Wallet</h1><form onsubmit=\"post(a.value, '/api/pay?' + a.value).then(() => {{ this.remove(); say('Thank you') }}); return false\">
        <label>Amount <input id=a></label><label>{field} <input type=password></label><button>{button}</button></form>"
    ))
    .await;
    waymark.set_secret(&stage.url(), "code", "4821").await;
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("amount".into(), "50".into());
    task.learn_at_once(&format!(
        "fill textbox \"Amount\" \"{{{{amount}}}}\"\nfill textbox \"{field}\" \"{{{{secret:code}}}}\"\nclick button \"{button}\""
    ))
    .await;
    assert_eq!(stage.take_effects(), ["50"]);
    (stage, task)
}

#[tokio::test]
async fn a_payment_with_a_pin_or_a_cvc_is_not_sent() {
    let waymark = Waymark::start().await;
    for (field, button) in [("PIN", "Continue"), ("CVC", "Top up")] {
        let (stage, task) = payment_with(&waymark, field, button).await;
        let reply = task.dry_run().await;
        assert_eq!(stage.take_effects(), [""; 0], "{field}");
        assert_reply(&reply, Status::Ok, &[]);
    }
}

async fn a_late_write_is_not_sent(delay_ms: u64, meanwhile: &str) {
    let stage = Stage::showing(format!(
        "<h1>Report</h1><button onclick=\"say('{meanwhile}'); setTimeout(() => act('filed', 'Filed'), {delay_ms})\">Prepare</button>
        <label>Note <input></label><details><summary>Help</summary>Ask Ada.</details>"
    ))
    .await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    task.learn_at_once("click button \"Prepare\"\nfill textbox \"Note\" \"x\"\nclick \"Help\"")
        .await;
    stage.until_posted("filed").await;
    assert_eq!(stage.take_effects(), ["filed"]);

    let reply = task.dry_run().await;
    // The page may outlive its run, and its timer with it.
    tokio::time::sleep(Duration::from_millis(delay_ms + 500)).await;
    assert_eq!(stage.take_effects(), [""; 0], "{}", reply.text);
    assert_reply(&reply, Status::Ok, &[]);
}

#[tokio::test]
async fn a_write_that_leaves_behind_a_message_is_not_sent() {
    a_late_write_is_not_sent(600, "Working on it").await;
    a_late_write_is_not_sent(1400, "Working on it").await;
}

#[tokio::test]
async fn a_write_that_leaves_late_without_a_sign_is_not_sent() {
    a_late_write_is_not_sent(1400, "").await;
}
