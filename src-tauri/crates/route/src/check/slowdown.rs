//! Whether a site has asked for fewer requests.

use std::time::Duration;

use super::observed::{Exchange, ExchangeKind};

const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// Holds for how long, if the site has said so.
pub fn slowdown(exchanges: &[Exchange]) -> Option<Option<Duration>> {
    let asks = |exchange: &&Exchange| {
        matches!(exchange.status, Some(429 | 503))
            && !exchange.is_foreign
            && exchange.kind != ExchangeKind::Beacon
    };
    exchanges.iter().filter(asks).map(wait_of).max()
}

fn wait_of(exchange: &Exchange) -> Option<Duration> {
    let text = exchange.retry_after.as_deref()?.trim();
    let until = || {
        let time = jiff::fmt::rfc2822::DateTimeParser::new()
            .parse_timestamp(text)
            .ok()?;
        Some((time.as_millisecond() as f64 - exchange.answered_at?) / 1000.0)
    };
    let seconds: f64 = text.parse().ok().or_else(until)?;
    Duration::try_from_secs_f64(seconds.clamp(0.0, LONGEST.as_secs_f64())).ok()
}

#[test]
fn a_wait_is_given_in_seconds_or_as_a_time() {
    let asked = |status, header: &str| {
        slowdown(&[Exchange {
            status: Some(status),
            retry_after: Some(header.into()),
            answered_at: Some(0.0),
            ..Exchange::default()
        }])
        .map(|wait| wait.map(|wait| wait.as_secs()))
    };
    assert_eq!(asked(429, " 60"), Some(Some(60)));
    assert_eq!(asked(503, "Thu, 01 Jan 1970 00:02:00 GMT"), Some(Some(120)));
    assert_eq!(
        [asked(429, "soon"), asked(429, "NaN"), asked(500, "60")],
        [Some(None), Some(None), None]
    );
}
