//! Pages that want a person, or that tell of an outage.

use super::{Fault, PageReport};
use crate::syntax::quote;
use crate::words::clip;

/// What a site wants of a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    SignIn,
    Code,
    Captcha,
    ProxyLogin,
}

/// Why a page that lacks what a step needs is not a changed page.
pub fn blocked(page: &PageReport) -> Option<(Fault, String)> {
    let is_outage = |text: &str| {
        let phrases = [
            "something went wrong",
            "service unavailable",
            "internal server error",
            "bad gateway",
            "maintenance",
            "temporarily unavailable",
            "too many requests",
            "be right back",
            "be back soon",
            "application error",
            "page not found",
            "404 not found",
            "access denied",
        ];
        phrases
            .iter()
            .any(|phrase| crate::words::holds_words(text, phrase))
    };
    let errors = page
        .notes
        .iter()
        .filter(|note| note.is_error() && note.is_message())
        .map(|note| &note.text);
    if page.shows_captcha {
        Some((
            Fault::Person(Need::Captcha),
            "the site shows a captcha".into(),
        ))
    } else if page.asks_for_sign_in {
        Some((
            Fault::Person(Need::SignIn),
            "the site asks for a sign-in".into(),
        ))
    } else if page.asks_for_code {
        Some((
            Fault::Person(Need::Code),
            "the site asks for a one-time code".into(),
        ))
    } else {
        let said = [&page.heading, &page.title]
            .into_iter()
            .chain(errors)
            .find(|text| is_outage(text))?;
        Some((
            Fault::Site,
            format!("the site says {}", quote(&clip(said, 120))),
        ))
    }
}
