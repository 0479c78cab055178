//! One-time codes (TOTP), made from a stored seed.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use totp_rs::{Builder, Secret, Totp};

/// A seed is what sites show beside their QR code: letters and digits in base 32, or an `otpauth://` address.
fn generator(seed: &str) -> Option<Totp> {
    let totp = if seed.trim().starts_with("otpauth://") {
        Totp::from_url_unchecked(seed.trim()).ok()?
    } else {
        let plain = seed.replace([' ', '-', '='], "").trim().to_uppercase();
        Builder::new()
            .with_secret(Secret::try_from_base32(plain).ok()?)
            .build_noncompliant()
    };
    ((1..=3600).contains(&totp.step())
        && (6..=8).contains(&totp.digits())
        && totp.secret().as_bytes().len() >= 10)
        .then_some(totp)
}

pub fn check_seed(seed: &str) -> Result<(), &'static str> {
    generator(seed).map(drop).ok_or("is not a seed for one-time codes. Use the key that the site shows beside its QR code, or the otpauth:// address")
}

/// The period of each seed's last code. Sites take a code only once.
#[derive(Default)]
pub struct UsedCodes(Mutex<HashMap<String, u64>>);

impl UsedCodes {
    /// The code at `now`, or how long it is until there is a fresh one.
    pub fn take(&self, seed: &str, now: Duration) -> Option<Result<String, Duration>> {
        let (totp, now_ms) = (generator(seed)?, now.as_millis() as u64);
        let (period, left_ms) = (
            now.as_secs() / totp.step(),
            totp.step() * 1000 - now_ms % (totp.step() * 1000),
        );
        let is_late = left_ms
            < (waymark_route::timing::SHORTEST_CODE_LIFE.as_millis() as u64).min(totp.step() * 500);
        Some(
            if is_late || self.0.lock().insert(seed.into(), period) == Some(period) {
                Err(Duration::from_millis(left_ms))
            } else {
                Ok(totp.generate(now.as_secs()).to_string())
            },
        )
    }
}

#[test]
fn a_code_is_that_of_the_standard_and_is_given_once() {
    // The first test vector of RFC 6238.
    let (codes, seed) = (
        UsedCodes::default(),
        "gezd gnbv gy3t qojq gezd gnbv gy3t qojq",
    );
    assert_eq!(
        codes.take(seed, Duration::from_secs(59)),
        Some(Err(Duration::from_secs(1)))
    );
    assert_eq!(
        codes.take(seed, Duration::from_secs(40)),
        Some(Ok("287082".into()))
    );
    assert_eq!(
        codes.take(seed, Duration::from_secs(50)),
        Some(Err(Duration::from_secs(10)))
    );
    assert!(
        check_seed("123456").is_err()
            && check_seed("otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&period=0").is_err()
    );
}
