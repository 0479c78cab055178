//! What a heading, a name or an address says about its page.

use super::data::pages::*;
use super::text::words;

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

/// Whether a host, or the last part of a path, is named like a tracker's.
pub fn names_a_tracker(host: &str, last_part: &str) -> bool {
    let mut names = words(host).into_iter().chain([last_part.to_lowercase()]);
    names.any(|name| TRACKERS.split_whitespace().any(|word| word == name))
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
