//! One-time codes (TOTP), made from a stored seed.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use totp_rs::{Algorithm, Builder, Secret, Totp};
use url::Url;

/// A seed is what sites show beside their QR code: letters and digits in base 32, or an `otpauth://` address.
fn generator(seed: &str) -> Option<Totp> {
    // It may have been copied out of a page's source, and its label may be `Shop #1`.
    let address = Url::parse(&seed.trim().replace("&amp;", "&").replace('#', "%23"))
        .ok()
        .filter(|url| url.scheme() == "otpauth");
    let builder = match address {
        Some(address) => builder_of(&address)?,
        None => Builder::new().with_secret(secret_of(seed)?),
    };
    let totp = builder.build_noncompliant();
    ((1..=3600).contains(&totp.step())
        && (6..=8).contains(&totp.digits())
        && totp.secret().as_bytes().len() >= 10)
        .then_some(totp)
}

fn secret_of(written: &str) -> Option<Secret> {
    Secret::try_from_base32(written.replace([' ', '-', '='], "").trim().to_uppercase()).ok()
}

/// Its label and its issuer are for an app to show, and sites fill them in as they please.
fn builder_of(address: &Url) -> Option<Builder> {
    let field = |name: &str| {
        let mut pairs = address.query_pairs();
        pairs
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.to_uppercase())
    };
    let algorithm = field("algorithm").map_or("SHA1".into(), |name| name.replace('-', ""));
    let builder = Builder::new()
        .with_secret(secret_of(&field("secret")?)?)
        .with_algorithm(Algorithm::try_from(algorithm).ok()?)
        .with_digits(
            field("digits")
                .map_or(Ok(6), |digits| digits.parse())
                .ok()?,
        )
        .with_step_duration(
            field("period")
                .map_or(Ok(30), |period| period.parse())
                .ok()?,
        );
    address
        .host_str()?
        .eq_ignore_ascii_case("totp")
        .then_some(builder)
}

pub fn check_seed(seed: &str) -> Result<(), &'static str> {
    generator(seed).map(drop).ok_or("is not a seed for one-time codes. Use the key that the site shows beside its QR code, or the otpauth://totp address. Counter-based keys, Steam's and otpauth-migration:// exports do not work")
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
fn an_address_may_come_out_of_a_pages_source() {
    let totp =
        generator("otpauth://totp/Shop #1:me?secret=GEZDGNBVGY3TQOJQ&amp;digits=8&amp;period=60")
            .unwrap();
    assert_eq!((totp.digits(), totp.step()), (8, 60));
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

#[test]
fn addresses_are_read_as_sites_write_them() {
    let code = |address: &str| generator(address).map(|totp| totp.generate(59).to_string());
    for address in [
        "otpauth://totp/Acme:kim?secret=SEED&issuer=Acme+Inc.",
        "otpauth://totp/kim?secret=gezdgnbvgy3tqojqgezdgnbvgy3tqojq",
        "otpauth://totp/a:b:c?secret=SEED%3D%3D%3D%3D&algorithm=sha1",
        "OTPAUTH://TOTP/?Secret=SEED====&period=30&digits=6&image=x",
    ] {
        let address = address.replace("SEED", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ");
        assert_eq!(code(&address).as_deref(), Some("287082"), "{address}");
    }
    assert_eq!(
        code("otpauth://totp/a?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8").as_deref(),
        Some("94287082")
    );
    assert_eq!(
        code("otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&counter=1"),
        None
    );
}
