//! Addresses and messages with the parts that vary taken out.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::template::{Inputs, generalize};
use crate::words::{amounts, is_figure, says_failure, words};

/// Stands for a number that equals the one before it.
const SAME_AGAIN: &str = "#=";
/// Two equal counts further apart than in "5 messages out of 5" are taken to be so by chance.
const MOST_WORDS_BETWEEN: usize = 3;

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

/// The same for what a write has come to, which keeps how its counts relate: `# of #= sent`, `# sent, 0 skipped`.
pub fn outcome_pattern(text: &str, inputs: &Inputs) -> String {
    if amounts(text).len() < 2 && !words(text).contains(&"0".to_owned()) {
        return text_pattern(text, inputs);
    }
    let mut previous = None;
    let general = generalize(text, inputs);
    let masked = general.split(' ').enumerate().map(|(at, word)| {
        let Some(counts) = counts_in(word).filter(|_| !word.contains("{{")) else {
            return text_pattern(word, &Inputs::new());
        };
        let marks = counts
            .into_iter()
            .map(|count| match previous.replace((at, count)) {
                _ if count == 0 => "0",
                Some((place, before))
                    if before == count && at - place <= MOST_WORDS_BETWEEN + 1 =>
                {
                    SAME_AGAIN
                }
                _ => "#",
            });
        marks.collect::<Vec<_>>().join("/")
    });
    masked.collect::<Vec<_>>().join(" ")
}

/// The whole numbers that a word such as "(5)", "1,200" or "3/5" consists of.
fn counts_in(word: &str) -> Option<Vec<u64>> {
    let parts = word.trim_matches(|c: char| !c.is_alphanumeric()).split('/');
    let counts: Option<Vec<_>> = parts
        .map(|part| part.replace([',', '.', '\''], "").parse().ok())
        .collect();
    counts.filter(|counts| counts.len() <= 2)
}

/// The numbers of a text or a pattern, one for each mark that `outcome_pattern` would write.
fn figures(text: &str) -> Vec<&str> {
    let is_a_figure = |word: &&str| word.contains(|c: char| c == '#' || c.is_ascii_digit());
    let words = text.split_whitespace().filter(is_a_figure);
    words
        .flat_map(|word| {
            if word.matches('/').count() == 1 {
                word.split('/').collect()
            } else {
                vec![word]
            }
        })
        .collect()
}

/// Whether a text has each number that the pattern fixes, and in its place.
fn figures_fit(pattern: &str, text: &str) -> bool {
    let (wanted, said) = (figures(pattern), figures(text));
    if wanted.len() != said.len() {
        let is_said = |word: &String| {
            !word.contains(|c: char| c.is_ascii_digit()) || words(text).contains(word)
        };
        return !wanted.contains(&SAME_AGAIN) && words(pattern).iter().all(is_said);
    }
    wanted.iter().enumerate().all(|(at, figure)| match *figure {
        "#" => true,
        SAME_AGAIN => at > 0 && counts_in(said[at]) == counts_in(said[at - 1]),
        fixed => words(fixed)
            .iter()
            .all(|word| words(said[at]).contains(word)),
    })
}

/// Whether a text says what a pattern does. Counts, dates and plurals may differ.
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
    // An icon or a close button may have joined it, but not a "not" or a second count.
    let framed = !wanted.is_empty()
        && said.len() <= wanted.len() + 2
        && amounts(text).len() <= figures(pattern).len().max(1)
        && said.windows(wanted.len()).any(|window| window == wanted)
        && says_failure(pattern) == says_failure(text);
    (wanted == said || framed) && figures_fit(pattern, text)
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
    fn the_counts_of_an_outcome_keep_their_relation() {
        let inputs = Inputs::from([("n".into(), "7".into())]);
        for (learned, pattern, same, other) in [
            (
                "5 of 5 sent",
                "# of #= sent",
                "12 of 12 sent",
                "1 of 5 sent",
            ),
            ("Sent (5/5)", "Sent #/#=", "Sent (3/3)", "Sent (3/5)"),
            (
                "5 sent, 0 skipped",
                "# sent, 0 skipped",
                "9 sent, 0 skipped",
                "0 sent, 5 skipped",
            ),
            ("5 sent", "# sent", "1 sent", "4 sent, 1 skipped"),
            (
                "7 of 7 sent",
                "{{n}} of {{n}} sent",
                "7 of 7 sent",
                "1 of 7 sent",
            ),
            (
                "Page 2 of 5 saved",
                "Page # of # saved",
                "Page 5 of 5 saved",
                "Page 2 of 5 lost",
            ),
        ] {
            assert_eq!(outcome_pattern(learned, &inputs), pattern);
            let pattern = crate::template::with_inputs(pattern, &inputs);
            assert!(text_fits(&pattern, same), "{same}");
            assert!(!text_fits(&pattern, other), "{other}");
        }
    }

    #[test]
    fn a_message_may_be_restyled_but_not_negated() {
        let pattern = text_pattern("2 orders saved", &Inputs::new());
        assert!(text_fits(&pattern, "✓ 1 ORDER saved. Close"));
        assert!(!text_fits("Saved", "Not saved"));
    }
}
