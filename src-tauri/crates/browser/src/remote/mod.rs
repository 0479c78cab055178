//! A browser on another machine: the way to it, its clock, and its files.

pub mod files;
mod socket;

use serde_json::{Value, json};
pub use socket::connect;

use crate::{Result, Window, clock, now};

/// Pages and requests are stamped by the browser, and every wait compares those stamps with `now`.
pub async fn set_clock(window: &Window) -> Result<()> {
    let (session, mut quickest) = (window.session()?, (f64::MAX, 0.0));
    for _ in 0..5 {
        let asked = now();
        let answer: Value = session
            .call("Runtime.evaluate", json!({"expression": "Date.now()"}))
            .await?;
        let (took, theirs) = (
            now() - asked,
            answer["result"]["value"].as_f64().unwrap_or(asked),
        );
        if took < quickest.0 {
            // Within the time that the question took, the clocks cannot be told apart.
            let ahead = theirs - (asked + took / 2.0);
            quickest = (
                took,
                if ahead.abs() > took / 2.0 + 1.0 {
                    ahead
                } else {
                    0.0
                },
            );
        }
    }
    clock::put_forward(quickest.1);
    Ok(())
}
