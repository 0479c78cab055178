//! What a heading, a name or an address says about its page.

use super::data::pages::*;

/// Whether a heading, a button's name or an address's path speaks of signing in.
pub fn says_sign_in(text: &str) -> bool {
    SIGN_IN.are_in(text) && !ABOUT_SIGN_INS.are_in(text)
}

/// Whether a heading tells its reader to sign in, as "Sign in to Acme" does and "Login help" does not.
pub fn demands_sign_in(heading: &str) -> bool {
    let rest = SIGN_IN.after(heading.to_lowercase().trim_start_matches("please"));
    rest.is_some_and(|rest| rest.first().is_none_or(|word| DEMANDS.are_in(word)))
}

/// Whether a field's name asks for a one-time code.
pub fn says_code(name: &str) -> bool {
    CODE.are_in(name)
}

pub fn says_captcha(text: &str) -> bool {
    CAPTCHA.are_in(text)
}

pub fn says_outage(text: &str) -> bool {
    OUTAGE.are_in(text)
}

/// Whether a short line stands in for a page's content.
pub fn says_loading(line: &str) -> bool {
    LOADING.after(line).is_some()
}

pub fn names_a_tracker(host: &str) -> bool {
    TRACKERS.are_in(host)
}

/// Whether a button does something besides signing in, as "Log in and top up" does.
pub fn does_more_than_sign_in(name: &str) -> bool {
    let after = name.replace(['&', '+'], " and ");
    SIGN_IN.after(&after).is_some_and(|rest| match &rest[..] {
        [first, second, ..] if AND.include(first) => !GOING_ON.include(second),
        _ => false,
    })
}

#[test]
fn a_sign_in_is_named_in_headings_buttons_and_paths() {
    for text in [
        "Log in | Acme",
        "Войти",
        "ログインする",
        "/login",
        "/users/sign_in",
        "/wp-login.php",
    ] {
        assert!(says_sign_in(text), "{text}");
    }
    for text in [
        "Login history",
        "Sign up",
        "Top up",
        "/logout",
        "/blog/in-depth",
        "Design in teams",
    ] {
        assert!(!says_sign_in(text), "{text}");
    }
}
