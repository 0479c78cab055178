//! What a list's address says of which rows it shows.

use url::Url;

const PAGING: [&str; 9] = [
    "p",
    "page",
    "pg",
    "paged",
    "pagenumber",
    "offset",
    "start",
    "skip",
    "from",
];

fn filter_of(address: &str) -> Vec<(String, String)> {
    let pairs = Url::parse(address)
        .map(|url| url.query_pairs().into_owned().collect::<Vec<_>>())
        .unwrap_or_default();
    let is_paging = |name: &str, value: &str| {
        PAGING.contains(&name.to_lowercase().as_str()) && value.parse::<u32>().is_ok()
    };
    pairs
        .into_iter()
        .filter(|(name, value)| !value.is_empty() && !is_paging(name, value))
        .collect()
}

/// Whether a list that was filtered at `first` still is at `now`.
pub fn keeps_filter(first: &str, now: &str) -> bool {
    let kept = filter_of(now);
    filter_of(first).iter().all(|pair| kept.contains(pair))
}

/// Whether two addresses differ by a page's number and nothing else, so that opening the first shows the same list.
pub fn are_pages_of_one_list(first: &str, second: &str) -> bool {
    let path = |address: &str| {
        let path = address
            .split(['?', '#'])
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        path.trim_end_matches(|c: char| c.is_ascii_digit())
            .strip_suffix("/page/")
            .unwrap_or(path)
            .to_owned()
    };
    first != second
        && path(first) == path(second)
        && keeps_filter(first, second)
        && keeps_filter(second, first)
}

#[test]
fn a_page_number_is_no_filter() {
    assert!(
        keeps_filter("http://a/?q=x&p=1", "http://a/?saved=1&q=x")
            && !keeps_filter("http://a/?q=x", "http://a/")
    );
    assert!(are_pages_of_one_list(
        "http://a/b?q=x",
        "http://a/b?page=2&q=x"
    ));
    assert!(are_pages_of_one_list("http://a/b/", "http://a/b/page/2/"));
    assert!(!are_pages_of_one_list(
        "http://a/b",
        "http://a/b?q=x&page=2"
    ));
}
