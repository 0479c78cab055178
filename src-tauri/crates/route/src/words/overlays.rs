//! Which button of a banner or a dialog puts it away.

use super::data::overlays::*;
use super::lexicon::looks_english;
use super::text::words;

/// A longer name is a sentence, which may say anything.
const LONGEST_NAME: usize = 8;

/// Whether a text asks for consent to cookies or tracking.
pub fn is_consent(text: &str) -> bool {
    TRACKING.are_in(text)
        || COOKIES.are_in(text) && (USE_OF_COOKIES.are_in(text) || !looks_english(text))
}

/// Nominates the least committing of the buttons that would close an overlay with this text.
///
/// An overlay that followed an action may be its answer, so it has a way out only if it asks for consent or advertises.
pub fn way_out(text: &str, buttons: &[&str], came_by_itself: bool) -> Option<usize> {
    let first =
        |fits: fn(&str) -> bool| buttons.iter().position(|name| !commits(name) && fits(name));
    if is_consent(text) {
        return first(|name| REFUSALS.are_in(name))
            .or_else(|| first(|name| BRUSH_OFFS.are_in(name) || CLOSERS.are_in(name)));
    }
    let may_be_closed = PROMOTION.are_in(text) || came_by_itself && !TROUBLE.are_in(text);
    first(only_closes).filter(|_| may_be_closed && !ABOUT_THE_WORK.are_in(text))
}

/// Whether a button of this name says yes to a consent notice.
pub fn accepts(name: &str) -> bool {
    ACCEPTANCES.are_in(name)
}

/// Whether a button of this name only says that a tip has been read.
pub fn acknowledges(name: &str) -> bool {
    ACKNOWLEDGEMENTS.include(name)
}

fn commits(name: &str) -> bool {
    COMMITMENTS.are_in(name) && !LIMITS.are_in(name)
        || PURCHASES.are_in(name)
        || words(name).len() > LONGEST_NAME
}

/// A refusal is an answer, which the site may act on.
fn only_closes(name: &str) -> bool {
    let names_the_overlay = |word: &String| WHAT_IS_CLOSED.are_in(word) || PROMOTION.are_in(word);
    let closes = CLOSERS
        .after(name)
        .is_some_and(|rest| rest.iter().all(names_the_overlay));
    (closes || BRUSH_OFFS.are_in(name)) && !REFUSALS.are_in(name)
}

#[test]
fn only_a_consent_notice_is_refused_and_none_is_accepted() {
    let (cookies, offer) = ("We use cookies.", "Acme made an offer for your flat.");
    for (text, buttons, came_by_itself, expected) in [
        (
            cookies,
            &["Accept all", "×", "Reject all"][..],
            false,
            Some(2),
        ),
        (
            cookies,
            &["OK", "Accept only necessary cookies"],
            false,
            Some(1),
        ),
        (
            cookies,
            &["Accept and close", "Got it", "Reject and subscribe"],
            true,
            None,
        ),
        (
            "Wir verwenden Cookies.",
            &["Akzeptieren", "Ablehnen"],
            true,
            Some(1),
        ),
        (
            "We value your privacy.",
            &["I agree", "Close"],
            true,
            Some(1),
        ),
        (
            "Consent request from Dr. Ray",
            &["Grant", "Deny"],
            true,
            None,
        ),
        (
            "Your order of 12 cookies",
            &["Accept", "Reject"],
            true,
            None,
        ),
        (offer, &["Accept", "Decline"], true, None),
        (offer, &["Decline and close", "Close ticket"], true, None),
        ("Get 20% off", &["Claim", "No, thanks"], false, Some(1)),
        (
            "Meet Assist",
            &["Turn it on", "Close dialog"],
            true,
            Some(1),
        ),
        ("Meet Assist", &["Turn it on", "Not now"], false, None),
        ("You have unsaved changes", &["Close"], true, None),
    ] {
        assert_eq!(
            way_out(text, buttons, came_by_itself),
            expected,
            "{text} {buttons:?}"
        );
    }
}
