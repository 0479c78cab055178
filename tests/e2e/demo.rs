//! `waymark demo` holds each of its scenes to what it claims, and fails otherwise.

use crate::support::Waymark;

#[tokio::test]
async fn the_demo_goes_as_told_also_the_second_time() {
    let waymark = Waymark::start().await;
    for _ in 0..2 {
        let (code, said) = waymark.said(&["demo"]).await;
        assert!(
            code == 0 && said.contains("POST /meter: reading = 41873"),
            "{said}"
        );
    }
}
