//! Tells the requests that an action caused from those that the page makes by itself.

use url::Url;

use super::observed::{Exchange, ExchangeKind, Observation};
use super::pattern::request_pattern;
use crate::template::Inputs;
use crate::timing::OWN_REQUEST_MS;
use crate::words::names_a_tracker;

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
                || is_tracker(exchange)
                || self.background.contains(&Self::signature(exchange)))
    }

    pub fn caused<'o>(&self, seen: &'o Observation) -> Vec<&'o Exchange> {
        let at_once = |e: &Exchange| {
            e.started_at - seen.acted_at < OWN_REQUEST_MS
                && e.is_write()
                && !e.from_timer_loop
                && e.kind != ExchangeKind::Beacon
                && !is_tracker(e)
        };
        let mut caused: Vec<_> = seen
            .exchanges
            .iter()
            .filter(|exchange| !self.is_background(exchange) || at_once(exchange))
            .collect();
        if caused
            .iter()
            .any(|e| e.is_write() && !e.is_relayed && !e.is_foreign)
        {
            caused.retain(|e| !e.is_relayed || e.failed());
        }
        caused
    }

    /// Whether the page may still be waiting for this. Frames of other sites never hold it up.
    pub fn holds_up(&self, exchange: &Exchange, address: &str) -> bool {
        let matters = matches!(exchange.kind, ExchangeKind::Page | ExchangeKind::Data)
            || same_owner(&exchange.url, address);
        exchange.is_open() && matters && !self.is_background(exchange)
    }

    /// The beacons that a page has sent before anything was done in it.
    pub fn unprompted(exchanges: &[Exchange], action_times: &[f64]) -> Vec<String> {
        let opened_at = exchanges
            .first()
            .map_or(0.0, |page| page.answered_at.unwrap_or(page.started_at));
        let first_action = action_times
            .iter()
            .copied()
            .find(|at| *at > opened_at)
            .unwrap_or(f64::MAX);
        let is_own = |e: &&Exchange| {
            e.kind == ExchangeKind::Beacon && (opened_at..first_action).contains(&e.started_at)
        };
        exchanges
            .iter()
            .filter(is_own)
            .map(Self::signature)
            .collect()
    }

    /// The writes that an action has caused, without those of the page that it led to.
    pub fn writes<'o>(&self, seen: &'o Observation) -> Vec<&'o Exchange> {
        let mut caused = self.caused(seen);
        let next_page = caused
            .iter()
            .find(|e| e.kind == ExchangeKind::Page && !e.abandoned)
            .map(|page| page.started_at);
        caused.retain(|e| e.is_write() && next_page.is_none_or(|at| e.started_at <= at));
        caused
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

/// Its host's name only nominates it. The evidence is that it goes to another site.
fn is_tracker(exchange: &Exchange) -> bool {
    exchange.is_foreign
        && Url::parse(&exchange.url).is_ok_and(|url| url.host_str().is_some_and(names_a_tracker))
}

/// Whether two addresses are under one registered domain.
pub fn same_owner(a: &str, b: &str) -> bool {
    let owner = |url: &str| match Url::parse(url).ok()?.host()? {
        url::Host::Domain(host) => Some(psl::domain_str(host).unwrap_or(host).to_owned()),
        address => Some(address.to_string()),
    };
    owner(a) == owner(b)
}
