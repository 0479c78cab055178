//! Tells the requests that an action caused from those that the page makes by itself.

use url::Url;

use super::observed::{Exchange, ExchangeKind, Observation};
use super::pattern::request_pattern;
use crate::template::Inputs;
use crate::timing::OWN_REQUEST_MS;
use crate::words::names_a_tracker;

pub fn is_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

#[derive(Debug, Clone, Copy)]
pub struct Traffic<'a> {
    /// `Route::background`.
    pub background: &'a [String],
}

impl Traffic<'_> {
    /// How a request is written in `Route::background`.
    pub fn signature(exchange: &Exchange) -> String {
        format!(
            "{} {}",
            exchange.method,
            request_pattern(&exchange.url, "", &Inputs::new())
        )
    }

    pub fn is_background(&self, exchange: &Exchange) -> bool {
        exchange.kind != ExchangeKind::Page
            && (exchange.from_timer_loop
                || is_tracker(&exchange.url)
                || self.background.contains(&Self::signature(exchange)))
    }

    pub fn caused<'o>(&self, seen: &'o Observation) -> Vec<&'o Exchange> {
        let at_once = |e: &Exchange| {
            e.started_at - seen.acted_at < OWN_REQUEST_MS
                && is_write(&e.method)
                && !e.from_timer_loop
                && !is_tracker(&e.url)
        };
        seen.exchanges
            .iter()
            .filter(|exchange| !self.is_background(exchange) || at_once(exchange))
            .collect()
    }

    /// Whether the page may still be waiting for this. Frames of other sites never hold it up.
    pub fn holds_up(&self, exchange: &Exchange, address: &str) -> bool {
        let matters = matches!(exchange.kind, ExchangeKind::Page | ExchangeKind::Data)
            || same_owner(&exchange.url, address);
        exchange.is_open() && matters && !self.is_background(exchange)
    }

    /// The requests that came again and again with no action before them.
    pub fn polls(exchanges: &[Exchange], action_times: &[f64]) -> Vec<String> {
        let unprompted = |e: &&Exchange| {
            e.kind == ExchangeKind::Data
                && !action_times
                    .iter()
                    .any(|at| (0.0..400.0).contains(&(e.started_at - at)))
        };
        let mut starts = std::collections::BTreeMap::<String, Vec<f64>>::new();
        for exchange in exchanges.iter().filter(unprompted) {
            let times = starts.entry(Self::signature(exchange)).or_default();
            // A burst, such as one request for each row, is not a poll.
            if times
                .last()
                .is_none_or(|last| exchange.started_at - last > 80.0)
            {
                times.push(exchange.started_at);
            }
        }
        starts
            .into_iter()
            .filter(|(_, times)| times.len() >= 3)
            .map(|(signature, _)| signature)
            .collect()
    }
}

fn is_tracker(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else {
        return true;
    };
    let last = url
        .path()
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default();
    names_a_tracker(url.host_str().unwrap_or_default(), last)
}

/// Whether two addresses are under one registered domain.
pub fn same_owner(a: &str, b: &str) -> bool {
    let owner = |url: &str| match Url::parse(url).ok()?.host()? {
        url::Host::Domain(host) => Some(psl::domain_str(host).unwrap_or(host).to_owned()),
        address => Some(address.to_string()),
    };
    owner(a) == owner(b)
}
