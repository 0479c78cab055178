//! Routes and sites as a person reads and writes them.

use waymark_api::{
    ApiError, Proof, RankedLocator, Repair, Result, RouteDetail, SaveRoute, StepDetail,
};
use waymark_route::{Action, InputKind, LocatorRecord, MOST_STEPS, Route, Step, rank, site_of};
use waymark_store::Store;

use crate::secrets::Vault;
use crate::{Settings, Shared};
use std::sync::Arc;
use waymark_route::template::slots;

/// `version` absent is the newest.
pub fn detail(store: &Store, route_id: i64, version: Option<u32>) -> Result<RouteDetail> {
    let summary = store.route_summary(route_id)?;
    let shown_version = version.unwrap_or(summary.version);
    let route = store.version(route_id, shown_version)?.route;
    let records = store.locator_records(route_id)?;
    let pending = if shown_version == summary.version {
        store.pending_repairs(route_id)?
    } else {
        Vec::new()
    };
    let mut proofs = Vec::new();
    for (step, number) in route.steps.iter().zip(1..) {
        let proof = store.proof_of(route_id, step.id)?;
        proofs.extend(proof.map(|proof| Proof {
            step: number,
            by: proof.name,
        }));
    }
    let typed_inputs = route.typed_inputs();
    let details = route
        .steps
        .into_iter()
        .map(|step| describe(step, &records, &pending))
        .collect();
    Ok(RouteDetail {
        summary,
        shown_version,
        url: route.url,
        browser: route.browser,
        typed_inputs,
        details,
        proofs,
        profile: store.route(route_id)?.profile,
    })
}

pub fn describe(step: Step, records: &[LocatorRecord], pending: &[Repair]) -> StepDetail {
    let locators = step
        .target
        .as_ref()
        .map_or(&[][..], |target| &target.locators);
    let ranked = rank(step.id, locators, records).into_iter().map(|locator| {
        let record = records
            .iter()
            .find(|record| record.is_for(step.id, locator));
        RankedLocator {
            locator: locator.clone(),
            hits: record.map_or(0, |record| record.hits),
            misses: record.map_or(0, |record| record.misses),
            missed_in_a_row: record.map_or(0, |record| record.missed_in_a_row),
            last_hit_at: record.and_then(|record| record.last_hit_at),
        }
    });
    StepDetail {
        line: step.line(),
        checks: step.check.iter().map(ToString::to_string).collect(),
        locators: ranked.collect(),
        sends: step
            .contract
            .iter()
            .chain(step.held_contract())
            .flat_map(|contract| &contract.writes)
            .map(ToString::to_string)
            .collect(),
        weakness: step.weakness(),
        pending_repair: pending
            .iter()
            .find(|repair| repair.change.before.id == step.id)
            .map(|repair| repair.id),
        step,
    }
}

pub fn edited(old: &Route, edit: &SaveRoute) -> Route {
    let declared = edit
        .declared
        .clone()
        .unwrap_or_else(|| old.declared.clone());
    let mut route = Route {
        url: edit.url.trim().into(),
        declared,
        steps: edit.steps.clone(),
        background: old.background.clone(),
        browser: edit.browser.clone().unwrap_or_else(|| old.browser.clone()),
    };
    route.take_edits(old);
    let used = route.inputs();
    route.declared.retain(|input| {
        used.contains(&input.name) && (input.kind != InputKind::Text || input.default.is_some())
    });
    route
}

/// A password that has been written into a step's text becomes a secret, as it does while learning.
pub async fn keep_passwords(shared: &Arc<Shared>, route: &mut Route, old: &Route) -> Result<()> {
    let mut vault = Vault::new(shared.clone());
    // A field that shows its password is a plain one to look at.
    let typed_one = |step: &Step| {
        let is_a_secret = |text: &str| text.starts_with("{{secret:");
        old.steps.iter().any(|old| {
            old.id == step.id
                && old.target == step.target
                && old.action.text().is_some_and(is_a_secret)
        })
    };
    for step in route
        .steps
        .iter_mut()
        .filter(|step| step.types_password() || typed_one(step))
    {
        if let Action::Fill { text } = &mut step.action
            && !text.is_empty()
            && slots(text).is_empty()
        {
            *text = vault.keep(&route.url, text).await?;
        }
    }
    Ok(())
}

pub fn check_route(edit: &Route, settings: &Settings) -> Result<()> {
    for input in &edit.declared {
        input
            .validate()
            .map_err(|problem| ApiError::invalid(format!("Input {}: {problem}", input.name)))?;
    }
    edit.browser
        .validate()
        .map_err(|problem| ApiError::invalid(format!("The browser: {problem}.")))?;
    settings.check_url(&edit.url).map_err(ApiError::invalid)?;
    if edit.steps.len() > MOST_STEPS {
        return Err(ApiError::invalid(format!(
            "A route takes at most {MOST_STEPS} steps. Split it, and call the parts."
        )));
    }
    if edit.steps.is_empty() {
        return Err(ApiError::invalid(
            "A route needs at least one step. Add one, or delete the route.",
        ));
    }
    for (step, number) in edit.steps.iter().zip(1..) {
        let valid = step.validate().and_then(|()| match &step.action {
            // A relative address or one that is an input can be judged only when it is opened.
            Action::Go { url } if url::Url::parse(url).is_ok() => settings.check_url(url).map(drop),
            _ => Ok(()),
        });
        valid.map_err(|problem| ApiError::invalid(format!("Step {number}: {problem}")))?;
    }
    edit.check_blocks()
        .map_err(|(number, problem)| ApiError::invalid(format!("Step {number}: {problem}")))
}

/// The site that a person means by a host, a host and port, or a whole address.
pub fn site_named(text: &str) -> Result<String> {
    let text = text.trim();
    let scheme = if text.trim_end_matches('/').ends_with(":80") {
        "http"
    } else {
        "https"
    };
    let address = if text.contains("://") {
        text.into()
    } else {
        format!("{scheme}://{text}")
    };
    site_of(&address).ok_or_else(|| {
        ApiError::invalid(format!(
            "{text:?} is not a site. Give its host, as in example.com or localhost:8000."
        ))
    })
}

#[test]
fn a_site_may_be_written_in_several_ways() {
    for text in [
        "Shop.example",
        " https://shop.example/cart ",
        "shop.example:443",
        "shop.example:80",
    ] {
        assert_eq!(site_named(text).as_deref(), Ok("shop.example"));
    }
    assert_eq!(
        site_named("localhost:8000").as_deref(),
        Ok("localhost:8000")
    );
    assert!(site_named("").is_err() && site_named("two words").is_err());
}
