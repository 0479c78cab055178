//! What is known of a site, for a task that is new on it.

use waymark_api::Inputs;
use waymark_route::check::pattern::request_pattern;
use waymark_route::syntax::quote;
use waymark_route::view::Outline;
use waymark_route::words::clip;
use waymark_route::{Route, site_of};

use super::reply::offers;
use super::request::Request;
use crate::driver::Driver;
use crate::shared::Shared;

/// Remembers a page whose address has nothing in it that varies.
pub fn note_page(shared: &Shared, driver: &Driver, outline: &Outline) {
    let path = request_pattern(&outline.address, &outline.address, &driver.followed);
    let is_lasting =
        path.starts_with('/') && !path.contains(['*', '{']) && driver.vault.mask(&path) == path;
    if let Some(site) = site_of(&outline.address).filter(|_| is_lasting) {
        let heading = outline
            .root
            .walk()
            .find(|node| node.role == "heading")
            .map(|node| &node.name)
            .filter(|_| outline.title.is_empty());
        let _ = shared.store.note_page(
            &site,
            &path,
            &driver
                .vault
                .mask(&clip(heading.unwrap_or(&outline.title), 60)),
        );
    }
}

/// Its facts, its pages, and the routes that the task may be or build on.
pub fn briefing(shared: &Shared, request: &Request, address: &str) -> Vec<String> {
    let (store, site) = (&shared.store, &request.key.site);
    let here = request_pattern(address, address, &Inputs::new());
    let pages = store
        .known_pages(site, 7)
        .unwrap_or_default()
        .into_iter()
        .filter(|page| page.path != here);
    let pages = pages.map(|page| format!("{} {}", page.path, quote(&clip(&page.title, 24))));
    let offered = if request.retired.is_none() {
        offers(shared, &request.task, Some(site), request.dialect)
    } else {
        String::new()
    };
    let others = store
        .list_routes()
        .unwrap_or_default()
        .into_iter()
        .filter(|route| route.site == *site && !offered.contains(&format!("- {}", route.name)));
    let lists = [
        (
            "site",
            store.site_facts(site).unwrap_or_default().join("; "),
        ),
        ("known pages", pages.collect::<Vec<_>>().join(", ")),
        (
            request.dialect.either(
                "routes here, whose steps waymark_find shows",
                "routes here, whose steps waymark find shows",
            ),
            others
                .map(|route| route.name)
                .take(6)
                .collect::<Vec<_>>()
                .join(", "),
        ),
    ];
    let lines = lists
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| format!("{name}: {}", clip(&list, 500)));
    let old_plan = request
        .retired
        .as_ref()
        .map(|old| format!("plan, from the old route: {}", plan_of(&old.route)));
    lines
        .chain(old_plan)
        .chain([offered.trim_start().to_owned()])
        .collect()
}

fn plan_of(route: &Route) -> String {
    clip(
        &route
            .steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number} {}", step.intent))
            .collect::<Vec<_>>()
            .join("; "),
        1200,
    )
}
