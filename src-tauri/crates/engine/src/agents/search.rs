//! Finds routes and sites by a few words.

use std::collections::BTreeSet;

use waymark_api::{Found, Result, RouteSummary, SiteKnowledge};
use waymark_route::task_key;
use waymark_store::Store;

use crate::catalogue::{self, site_named};

const MOST_ROUTES: usize = 20;
const MOST_NEAR: usize = 5;
const MOST_SITES: usize = 3;
const MOST_PAGES: usize = 15;
const MOST_WORDS: usize = 30;

/// A route's name finds that route alone, with its site.
pub fn search(store: &Store, words: &str) -> Result<Found> {
    let key = task_key(words);
    if key.is_empty() {
        return Ok(Found {
            routes: store.most_used_routes(MOST_ROUTES as u32)?,
            ..Found::default()
        });
    }
    if let Some(named) = store.route_named(words)?.filter(|route| !route.retired) {
        return Ok(Found {
            named: Some(catalogue::detail(store, named.id, None)?),
            routes: vec![store.route_summary(named.id)?],
            sites: vec![knowledge(store, named.site)?],
        });
    }
    // An address stands for its site.
    let term = |word: &str| {
        site_named(word)
            .ok()
            .filter(|_| word.contains("://"))
            .unwrap_or_else(|| word.into())
    };
    let terms: Vec<String> = key.split(' ').take(MOST_WORDS).map(term).collect();

    let mut routes = store.list_routes()?;
    routes.retain(|route| mentions(route, &terms));
    routes.extend(store.nearest_routes(words, None, MOST_NEAR)?);
    let mut seen = BTreeSet::new();
    routes.retain(|route| seen.insert(route.id));

    let known = store.list_sites()?.into_iter().map(|site| site.site);
    let is_meant = |site: &String| {
        terms
            .iter()
            .any(|term| site.split(['.', ':']).any(|label| label == term))
    };
    let mut sites = Vec::new();
    for site in terms.iter().cloned().chain(known.filter(is_meant)) {
        let site = knowledge(store, site)?;
        let is_known = !(site.facts.is_empty() && site.secrets.is_empty() && site.pages.is_empty());
        if is_known && sites.len() < MOST_SITES && !sites.contains(&site) {
            sites.push(site);
        }
    }
    Ok(Found {
        named: None,
        routes,
        sites,
    })
}

fn mentions(route: &RouteSummary, terms: &[String]) -> bool {
    let text = format!(
        "{} {} {} {}",
        route.name,
        route.site,
        route.task,
        route.aliases.join(" ")
    )
    .to_lowercase();
    terms.iter().all(|term| text.contains(term))
}

fn knowledge(store: &Store, site: String) -> Result<SiteKnowledge> {
    let listed = store
        .list_sites()?
        .into_iter()
        .find(|listed| listed.site == site);
    let (facts, secrets) = listed
        .map(|listed| (listed.facts, listed.secrets))
        .unwrap_or_default();
    Ok(SiteKnowledge {
        pages: store.known_pages(&site, MOST_PAGES)?,
        site,
        facts,
        secrets,
    })
}
