//! Addresses and messages with the parts that vary taken out.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::template::{Inputs, generalize};
use crate::words::{is_figure, words};

/// The path, behind the host if that is not the host of `from`.
pub fn request_pattern(url: &str, from: &str, inputs: &Inputs) -> String {
    let Ok(parsed) = Url::parse(url) else {
        return String::new();
    };
    if parsed.cannot_be_a_base() {
        return format!("{}:*", parsed.scheme());
    }
    let is_home =
        Url::parse(from).is_ok_and(|from| from.host() == parsed.host() || from.cannot_be_a_base());
    let host = if is_home {
        ""
    } else {
        parsed.host_str().unwrap_or_default()
    };
    format!("{host}{}", path_pattern(parsed.path(), inputs))
}

/// The same, with the query and the fragment.
pub fn address_pattern(url: &str, from: &str, inputs: &Inputs) -> String {
    let mut pattern = request_pattern(url, from, inputs);
    let Some(parsed) = Url::parse(url).ok().filter(|url| !url.cannot_be_a_base()) else {
        return pattern;
    };
    for (at, (name, value)) in parsed
        .query_pairs()
        .filter(|(_, value)| !value.is_empty())
        .take(8)
        .enumerate()
    {
        let value = if value.contains(['&', '#', '/']) {
            "*".into()
        } else {
            part_pattern(&value, inputs)
        };
        pattern += &format!("{}{name}={value}", if at == 0 { '?' } else { '&' });
    }
    if let Some(fragment) = parsed.fragment().filter(|fragment| !fragment.is_empty()) {
        pattern += &format!("#{}", path_pattern(fragment, inputs));
    }
    pattern
}

fn path_pattern(path: &str, inputs: &Inputs) -> String {
    path.split('/')
        .map(|part| part_pattern(&percent_decode_str(part).decode_utf8_lossy(), inputs))
        .collect::<Vec<_>>()
        .join("/")
}

fn part_pattern(part: &str, inputs: &Inputs) -> String {
    let general = generalize(part, inputs);
    let rest = crate::template::expand(&general, |_| Some(String::new()));
    let is_version = rest.len() <= 3 && rest.starts_with('v');
    let is_token = rest.len() > 24
        || rest.len() >= 10
            && rest
                .chars()
                .skip(1)
                .filter(char::is_ascii_uppercase)
                .count()
                > 2;
    let varies = rest.contains(|c: char| c.is_ascii_digit()) && !is_version
        || is_token
        || rest.contains(['?', '#', '/']);
    if varies { "*".into() } else { general }
}

/// Whether an address fits a pattern. It may have more in its query than the pattern names.
pub fn fits(pattern: &str, url: &str) -> bool {
    let Ok(url) = Url::parse(url) else {
        return false;
    };
    if url.cannot_be_a_base() {
        return pattern == format!("{}:*", url.scheme());
    }
    let (pattern, fragment) = pattern.split_once('#').unwrap_or((pattern, ""));
    let (pattern, query) = pattern.split_once('?').unwrap_or((pattern, ""));
    let (host, path) = pattern.split_at(pattern.find('/').unwrap_or(pattern.len()));
    let has_pair = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, "*"));
        url.query_pairs()
            .any(|(n, v)| n == name && part_fits(value, &v))
    };
    (host.is_empty() || Some(host) == url.host_str())
        && path_fits(path, url.path())
        && (query.is_empty() || query.split('&').all(has_pair))
        && (fragment.is_empty() || path_fits(fragment, url.fragment().unwrap_or_default()))
}

fn path_fits(pattern: &str, path: &str) -> bool {
    let (pattern, path) = (
        pattern.trim_end_matches('/').split('/'),
        path.trim_end_matches('/').split('/'),
    );
    pattern.clone().count() == path.clone().count()
        && pattern
            .zip(path)
            .all(|(p, part)| part_fits(p, &percent_decode_str(part).decode_utf8_lossy()))
}

fn part_fits(pattern: &str, part: &str) -> bool {
    pattern == "*" || pattern.to_lowercase() == part.to_lowercase()
}

/// A message with `#` for each number that is not an input.
pub fn text_pattern(text: &str, inputs: &Inputs) -> String {
    let general = generalize(text, inputs);
    let masked = general.split(' ').map(|word| {
        if word.contains(|c: char| c.is_ascii_digit()) && !word.contains("{{") {
            "#"
        } else {
            word
        }
    });
    masked.collect::<Vec<_>>().join(" ")
}

/// Whether a text says what a pattern does. Counts, dates and plurals may differ, but "0" is no count.
pub fn text_fits(pattern: &str, text: &str) -> bool {
    let skeleton = |text: &str| -> Vec<String> {
        let worded = text
            .split_whitespace()
            .filter(|word| *word != "#" && !word.contains(|c: char| c.is_ascii_digit()));
        let words = words(&worded.collect::<Vec<_>>().join(" "))
            .into_iter()
            .filter(|word| !is_figure(word));
        words
            .map(|word| word.trim_end_matches('s').to_owned())
            .collect()
    };
    let (wanted, said) = (skeleton(pattern), skeleton(text));
    let has_inputs = words(pattern)
        .iter()
        .filter(|word| word.contains(|c: char| c.is_ascii_digit()))
        .all(|word| words(text).contains(word));
    // An icon or a close button may have joined it, but not a "not".
    let framed = !wanted.is_empty()
        && said.len() <= wanted.len() + 2
        && said.windows(wanted.len()).any(|window| window == wanted)
        && crate::words::says_failure(pattern) == crate::words::says_failure(text);
    has_inputs && (wanted == said || framed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_vary_and_inputs_follow() {
        let inputs = Inputs::from([("city".into(), "São Paulo".into())]);
        let pattern = address_pattern(
            "http://a.test/v2/order/812/?q=S%C3%A3o+Paulo&t=99&e=#/x",
            "http://a.test/",
            &inputs,
        );
        assert_eq!(pattern, "/v2/order/*/?q={{city}}&t=*#/x");
        assert!(fits(
            "/v2/order/*/?q=Lund",
            "http://b.test/v2/order/9?more=1&q=lund"
        ));
        assert!(!fits(
            "/v2/order/*/?q=Lund",
            "http://b.test/v2/order/9?q=Lundby"
        ));
        assert_eq!(
            request_pattern("http://api.test/save", "http://a.test/", &inputs),
            "api.test/save"
        );
    }

    #[test]
    fn a_message_may_be_restyled_but_not_negated() {
        let pattern = text_pattern("2 orders saved", &Inputs::new());
        assert!(text_fits(&pattern, "✓ 1 ORDER saved. Close"));
        assert!(!text_fits("Saved", "Not saved"));
    }
}
